import { z } from 'zod';
import { act } from '../act/pipeline/pipeline.ts';
import { selectMenu } from '../act/widgets/menu.ts';
import { performSecondaryAction } from '../act/widgets/secondary-action.ts';
import { rangeOf, selectText } from '../act/widgets/select-text.ts';
import { setValue } from '../act/widgets/set-value.ts';
import {
  actionParameters,
  aimedParameters,
  checkTarget,
  stringOrNumber,
  typedText,
  windowParameters,
} from './parameters.ts';
import { defineTool } from './tool.ts';

export const widgetTools = [
  defineTool({
    name: 'set_value',
    description:
      'Set a text field, cell, checkbox ("true" or "false"), slider, date (ISO), or a choice list by its label.',
    effect: 'act',
    input: { ...aimedParameters, value: stringOrNumber(typedText) },
    check: checkTarget,
    run: (call, args) => act(call, args, { run: (stage) => setValue(stage, args) }),
  }),
  defineTool({
    name: 'select_text',
    description: 'Select text in a target, or put the caret beside it. prefix and suffix tell repeats apart.',
    effect: 'act',
    input: {
      ...aimedParameters,
      text: z.string().min(1),
      prefix: z.string().optional(),
      suffix: z.string().optional(),
      selection: z.enum(['text', 'cursor_before', 'cursor_after']).optional(),
    },
    check: checkTarget,
    run: (call, args) =>
      act(call, args, { run: (stage) => selectText(stage, args, (whole) => rangeOf(whole, args)) }),
  }),
  defineTool({
    name: 'perform_secondary_action',
    description: "Perform one of a target's accessibility actions, such as show_menu, expand or increment.",
    effect: 'act',
    input: { ...aimedParameters, action: z.string().min(1).max(200) },
    check: checkTarget,
    run: (call, args) => act(call, args, { run: (stage) => performSecondaryAction(stage, args) }),
  }),
  defineTool({
    name: 'select_menu',
    description: 'Choose a menu item by its labels, such as ["File", "Save As"], without opening the menu.',
    effect: 'act',
    input: {
      ...windowParameters,
      path: z.array(z.string().min(1).max(500)).min(1).max(16),
      ...actionParameters,
    },
    run: (call, args) => act(call, args, { run: (stage) => selectMenu(stage, args) }),
  }),
];
