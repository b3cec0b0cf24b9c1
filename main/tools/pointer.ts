import { z } from 'zod';
import { act } from '../act/pipeline/pipeline.ts';
import { click } from '../act/pointer/click.ts';
import { drag, hover } from '../act/pointer/drag-and-hover.ts';
import { scroll } from '../act/scroll/scroll.ts';
import { MouseButton } from '../desktop/input.ts';
import {
  actionParameters,
  checkOptionalTarget,
  checkTarget,
  coordinate,
  force,
  inputMethodParameters,
  milliseconds,
  modifiers,
  pointerParameters,
  spaceParameters,
  windowParameters,
} from './parameters.ts';
import { defineTool } from './tool.ts';

export const pointerTools = [
  defineTool({
    name: 'click',
    description: 'Click a target, scrolling it into view first.',
    effect: 'act',
    input: {
      ...pointerParameters,
      click_count: z.int().min(1).max(3).optional(),
      mouse_button: MouseButton.optional(),
      modifiers,
      click_method: z.enum(['auto', 'accessibility', 'app_post', 'sky_click', 'global']).optional(),
      force,
    },
    check: checkTarget,
    run: (call, args) => act(call, args, { method: args.click_method, run: (stage) => click(stage, args) }),
  }),
  defineTool({
    name: 'scroll',
    description: "Scroll at a target, or the window's main view. pages defaults to 1 and may be a fraction.",
    effect: 'act',
    input: {
      ...pointerParameters,
      direction: z.enum(['up', 'down', 'left', 'right']),
      pages: z.number().positive().max(1_000).optional(),
      modifiers,
      ...inputMethodParameters,
    },
    check: checkOptionalTarget,
    run: (call, args) => act(call, args, { method: args.input_method, run: (stage) => scroll(stage, args) }),
  }),
  defineTool({
    name: 'drag',
    description: 'Drag from one point of an image to another, through the points in via.',
    effect: 'act',
    input: {
      ...windowParameters,
      app: pointerParameters.app,
      from_x: coordinate,
      from_y: coordinate,
      to_x: coordinate,
      to_y: coordinate,
      via: z
        .array(
          z.preprocess(
            (point) => (Array.isArray(point) ? { x: point[0], y: point[1] } : point),
            z.strictObject({ x: coordinate, y: coordinate }),
          ),
        )
        .max(254)
        .optional(),
      ...spaceParameters,
      duration_ms: milliseconds(10_000),
      mouse_button: MouseButton.optional(),
      modifiers,
      ...inputMethodParameters,
      ...actionParameters,
    },
    run(call, args) {
      const [from, to] = [
        { x: args.from_x, y: args.from_y },
        { x: args.to_x, y: args.to_y },
      ];
      return act(
        call,
        { ...args, ...from },
        { method: args.input_method, run: (stage) => drag(stage, { ...args, from, to }) },
      );
    },
  }),
  defineTool({
    name: 'hover',
    description: 'Rest the pointer on a target for dwell_ms (default 300).',
    effect: 'act',
    input: { ...pointerParameters, dwell_ms: milliseconds(10_000), ...inputMethodParameters },
    check: checkTarget,
    run: (call, args) => act(call, args, { method: args.input_method, run: (stage) => hover(stage, args) }),
  }),
];
