import { z } from 'zod';
import { parseChord } from '../../act/keyboard/keys.ts';
import { pressKey } from '../../act/keyboard/press-key.ts';
import { typeText } from '../../act/keyboard/typing.ts';
import type { Done } from '../../act/pipeline/pipeline.ts';
import type { Stage } from '../../act/pipeline/stage.ts';
import { aimAtElement, type TargetArgs } from '../../act/pipeline/target.ts';
import { innerField } from '../../act/widgets/field.ts';
import { performSecondaryAction } from '../../act/widgets/secondary-action.ts';
import { selectText } from '../../act/widgets/select-text.ts';
import { setValue } from '../../act/widgets/set-value.ts';
import { Failure } from '../../base/failure.ts';
import type { TextRange } from '../../desktop/tree.ts';
import { isTextField } from '../../observe/tree/roles.ts';
import { stringOrNumber, typedText } from '../parameters.ts';
import { defineTool, invalid } from '../tool.ts';
import { nothingToSend, perform } from './action.ts';
import { millisecondsOf, nested, returnState, scoped, strategy, target } from './parameters.ts';

const chord = z.string().max(100);
const mostRepeats = 100;

/** Anywhere but in a field, selecting all and typing over it could erase a whole document. */
async function replaceText(stage: Stage, address: TargetArgs, text: string): Promise<Done> {
  const { element, label } = await aimAtElement(stage, address, { cursor: false });
  if (isTextField((await innerField(stage, element)).node))
    return typeText(stage, { ...address, text, replace: true });
  throw new Failure(
    'unsupported',
    `${label} is no text field. Use set_value on a control, or type with strategy "event" to send keys to it.`,
  );
}

function rangeIn(whole: string, [start = whole.length, length = 0]: number[]): TextRange {
  if (start + length <= whole.length) return { start, end: start + length };
  throw invalid(`text_range ends at ${start + length}, but the text ends at ${whole.length}.`);
}

export const textTools = [
  defineTool({
    name: 'type',
    description:
      'Enter any text. It REPLACES what a target holds, unless strategy is event. With only app_ref it goes in at the caret.',
    effect: 'act',
    input: { text: typedText, target: target.optional(), strategy, ...scoped },
    run(call, args) {
      const { text } = args;
      if (args.target && args.strategy !== 'event')
        return perform(call, args, (stage, address) => replaceText(stage, address, text));
      if (text === '') return nothingToSend('text is empty');
      return perform(call, args, (stage, address) => typeText(stage, { ...address, text }));
    },
  }),
  defineTool({
    name: 'set_value',
    description:
      'Set a text field, cell, checkbox ("true" or "false"), slider, or a choice list by its label. Strategy event types the text.',
    effect: 'act',
    input: { target, value: stringOrNumber(typedText), strategy, ...returnState },
    run: (call, { value, ...args }) =>
      perform(call, args, (stage, address) =>
        args.strategy === 'event'
          ? replaceText(stage, address, value)
          : setValue(stage, { ...address, value }),
      ),
  }),
  defineTool({
    name: 'select_text',
    description:
      'Select text_range, [start, length] in UTF-16 units, in a target. Without it the caret goes to the end.',
    effect: 'act',
    input: { target, text_range: nested(z.array(z.int().min(0)).length(2)).nullish(), ...returnState },
    run: (call, args) =>
      perform(call, args, (stage, address) =>
        selectText(stage, address, (whole) => rangeIn(whole, args.text_range ?? [])),
      ),
  }),
  defineTool({
    name: 'key',
    description: 'Press a key or chord in the app of app_ref: "Return", "ctrl+s". repeat goes up to 100.',
    effect: 'act',
    input: { text: chord, repeat: z.int().min(0).nullish(), strategy, ...scoped },
    check: ({ text }) => void parseChord(text, 'linux'),
    run(call, args) {
      const repeat = Math.min(args.repeat ?? 1, mostRepeats);
      if (repeat === 0) return nothingToSend('repeat is 0');
      return perform(call, args, (stage) => pressKey(stage, { key: args.text, repeat }));
    },
  }),
  defineTool({
    name: 'hold_key',
    description: 'Hold a key or chord in the app of app_ref for duration seconds, up to 30.',
    effect: 'act',
    input: { text: chord, duration: z.number(), strategy, ...scoped },
    check: ({ text }) => void parseChord(text, 'linux'),
    run: (call, args) =>
      perform(call, args, (stage) =>
        pressKey(stage, { key: args.text, hold_ms: millisecondsOf(args.duration) }),
      ),
  }),
  defineTool({
    name: 'perform_action',
    description: 'Perform one of the actions that a full state lists for an element.',
    effect: 'act',
    input: { target, action: z.string().min(1).max(200), ...returnState },
    run: (call, { action, ...args }) =>
      perform(call, args, (stage, address) => performSecondaryAction(stage, { ...address, action })),
  }),
];
