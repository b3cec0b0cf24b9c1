// Spells out the port's input events as Quartz events: every field, channel and wait.
import { relativeTo, type Point } from '../../base/geometry.ts';
import type { InputEvent, InputRoute, MouseButton } from '../input.ts';
import type { Window } from '../scene.ts';
import { flagsOf, strokeOf, type Stroke } from './keys.ts';
import type { Layout, QuartzEvent, Step } from './protocol.ts';

export interface Delivery {
  window: Window;
  route: InputRoute;
  /** Ties the events of one gesture together. Below 10⁹. */
  gesture: number;
  layouts: Layout[];
}

type Of<Type> = Extract<InputEvent, { type: Type }>;

const field = { phase: 0, clicks: 1, button: 3, subtype: 7, pid: 40, gesture: 58, windows: [51, 91, 92] };
const mouseMoved = 5;
export const buttons: Record<MouseButton, { number: number; down: number; up: number; dragged: number }> = {
  left: { number: 0, down: 1, up: 2, dragged: 6 },
  right: { number: 1, down: 3, up: 4, dragged: 7 },
  middle: { number: 2, down: 25, up: 26, dragged: 27 },
};

/** Milliseconds to wait after each kind of event. */
const pace = { move: 12, press: 28, release: 12, drag: 30, notch: 8, key: 2 };
const skyPace = { move: 15, press: 1, primed: 100, betweenClicks: 80, release: 100 };
const linesPerNotch = 3;
/** Quartz drops the rest of a longer string. */
const unitsPerEvent = 20;
const graphemes = new Intl.Segmenter(undefined, { granularity: 'grapheme' });

/** Posted events skip the window server's hit test, so they must say which window they are for, and where. */
function aimed({ window, route, gesture }: Delivery, point: Point, flags: number): QuartzEvent {
  if (route === 'global') return { channel: 'system', flags, point, fields: {} };
  const windows = Object.fromEntries(field.windows.map((number) => [number, window.id]));
  const fields = { ...windows, [field.pid]: window.pid, [field.gesture]: gesture };
  return { channel: 'process', flags, point, windowPoint: relativeTo(point, window.frame), fields };
}

interface Mouse {
  type: number;
  button: number;
  clicks: number;
  /** Part of a click, and not of a drag. */
  isClick: boolean;
  phase: number;
}

function mouseEvent(delivery: Delivery, source: Of<'move' | 'button'>, mouse: Mouse): QuartzEvent {
  const { type, button, clicks, isClick, phase } = mouse;
  const event = { ...aimed(delivery, source.point, flagsOf(source.modifiers)), mouse: { type, button } };
  Object.assign(event.fields, { [field.clicks]: clicks, [field.button]: button });
  if (delivery.route === 'global') return event;
  event.fields[field.subtype] = isClick ? 3 : 0;
  if (delivery.route === 'sky_click') event.fields[field.phase] = phase;
  return isClick ? { ...event, channel: 'skyLight' } : event;
}

function moveStep(delivery: Delivery, move: Of<'move'>): Step {
  const held = move.buttons[0] && buttons[move.buttons[0]];
  const mouse = held
    ? { type: held.dragged, button: held.number, clicks: 1, isClick: false, phase: 0 }
    : { type: mouseMoved, button: 0, clicks: 0, isClick: true, phase: 2 };
  const hoverMs = delivery.route === 'sky_click' ? skyPace.move : pace.move;
  return { event: mouseEvent(delivery, move, mouse), waitMs: held ? pace.drag : hoverMs };
}

function buttonSteps(
  delivery: Delivery,
  source: Of<'button'>,
  before?: InputEvent,
  after?: InputEvent,
): Step[] {
  const { number: button, down, up } = buttons[source.button];
  const partner = source.down ? after : before;
  const isClick =
    delivery.route === 'sky_click' || (partner?.type === 'button' && partner.down !== source.down);
  const mouse = { type: source.down ? down : up, button, clicks: source.count, isClick, phase: 3 };
  const event = mouseEvent(delivery, source, mouse);
  if (delivery.route !== 'sky_click') return [{ event, waitMs: source.down ? pace.press : pace.release }];
  if (!source.down)
    return [{ event, waitMs: after?.type === 'button' ? skyPace.betweenClicks : skyPace.release }];

  // Chromium spends the first click on an inactive window on waking it, so one goes where nothing is.
  const nowhere = { x: -1, y: -1 };
  const primer = (type: number, phase: number, waitMs: number): Step => {
    const primed = mouseEvent(delivery, source, { ...mouse, type, phase });
    return { event: { ...primed, point: nowhere, windowPoint: nowhere }, waitMs };
  };
  const priming = source.count === 1 ? [primer(down, 1, skyPace.press), primer(up, 2, skyPace.primed)] : [];
  return [...priming, { event, waitMs: skyPace.press }];
}

function wheelSteps(delivery: Delivery, { point, dx, dy, modifiers }: Of<'wheel'>): Step[] {
  // Quartz counts the other way: positive reveals what lies above or to the left.
  const lines = (notches: number, index: number): number =>
    index < Math.abs(notches) ? -Math.sign(notches) * linesPerNotch : 0;
  return Array.from({ length: Math.max(Math.abs(dx), Math.abs(dy)) }, (_, index) => ({
    event: {
      ...aimed(delivery, point, flagsOf(modifiers)),
      wheel: { vertical: lines(dy, index), horizontal: lines(dx, index) },
    },
    waitMs: pace.notch,
  }));
}

function keyStep({ route }: Delivery, { code, flags, text }: Stroke, down: boolean): Step {
  const units = text?.split('').map((unit) => unit.charCodeAt(0));
  const channel = route === 'global' ? 'system' : 'process';
  return { event: { channel, key: { code, down, units }, flags, fields: {} }, waitMs: pace.key };
}

/** As few pieces as fit an event each. Only a grapheme that is itself too long is cut, between code points. */
export function textPieces(text: string): string[] {
  const parts = [...graphemes.segment(text)].flatMap(({ segment }) =>
    segment.length > unitsPerEvent ? Array.from(segment) : segment,
  );
  const pieces: string[] = [];
  for (const part of parts) {
    const last = pieces.at(-1);
    if (last !== undefined && last.length + part.length <= unitsPerEvent) pieces[pieces.length - 1] += part;
    else pieces.push(part);
  }
  return pieces;
}

/** The steps for one event. Its neighbours in the batch tell a click from a drag. */
export function stepsFor(
  delivery: Delivery,
  event: Exclude<InputEvent, Of<'focus'>>,
  before?: InputEvent,
  after?: InputEvent,
): Step[] {
  switch (event.type) {
    case 'move':
      return [moveStep(delivery, event)];
    case 'button':
      return buttonSteps(delivery, event, before, after);
    case 'wheel':
      return wheelSteps(delivery, event);
    case 'key':
      return [keyStep(delivery, strokeOf(event.key, event.modifiers, delivery.layouts), event.down)];
    case 'text':
      return textPieces(event.text).flatMap((text) =>
        [true, false].map((down) => keyStep(delivery, { code: 0, flags: 0, text }, down)),
      );
  }
}
