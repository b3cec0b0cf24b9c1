import { center, wholePixel } from '../../base/geometry.ts';
import { count } from '../../base/quote.ts';
import type { Gesture, InputEvent, MouseButton } from '../../desktop/input.ts';
import { spotAt, type Coordinates, type Spot } from '../../observe/images/points.ts';
import { keyWindowOf } from '../focus/key-window.ts';
import { parseChord } from '../keyboard/keys.ts';
import { cursorGuideOf } from '../pipeline/cursor-guide.ts';
import type { Hands } from '../pipeline/hands.ts';
import type { Done } from '../pipeline/pipeline.ts';
import { requireRoute } from '../pipeline/routes.ts';
import type { Stage } from '../pipeline/stage.ts';
import { announce } from '../pipeline/target.ts';

export interface TimedEvent {
  at_ms: number;
  type: 'key_down' | 'key_up' | 'button_down' | 'button_up' | 'move' | 'move_relative' | 'wheel';
  key?: string;
  button?: MouseButton;
  x?: number;
  y?: number;
  dx?: number;
  dy?: number;
}

export interface TimelineArgs extends Omit<Coordinates, 'x' | 'y'> {
  app: string;
  events: TimedEvent[];
  input_method?: string;
}

const gestures: Record<TimedEvent['type'], Gesture> = {
  key_down: 'keys',
  key_up: 'keys',
  button_down: 'drag',
  button_up: 'drag',
  move: 'move',
  move_relative: 'move',
  wheel: 'wheel',
};

/** A move with a button held is a drag, which some toolkits take although they take no hover. */
function gesturesOf(events: TimedEvent[]): Gesture[] {
  const held = new Set<MouseButton>();
  return events.map(({ type, button = 'left' }) => {
    if (type === 'button_down') held.add(button);
    if (type === 'button_up') held.delete(button);
    return gestures[type] === 'move' && held.size > 0 ? 'drag' : gestures[type];
  });
}

/** Plays events at their times. Every point and route is checked before the first is sent. */
export async function playTimeline(stage: Stage, args: TimelineArgs): Promise<Done> {
  const { call, place } = stage;
  const { events, input_method: method } = args;
  const routes = gesturesOf(events).map((gesture) => requireRoute(stage, gesture, method));
  const route = routes.includes('global') ? 'global' : 'app_post';
  const keyWindow = keyWindowOf(call.session, place);

  let spot: Spot = { window: keyWindow, point: wholePixel(center(keyWindow.frame)) };
  const spots = events.map(({ type, x, y, dx = 0, dy = 0 }) => {
    if (type === 'move_relative')
      spot = spotAt(call, place, { x: spot.point.x + dx, y: spot.point.y + dy, space: 'desktop' });
    else if (x !== undefined) spot = spotAt(call, place, { ...args, x, y });
    return spot;
  });
  const summary = announce(stage, `play ${count(events.length, 'event')}`);
  const channel = {
    window: spots.find((_, position) => events[position]?.x !== undefined)?.window ?? keyWindow,
    route,
  } as const;
  if (spots[0]) await cursorGuideOf(call.host).approach(call, place, spots[0]);

  let origin: number | undefined;
  for (const [position, event] of events.entries()) {
    const wait = (origin ?? performance.now()) + event.at_ms - performance.now();
    if (wait >= 1) await stage.pause(wait);
    await stage.post(channel, (hands) => {
      // Taking the focus takes a moment, which must not be squeezed out of the first gap.
      origin ??= performance.now() - event.at_ms;
      return eventsFor(stage, hands, event, spots[position] ?? spot);
    });
    call.progress(`Played ${position + 1} of ${events.length} events`);
  }
  return { summary };
}

function eventsFor({ place }: Stage, hands: Hands, event: TimedEvent, { point }: Spot): InputEvent[] {
  const { type, key = '', button = 'left', dx = 0, dy = 0 } = event;
  if (type === 'key_down' || type === 'key_up') {
    const chord = parseChord(key, place.desk.desktop.platform);
    const keys = [...new Set([...chord.modifiers, chord.key])];
    return type === 'key_down' ? hands.press(keys) : keys.reverse().map((one) => hands.key(one, false));
  }
  if (type === 'move' || type === 'move_relative') return [hands.move(point)];
  const approach = hands.point === point ? [] : [hands.move(point)];
  return [...approach, type === 'wheel' ? hands.wheel(dx, dy) : hands.button(button, type === 'button_down')];
}
