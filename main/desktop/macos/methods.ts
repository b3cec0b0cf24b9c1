import { z } from 'zod';
import { Point, Rect, type Size } from '../../base/geometry.ts';
import { Bundle, Layout, ServerScene, Snapshot, Stack, Status, Walk } from './protocol.ts';
import type { CaptureRequest, NewValue, Step, Target, WalkRequest } from './protocol.ts';

export interface Params {
  status: void;
  scene: void;
  stack: void;
  pointer: void;
  layout: void;
  bundles: { paths: string[] };
  handler: { url: string };
  launch: { app: string; args: string[]; urls: string[]; newInstance: boolean };
  start: { path: string; args: string[] };
  windows: { pid: number; names: string[]; expected: number[] };
  tree: WalkRequest;
  lineage: WalkRequest;
  get: { target: Target; names: string[] };
  hit: { pid: number; point: Point };
  set: { target: Target; name: string; value: NewValue };
  act: { target: Target; action: string };
  observe: { pid: number; add: string[]; remove: string[] };
  post: { pid: number; steps: Step[]; releasing?: boolean };
  occlusion: { window: number; reported: boolean };
  watchPerson: { on: boolean };
  capture: CaptureRequest;
  recognize: Size;
  readClipboard: { concealingTypes: string[] };
  writeClipboard: { text?: string };
  farewell: { topic: string; requests: string[] };
}
export type Method = keyof Params;

export type Request = { [M in Method]: { method: M; params: Params[M] } }[Method];

const Done = z.object({});

const schemas = {
  status: Status,
  scene: ServerScene,
  stack: Stack,
  pointer: Point,
  layout: z.array(Layout),
  bundles: z.array(Bundle),
  handler: z.array(Bundle),
  launch: z.number(),
  start: z.number(),
  windows: z.array(z.object({ id: z.number(), owner: z.number().optional(), element: Snapshot })),
  tree: Walk,
  lineage: Walk,
  get: Snapshot,
  hit: z.object({ handle: z.number().optional(), window: z.number().optional() }),
  set: Done,
  act: Done,
  observe: Done,
  post: Done,
  occlusion: Done,
  watchPerson: Done,
  capture: z.object({ width: z.number(), height: z.number(), area: Rect }),
  recognize: z.array(z.object({ text: z.string(), confidence: z.number(), box: Rect })),
  readClipboard: z.object({ text: z.string().optional(), concealed: z.boolean().optional() }),
  writeClipboard: Done,
  farewell: Done,
};
export type Results = { [M in Method]: z.infer<(typeof schemas)[M]> };
export const results: { [M in Method]: z.ZodType<Results[M]> } = schemas;

/** A call of these that gets no answer may still have taken effect. */
export const actingMethods: ReadonlySet<Method> = new Set([
  'launch',
  'start',
  'set',
  'act',
  'post',
  'writeClipboard',
]);

const slowMethods: Partial<Record<Method, number>> = {
  launch: 30_000,
  start: 30_000,
  recognize: 30_000,
  bundles: 30_000,
  post: 30_000,
  tree: 15_000,
  capture: 10_000,
};

/** Well past the helper's own timeouts, which are what reports a frozen app. */
export function deadlineMs(method: Method): number {
  return slowMethods[method] ?? 6_000;
}
