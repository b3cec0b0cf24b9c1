import { z } from 'zod';
import { isRecord } from '../../base/records.ts';
import { modifiers as modifierList } from '../parameters.ts';

/** Some clients send an object or a list as its JSON text, and null for a field that they leave out. */
export function nested<Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<Schema> {
  return z.preprocess((given) => {
    const value = typeof given === 'string' ? parsedOr(given) : given;
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null));
  }, schema);
}

function parsedOr(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export const frameId = z.string().min(1).max(40);
const pixel = z.int().min(0).max(1e6);

const Target = z.union(
  [
    z.strictObject({ type: z.literal('element'), state_id: z.string().max(40), index: z.int() }),
    z.strictObject({ type: z.literal('coordinate'), x: pixel, y: pixel, frame_id: frameId.optional() }),
  ],
  'must be {"type": "element", "state_id", "index"}, or {"type": "coordinate", "x", "y"} in whole pixels',
);
export type Target = z.infer<typeof Target>;
export const target = nested(Target.meta({ type: 'object' }));

const name = z.string().max(500).optional();
export const appFields = { pid: z.int().optional(), name, bundle_id: name, window_id: z.int().optional() };

export interface AppRef {
  pid?: number;
  name?: string;
  bundle_id?: string;
  window_id?: number;
}

/** The most exact name that the reference gives. */
export function nameOf(app: AppRef): string {
  return app.pid === undefined ? app.bundle_id || app.name || '' : String(app.pid);
}

export const unnamed = 'needs a pid, a name or a bundle_id';

/** Other fields pass, so that a row of `list_apps` can be handed back whole. */
export const appRef = nested(
  z.object(appFields, 'must be an object such as {"pid": 123} or {"name": "Notes"}').refine(nameOf, unnamed),
);

export const Detail = z.enum(['compact', 'full']);
export type Detail = z.infer<typeof Detail>;

export const Strategy = z.enum(['auto', 'a11y', 'event']);
export type Strategy = z.infer<typeof Strategy>;

export const returnState = { return_state: z.enum([...Detail.options, 'none']).optional() };
export const scoped = { ...returnState, app_ref: appRef.optional() };
export const strategy = Strategy.optional();

export function modifiersIn(text = ''): ReturnType<typeof modifierList.safeParse> {
  const names = text.toLowerCase().split(/[\s+,]+/);
  return modifierList.safeParse(names.filter(Boolean));
}

export const modifiers = z
  .string()
  .max(100)
  .refine((text) => modifiersIn(text).success, 'takes ctrl, alt, shift and cmd, joined by "+"')
  .optional();

/** The contract caps a duration instead of refusing it. */
export function millisecondsOf(seconds: number): number {
  return Math.min(30, Math.max(0, seconds)) * 1_000;
}
