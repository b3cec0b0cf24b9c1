import { z } from 'zod';
import { hasTarget, type TargetArgs } from '../act/pipeline/target.ts';
import type { Rect } from '../base/geometry.ts';
import { limits } from '../base/limits.ts';
import { Modifier } from '../desktop/input.ts';
import { parseLocator } from '../observe/locator/syntax.ts';
import { invalid, overLimit } from './tool.ts';

// The instructions explain these once, so that no tool has to.

/** Declared a string, as Codex does, but models send numbers too. */
export function stringOrNumber(schema: z.ZodString): z.ZodType<string> {
  return z.preprocess(
    (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
    schema,
  );
}

export const app = stringOrNumber(z.string().min(1).max(500));
export const elementIndex = stringOrNumber(
  z.string().regex(/^\d{1,16}$/, 'must be an index from get_app_state'),
);
export const coordinate = z.number().min(-1e6).max(1e6);
export const locator = z.string().max(4_000);

export const windowParameters = { app, window_id: z.int().optional() };

export const spaceParameters = {
  frame_id: z.string().max(40).optional(),
  space: z.enum(['view', 'desktop', 'norm']).optional(),
};

export const elementParameters = { element_index: elementIndex.optional(), locator: locator.optional() };

export const targetParameters = {
  ...elementParameters,
  x: coordinate.optional(),
  y: coordinate.optional(),
  ...spaceParameters,
};

export const actionParameters = {
  include_screenshot: z.boolean().optional(),
  state_id: z.string().max(40).optional(),
  allow_window_recovery: z.boolean().optional(),
};

/** An action at a target in a window. */
export const aimedParameters = { ...windowParameters, ...targetParameters, ...actionParameters };

/** A point on a display's image says by itself which app is meant. */
export const pointerParameters = { ...aimedParameters, app: app.optional() };

export const force = z.boolean().optional();
export const inputMethodParameters = { input_method: z.enum(['auto', 'global']).optional(), force };
/** Declared a list, but "ctrl+shift" is as clear. */
export const modifiers = z
  .preprocess(
    (names) => (typeof names === 'string' ? names.split('+').filter(Boolean) : names),
    z
      .array(
        z.preprocess(
          (name) => modifierAliases[String(name).toLowerCase()] ?? String(name).toLowerCase(),
          Modifier,
        ),
      )
      .max(4),
  )
  .optional();

const modifierAliases: Record<string, Modifier> = {
  ctrl: 'control',
  option: 'alt',
  cmd: 'meta',
  command: 'meta',
  super: 'meta',
  win: 'meta',
};

export const typedText = z
  .string()
  // Twice the limit in UTF-16 units is over it whatever the characters are, and is not worth counting.
  .refine(
    (text) =>
      text.length <= limits.typedCharacters ||
      (text.length <= 2 * limits.typedCharacters && Array.from(text).length <= limits.typedCharacters),
    overLimit(limits.typedCharacters, 'characters'),
  )
  .refine(
    (text) => !/[^\P{Cc}\t\n\r]|\p{Cs}/u.test(text),
    'holds a control character or half a surrogate pair; press keys with press_key',
  );

export function milliseconds(most: number): z.ZodOptional<z.ZodNumber> {
  return z.number().min(0).max(most, overLimit(most, 'ms')).optional();
}

export function checkOptionalTarget({ element_index, locator: source, x, y }: TargetArgs): void {
  if ((x === undefined) !== (y === undefined)) throw invalid('A point needs both x and y.');
  if ([element_index, source, x].filter((part) => part !== undefined).length > 1) {
    throw invalid('Give one target only: element_index, locator, or x and y.');
  }
  if (source !== undefined) parseLocator(source);
}

export function checkTarget(args: TargetArgs): void {
  if (!hasTarget(args)) throw invalid('Give a target: element_index, locator, or x and y.');
  checkOptionalTarget(args);
}

export const region = z
  .array(coordinate)
  .length(4, 'must be [x, y, width, height]')
  .refine(
    ([, , width = 1, height = 1]) => width > 0 && height > 0,
    'is empty: its width and height must be above 0',
  )
  .optional();

export function rectOf(numbers: number[] | undefined): Rect | undefined {
  const [x = 0, y = 0, width = 0, height = 0] = numbers ?? [];
  return numbers && { x, y, width, height };
}

export const maxEdge = z.int().min(64).max(4_096).optional();

/** Frames a second. */
export function rate(most: number): z.ZodOptional<z.ZodNumber> {
  const range = `must be from 0.2 to ${most}`;
  return z.number().min(0.2, range).max(most, range).optional();
}
