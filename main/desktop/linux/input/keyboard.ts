import { Failure } from '../../../base/failure.ts';
import type { Modifier } from '../../input.ts';
import type { Connection } from '../x11/connection.ts';
import { blankKey, changeKeys, keyChange, levelsOf, readKeymap, twoLevelKey } from './keymap.ts';
import { keysymOfKey } from './keysyms.ts';
import { Turns } from './turns.ts';

/** How to type one symbol. */
export interface Stroke {
  keycode: number;
  shift: boolean;
}

/** The first layout of the person's keyboard. */
export interface Layout {
  strokes: Map<number, Stroke>;
  /** Keycodes that type nothing. */
  spare: number[];
  masks: Record<Modifier, number>;
}

export const shiftMask = 1;

/** Few enough that a slow app gets through them before it would count as frozen. */
const strokesAtOnce = 40;

function isKeypad(keysym: number): boolean {
  return keysym >= 0xff80 && keysym <= 0xffbd;
}

async function readLayout(x: Connection): Promise<Layout> {
  const [{ firstKeycode: first, keys }, modifiers] = await Promise.all([
    readKeymap(x),
    x.ask<number[][]>((client, reply) => client.GetModifierMapping(reply)),
  ]);
  const rows = keys.map(levelsOf);
  const strokes = new Map<number, Stroke>();
  for (const level of [0, 1]) {
    rows.forEach((row, index) => {
      const keysym = row[level];
      // The keypad's second level belongs to Num Lock, not to Shift.
      if (!keysym || strokes.has(keysym) || (level === 1 && isKeypad(keysym))) return;
      strokes.set(keysym, { keycode: first + index, shift: level === 1 });
    });
  }
  const maskOf = (key: Modifier, usual: number): number => {
    const bit = modifiers.findIndex((keycodes) =>
      keycodes.includes(strokes.get(keysymOfKey(key))?.keycode ?? -1),
    );
    return bit < 0 ? usual : 1 << bit;
  };
  const unused = keys.flatMap((key, index) => (key.length > blankKey.length ? [] : [first + index]));
  return {
    strokes,
    // Keycode 8 stands for "no key" in some toolkits.
    spare: unused.filter((keycode) => keycode > 8 && !modifiers.flat().includes(keycode)),
    masks: { shift: shiftMask, control: 4, alt: maskOf('alt', 8), meta: maskOf('meta', 64) },
  };
}

/** The next run of symbols that can be typed without changing the keymap in between. */
function nextRound(
  keysyms: number[],
  start: number,
  layout: Layout,
): { strokes: Stroke[]; foreign: number[] } {
  const strokes: Stroke[] = [];
  const foreign: number[] = [];
  for (const keysym of keysyms.slice(start)) {
    let stroke = layout.strokes.get(keysym);
    if (!stroke) {
      const slot = foreign.includes(keysym) ? foreign.indexOf(keysym) : foreign.length;
      const keycode = layout.spare[slot >> 1];
      if (keycode === undefined) break;
      foreign[slot] = keysym;
      stroke = { keycode, shift: slot % 2 === 1 };
    }
    strokes.push(stroke);
  }
  return { strokes, foreign };
}

function lentKeys(foreign: number[], { spare }: Layout): Map<number, Buffer> {
  return new Map(
    spare.map((keycode, index) => {
      const [plain, shifted] = foreign.slice(index * 2, index * 2 + 2);
      return [keycode, plain === undefined ? blankKey : twoLevelKey(plain, shifted ?? plain)];
    }),
  );
}

/** Finds keys for symbols. Those that the layout lacks are lent a keycode that types nothing. */
export class Keyboard {
  readonly #x: Connection;
  readonly #loans = new Turns();
  /** The layout as the person has it, for as long as the server's differs. */
  #layoutBeforeLoan: Layout | undefined;

  constructor(x: Connection) {
    this.#x = x;
  }

  async layout(): Promise<Layout> {
    return this.#layoutBeforeLoan ?? readLayout(this.#x);
  }

  /**
   * Hands `play` a stroke for each symbol, in rounds. An app looks a keycode up when it reads the event, so
   * a lent keycode keeps its meaning until `caughtUp` has resolved.
   */
  async type(
    keysyms: number[],
    play: (strokes: Stroke[]) => Promise<void>,
    caughtUp: () => Promise<void>,
  ): Promise<void> {
    const layout = await this.layout();
    const needsLoan = keysyms.some((keysym) => !layout.strokes.has(keysym));
    if (needsLoan && layout.spare.length === 0)
      throw new Failure(
        'unsupported',
        'The keyboard layout lacks a character and has no spare key. Use set_value.',
      );
    const typeAll = async (): Promise<void> => {
      for (let done = 0; done < keysyms.length;) {
        const { strokes, foreign } = nextRound(keysyms, done, layout);
        if (foreign.length > 0) {
          await changeKeys(this.#x, lentKeys(foreign, layout));
          // Chromium learns of the change on a second connection, and drops a key that overtakes it.
          await caughtUp();
        }
        for (let start = 0; start < strokes.length; start += strokesAtOnce) {
          await play(strokes.slice(start, start + strokesAtOnce));
          if (needsLoan || keysyms.length > 1) await caughtUp();
        }
        done += strokes.length;
      }
    };
    return needsLoan ? this.#borrowing(layout, typeAll) : typeAll();
  }

  #borrowing(layout: Layout, work: () => Promise<void>): Promise<void> {
    return this.#loans.take(async () => {
      const asBefore = new Map(layout.spare.map((keycode) => [keycode, blankKey]));
      this.#x.atDeath('lent keys', await keyChange(this.#x, asBefore));
      this.#layoutBeforeLoan = layout;
      try {
        await work();
      } finally {
        await changeKeys(this.#x, asBefore);
        this.#x.atDeath('lent keys');
        this.#layoutBeforeLoan = undefined;
      }
    });
  }
}
