// What the Swift helper in native/Sources/Helper is asked and what it answers, in Apple's own terms.
import { z } from 'zod';
import { Point, Rect, type Size } from '../../base/geometry.ts';

const Span = z.object({ location: z.number(), length: z.number() });

/** An element's attributes by their `AX` names. Booleans are 0 and 1, and other elements are handles. */
export const Snapshot = z.object({
  handle: z.number(),
  frame: Rect.optional(),
  texts: z.record(z.string(), z.string()),
  numbers: z.record(z.string(), z.number()),
  links: z.record(z.string(), z.number()),
  selection: Span.optional(),
  valueLength: z.number().optional(),
});
export type Snapshot = z.infer<typeof Snapshot>;

export const WalkedNode = z.object({
  element: Snapshot,
  /** An index into the nodes before it. */
  parent: z.number().optional(),
  offscreen: z.boolean(),
  /** Missing for the roles whose actions were not asked for. */
  actions: z.array(z.string()).optional(),
  total: z.number().optional(),
  omitted: z.number(),
});
export type WalkedNode = z.infer<typeof WalkedNode>;

export const Walk = z.object({
  nodes: z.array(WalkedNode),
  labels: z.array(Snapshot),
  truncated: z.boolean(),
});
export type Walk = z.infer<typeof Walk>;

export const ServerWindow = z.object({
  id: z.number(),
  pid: z.number(),
  layer: z.number(),
  alpha: z.number(),
  frame: Rect,
  onScreen: z.boolean(),
  title: z.string().optional(),
  spaces: z.array(z.number()).optional(),
});
export type ServerWindow = z.infer<typeof ServerWindow>;

export const Stack = z.object({ windows: z.array(ServerWindow), frontPid: z.number().optional() });
export type Stack = z.infer<typeof Stack>;

export const RunningApp = z.object({
  pid: z.number(),
  name: z.string().optional(),
  id: z.string().optional(),
  bundlePath: z.string().optional(),
  executable: z.string().optional(),
  regular: z.boolean(),
  hidden: z.boolean(),
});
export type RunningApp = z.infer<typeof RunningApp>;

export const ServerScene = z.object({
  stack: Stack,
  offScreen: z.array(ServerWindow),
  currentSpaces: z.array(z.number()),
  apps: z.array(RunningApp),
  displays: z.array(
    z.object({
      id: z.number(),
      name: z.string().optional(),
      frame: Rect,
      pixelWidth: z.number().optional(),
      usable: Rect.optional(),
    }),
  ),
  locked: z.boolean(),
});
export type ServerScene = z.infer<typeof ServerScene>;

export const Status = z.object({
  accessibility: z.boolean(),
  screenRecording: z.boolean(),
  secureInput: z.boolean(),
  missingSymbols: z.array(z.string()),
});
export type Status = z.infer<typeof Status>;

export const Bundle = z.object({
  path: z.string(),
  id: z.string(),
  name: z.string().optional(),
  executable: z.string().optional(),
  isCatalyst: z.boolean(),
});
export type Bundle = z.infer<typeof Bundle>;

/** What each key code types, under each set of modifiers. */
export const Layout = z.record(
  z.enum(['plain', 'shift', 'option', 'shiftOption', 'command']),
  z.array(z.string()),
);
export type Layout = z.infer<typeof Layout>;

export const Fault = z.object({
  kind: z.enum(['accessibility', 'missingSymbol', 'notFound', 'failed']),
  /** An `AXError`. */
  code: z.number().optional(),
  detail: z.string(),
});
export type Fault = z.infer<typeof Fault>;

export const HelperEvent = z.discriminatedUnion('event', [
  z.object({ event: z.enum(['scene', 'escape']) }),
  z.object({ event: z.literal('pointer'), point: Point }),
  z.object({ event: z.literal('switch'), point: Point.optional() }),
  z.object({ event: z.literal('notification'), pid: z.number(), name: z.string() }),
]);
export type HelperEvent = z.infer<typeof HelperEvent>;

export const Message = z.union([
  z.object({ id: z.number(), result: z.unknown().optional(), fault: Fault.optional() }),
  HelperEvent,
]);

/** An element, or without a handle the app itself. */
export interface Target {
  pid: number;
  handle?: number;
}

export type NewValue =
  | { text: string }
  | { number: number }
  | { flag: boolean }
  | { point: Point }
  | { size: Size }
  | { span: z.infer<typeof Span> };

export interface WalkRequest {
  target: Target;
  names: string[];
  valueRoles: string[];
  plainRoles: string[];
  skippedRoles: string[];
  clip?: Rect;
  visibleOnly: boolean;
  maxNodes: number;
  textLimit: number;
  seconds: number;
}

export interface QuartzEvent {
  channel: 'process' | 'skyLight' | 'system';
  mouse?: { type: number; button: number };
  wheel?: { vertical: number; horizontal: number };
  key?: { code: number; down: boolean; units?: number[] };
  flags: number;
  point?: Point;
  windowPoint?: Point;
  fields: Record<number, number>;
}

export interface Step {
  event?: QuartzEvent;
  /** In base64. The helper drops it if the app is really in front, unless `evenInFront`. */
  record?: string;
  evenInFront?: boolean;
  /** A window that really gets the focus. */
  front?: number;
  waitMs: number;
}

export interface CaptureRequest {
  source: 'window' | 'backingStore' | 'display';
  id: number;
  size: Size;
  area: Rect;
  without?: { pid: number; layer: number };
}
