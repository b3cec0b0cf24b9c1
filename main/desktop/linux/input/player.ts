import { wholePixel, type Point } from '../../../base/geometry.ts';
import type { InputEvent, Modifier, MouseButton } from '../../input.ts';
import { processesOf, untilIdle } from '../../processes.ts';
import { toolkitOf } from '../toolkits.ts';
import type { Keyboard, Layout, Stroke } from './keyboard.ts';
import { keysymOfCharacter, keysymOfKey } from './keysyms.ts';

/** One way of getting X's own events to a window. `state` is X's mask of what was held before the event. */
export interface Device {
  move(point: Point, state: number): Promise<void>;
  button(button: number, down: boolean, point: Point, state: number): Promise<void>;
  key(stroke: Stroke, down: boolean, state: number): Promise<void>;
  /** For a device that gathers events before it sends them. */
  flush?(): Promise<void>;
}

export type DeviceEvent = Exclude<InputEvent, { type: 'focus' }>;

/** XTEST's kinds of event. */
export const fake = { keyDown: 2, keyUp: 3, buttonDown: 4, buttonUp: 5, motion: 6 };

export const anyButton = 0x700;

/** It types nothing, and so makes an app put in the letters that it was holding back. */
const voidSymbol = 0xffffff;
const idleWithinMs = 1_000;

const letterRows = [
  { first: 24, letters: 'qwertyuiop' },
  { first: 38, letters: 'asdfghjkl' },
  { first: 52, letters: 'zxcvbnm' },
];
const buttonNumbers = { left: 1, middle: 2, right: 3 };
const wheelButtons = { up: 4, down: 5, left: 6, right: 7 };

function buttonMask(button: MouseButton): number {
  return 0x80 << buttonNumbers[button];
}

function heldMask(held: { modifiers: Modifier[]; buttons: MouseButton[] }, { masks }: Layout): number {
  const all = [...held.modifiers.map((modifier) => masks[modifier]), ...held.buttons.map(buttonMask)];
  return all.reduce((sum, mask) => sum | mask, 0);
}

function before(state: number, own: number, down: boolean): number {
  return down ? state & ~own : state | own;
}

/** The key that has a letter on an American keyboard. */
function placeOf(letter: string): Stroke | undefined {
  const row = letterRows.find(({ letters }) => letter.length === 1 && letters.includes(letter));
  return row && { keycode: row.first + row.letters.indexOf(letter), shift: false };
}

/** Or any other character beyond U+FFFF. */
function isEmoji(character: string): boolean {
  return character.length > 1;
}

interface Stage {
  device: Device;
  keyboard: Keyboard;
  pid: number;
  /** Resolves once the app has read what was sent. */
  caughtUp: () => Promise<void>;
}

function type(text: string, { device, keyboard, pid, caughtUp }: Stage): Promise<void> {
  const tap = async (strokes: Stroke[]): Promise<void> => {
    for (const stroke of strokes) for (const down of [true, false]) await device.key(stroke, down, 0);
  };
  const { emojiOvertake, focusDropsEmoji } = toolkitOf(pid);
  const characters = Array.from(text);
  const keysyms = characters.flatMap((character) => [
    ...(emojiOvertake && isEmoji(character) ? [voidSymbol] : []),
    keysymOfCharacter(character),
  ]);
  if (!focusDropsEmoji || !characters.some(isEmoji)) return keyboard.type(keysyms, tap, caughtUp);
  const processes = processesOf(pid);
  // An answered ping does not say that the app, or a page's own process, has acted on the focus and the keys.
  const rested = (): Promise<void> => caughtUp().then(() => untilIdle(processes, idleWithinMs));
  return keyboard.type(keysyms, tap, rested);
}

/** Turns one of the port's events into X's. */
export async function play(event: DeviceEvent, stage: Stage): Promise<void> {
  if (event.type === 'text') return type(event.text, stage);
  const { device, keyboard, pid, caughtUp } = stage;
  const layout = await keyboard.layout();
  const state = heldMask(event, layout);
  if (event.type === 'key') {
    const own = Object.entries(layout.masks).find(([modifier]) => modifier === event.key)?.[1] ?? 0;
    const press = async (strokes: Stroke[]): Promise<void> => {
      for (const stroke of strokes) await device.key(stroke, event.down, before(state, own, event.down));
    };
    const keysym = keysymOfKey(event.key);
    const isChord = event.modifiers.some((modifier) => modifier !== 'shift');
    const place =
      isChord && toolkitOf(pid).chordsByPlace && !layout.strokes.has(keysym) && placeOf(event.key);
    return place ? press([place]) : keyboard.type([keysym], press, caughtUp);
  }
  const point = wholePixel(event.point);
  if (event.type === 'move') return device.move(point, state);
  if (event.type === 'button') {
    const held = before(state, buttonMask(event.button), event.down);
    return device.button(buttonNumbers[event.button], event.down, point, held);
  }
  const turns = [
    { button: event.dy < 0 ? wheelButtons.up : wheelButtons.down, notches: Math.abs(event.dy) },
    { button: event.dx < 0 ? wheelButtons.left : wheelButtons.right, notches: Math.abs(event.dx) },
  ];
  for (const { button, notches } of turns)
    for (let notch = 0; notch < notches; notch++)
      for (const down of [true, false]) await device.button(button, down, point, state);
}
