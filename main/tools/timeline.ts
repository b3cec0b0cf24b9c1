import { z } from 'zod';
import { parseChord } from '../act/keyboard/keys.ts';
import { act } from '../act/pipeline/pipeline.ts';
import { playTimeline } from '../act/pointer/timeline.ts';
import { limits } from '../base/limits.ts';
import { MouseButton } from '../desktop/input.ts';
import {
  actionParameters,
  coordinate,
  inputMethodParameters,
  spaceParameters,
  windowParameters,
} from './parameters.ts';
import { defineTool, invalid, overLimit } from './tool.ts';

const amount = z.int().min(-10_000).max(10_000).optional();

const TimedEvent = z.strictObject({
  at_ms: z.number().min(0).max(limits.waitMs, overLimit(limits.waitMs, 'ms')),
  type: z.enum(['key_down', 'key_up', 'button_down', 'button_up', 'move', 'move_relative', 'wheel']),
  key: z.string().max(100).optional(),
  button: MouseButton.optional(),
  x: coordinate.optional(),
  y: coordinate.optional(),
  dx: amount,
  dy: amount,
});

export const timelineTool = defineTool({
  name: 'timeline',
  description:
    'Play timed keys, buttons, moves and wheel turns. dx and dy are desktop units for move_relative and notches for wheel. Whatever is held at the end is released.',
  effect: 'act',
  group: 'timeline',
  input: {
    ...windowParameters,
    events: z.array(TimedEvent).min(1).max(limits.timelineEvents, overLimit(limits.timelineEvents, 'events')),
    ...spaceParameters,
    ...inputMethodParameters,
    ...actionParameters,
  },
  check({ events }) {
    for (const [position, { at_ms, type, key, x, y, dx = 0, dy = 0 }] of events.entries()) {
      const problem = (text: string): Error => invalid(`events.${position}: ${text}`);
      if (at_ms < (events[position - 1]?.at_ms ?? 0)) throw problem('at_ms must not go back in time.');
      if ((x === undefined) !== (y === undefined) || (type === 'move' && x === undefined))
        throw problem('a point needs both x and y.');
      if (type === 'wheel' && Math.max(Math.abs(dx), Math.abs(dy)) > 50)
        throw problem('a wheel event turns at most 50 notches.');
      if (type.startsWith('key') && key === undefined) throw problem('key is missing.');
      if (key !== undefined) parseChord(key, 'linux');
    }
  },
  run: (call, args) =>
    act(call, args, { method: args.input_method, run: (stage) => playTimeline(stage, args) }),
});
