import { z } from 'zod';
import { parseChord } from '../act/keyboard/keys.ts';
import { pressKey } from '../act/keyboard/press-key.ts';
import { typeText } from '../act/keyboard/typing.ts';
import { act } from '../act/pipeline/pipeline.ts';
import { limits } from '../base/limits.ts';
import { aimedParameters, checkOptionalTarget, force, milliseconds, typedText } from './parameters.ts';
import { defineTool, invalid } from './tool.ts';

/** Codex's `sky_key` is what `auto` does here. */
const keyMethod = z.enum(['auto', 'sky_key', 'global']).optional();

export const keyboardTools = [
  defineTool({
    name: 'type_text',
    description:
      "Type any text into a target, or at the window's caret. replace overwrites the field; submit presses Return afterwards.",
    effect: 'act',
    input: {
      ...aimedParameters,
      text: typedText,
      replace: z.boolean().optional(),
      submit: z.boolean().optional(),
      key_method: keyMethod,
      force,
    },
    check(args) {
      checkOptionalTarget(args);
      if (!args.text && !args.replace && !args.submit) throw invalid('text is empty.');
    },
    run: (call, args) => act(call, args, { method: args.key_method, run: (stage) => typeText(stage, args) }),
  }),
  defineTool({
    name: 'press_key',
    description:
      'Press a key or chord, at a target if given: "Return", "ctrl+shift+s", "cmd+a", "Page_Down". mod is cmd on macOS, else ctrl.',
    effect: 'act',
    input: {
      ...aimedParameters,
      key: z.string().max(100),
      repeat: z.int().min(1).max(1_000).optional(),
      hold_ms: milliseconds(30_000),
      key_method: keyMethod,
      force,
    },
    check(args) {
      checkOptionalTarget(args);
      parseChord(args.key, 'linux');
      if ((args.repeat ?? 1) * (args.hold_ms ?? 0) > limits.waitMs)
        throw invalid(`repeat times hold_ms must stay under ${limits.waitMs}.`);
    },
    run: (call, args) => act(call, args, { method: args.key_method, run: (stage) => pressKey(stage, args) }),
  }),
];
