import { z } from 'zod';
import { click, type ClickOptions } from '../../act/pointer/click.ts';
import { drag, hover } from '../../act/pointer/drag-and-hover.ts';
import {
  heldWindow,
  holdButton,
  moveButton,
  releaseButton,
  requireFreeHand,
} from '../../act/pointer/held-button.ts';
import { scroll } from '../../act/scroll/scroll.ts';
import { defineTool, invalid, type Tool } from '../tool.ts';
import { methods, nothingToSend, perform, withState } from './action.ts';
import { targetAddress } from './address.ts';
import { modifiers, modifiersIn, returnState, scoped, strategy, target } from './parameters.ts';

const scrolling = { stepsPerPage: 10, mostSteps: 100 };

function clickTool(name: string, description: string, options: ClickOptions): Tool {
  return defineTool({
    name,
    description: `${description} modifiers are held meanwhile: "ctrl+shift".`,
    effect: 'act',
    input: { target, modifiers, strategy, ...scoped },
    run: (call, args) =>
      perform(call, args, async (stage, address) => {
        requireFreeHand(call.session);
        return click(stage, {
          ...address,
          ...options,
          modifiers: modifiersIn(args.modifiers).data,
          click_method: methods[args.strategy ?? 'auto'],
        });
      }),
  });
}

export const pointerTools = [
  clickTool('left_click', 'Click a target, scrolling it into view first.', {}),
  clickTool('double_click', 'Click a target twice.', { click_count: 2 }),
  clickTool('triple_click', 'Click a target three times.', { click_count: 3 }),
  clickTool('right_click', 'Click a target with the right button.', { mouse_button: 'right' }),
  clickTool('middle_click', 'Click a target with the middle button.', { mouse_button: 'middle' }),
  defineTool({
    name: 'scroll',
    description: 'Scroll at a target. A scroll_amount of 10 is about one page; the most is 100.',
    effect: 'act',
    input: {
      target,
      scroll_direction: z.enum(['up', 'down', 'left', 'right']),
      scroll_amount: z.int(),
      strategy,
      ...scoped,
    },
    run(call, args) {
      if (args.scroll_amount <= 0) return nothingToSend('scroll_amount is not above 0');
      return perform(call, args, (stage, address) =>
        scroll(stage, {
          ...address,
          direction: args.scroll_direction,
          pages: Math.min(args.scroll_amount, scrolling.mostSteps) / scrolling.stepsPerPage,
          input_method: methods[args.strategy ?? 'auto'],
        }),
      );
    },
  }),
  defineTool({
    name: 'left_click_drag',
    description: 'Drag from one target to another in the same window.',
    effect: 'act',
    input: { from_target: target, to: target, modifiers, ...scoped },
    run(call, args) {
      const to = targetAddress(call.session, args.to);
      return perform(
        call,
        { ...args, target: args.from_target },
        async (stage, from) => {
          requireFreeHand(call.session);
          return drag(stage, { from, to, modifiers: modifiersIn(args.modifiers).data });
        },
        to,
      );
    },
  }),
  defineTool({
    name: 'mouse_move',
    description:
      "Move Offhand's pointer, not the person's, to a coordinate target. After left_mouse_down it drags.",
    effect: 'act',
    input: { coordinate: target, ...scoped },
    check({ coordinate }) {
      if (coordinate.type === 'element') throw invalid('mouse_move takes a coordinate, not an element.');
    },
    run: (call, args) =>
      perform(call, { ...args, target: args.coordinate }, (stage, address) =>
        heldWindow(call.session) ? moveButton(stage, address) : hover(stage, { ...address, dwell_ms: 0 }),
      ),
  }),
  defineTool({
    name: 'left_mouse_down',
    description: 'Press the left button on a target and hold it, until left_mouse_up or the end of the turn.',
    effect: 'act',
    input: { target, ...scoped },
    run: (call, args) => perform(call, args, holdButton),
  }),
  defineTool({
    name: 'left_mouse_up',
    description: 'Release the button that left_mouse_down holds.',
    effect: 'act',
    input: returnState,
    run: async (call, args) => withState(call, await releaseButton(call), args),
  }),
];
