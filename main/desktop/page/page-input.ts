import type { CDPSession, Page } from 'playwright-core';
import type { Point } from '../../base/geometry.ts';
import { Modifier, type InputEvent, type NamedKey } from '../input.ts';

const pixelsPerNotch = 120;

// prettier-ignore
const domKeys = new Map<string, string>(Object.entries({
  control: 'Control', alt: 'Alt', shift: 'Shift', meta: 'Meta', return: 'Enter', tab: 'Tab', space: 'Space',
  escape: 'Escape', backspace: 'Backspace', forward_delete: 'Delete', insert: 'Insert', caps_lock: 'CapsLock',
  menu: 'ContextMenu', left: 'ArrowLeft', right: 'ArrowRight', up: 'ArrowUp', down: 'ArrowDown', home: 'Home',
  end: 'End', page_up: 'PageUp', page_down: 'PageDown', kp_add: 'NumpadAdd', kp_subtract: 'NumpadSubtract',
  kp_multiply: 'NumpadMultiply', kp_divide: 'NumpadDivide', kp_decimal: '.', kp_equal: '=', kp_enter: 'NumpadEnter',
} satisfies Partial<Record<NamedKey, string>>));

/** Playwright's name for a key of the US layout. It applies Shift only to keys that are named by their place. */
function layoutKey(key: string): string | undefined {
  if (/^[a-z]$/.test(key)) return `Key${key.toUpperCase()}`;
  if (/^(kp_)?\d$/.test(key)) return `Digit${key.at(-1)}`;
  if (/^f(\d|1[0-2])$/.test(key)) return key.toUpperCase();
  return /^[ -~]$/.test(key) ? key : domKeys.get(key);
}

/** Trusted input for one tab. It goes to the page alone, wherever the person's focus is. */
export class PageInput {
  readonly #page: Page;
  readonly #session: CDPSession;
  readonly #held = new Set<Modifier>();
  #pointer: Point | undefined;

  constructor(page: Page, session: CDPSession) {
    this.#page = page;
    this.#session = session;
  }

  async send(event: Exclude<InputEvent, { type: 'focus' }>): Promise<void> {
    const { mouse, keyboard } = this.#page;
    await this.#hold(event.type === 'text' ? [] : event.modifiers);
    if (event.type === 'text') return keyboard.type(event.text);
    if (event.type === 'key') return this.#key(event.key, event.down);
    const { x, y } = event.point;
    if (event.type === 'move' || x !== this.#pointer?.x || y !== this.#pointer.y) await mouse.move(x, y);
    this.#pointer = { x, y };
    if (event.type === 'wheel') await mouse.wheel(event.dx * pixelsPerNotch, event.dy * pixelsPerNotch);
    if (event.type === 'button')
      await mouse[event.down ? 'down' : 'up']({ button: event.button, clickCount: event.count });
  }

  async click(point: Point): Promise<void> {
    await this.#hold([]);
    this.#pointer = point;
    await this.#page.mouse.click(point.x, point.y);
  }

  /** Replaces the selection in the focused field. */
  async insert(text: string): Promise<void> {
    await this.#hold([]);
    await (text === '' ? this.#page.keyboard.press('Delete') : this.#page.keyboard.insertText(text));
  }

  async #hold(modifiers: Modifier[]): Promise<void> {
    for (const modifier of Modifier.options) {
      const down = modifiers.includes(modifier);
      if (down === this.#held.has(modifier)) continue;
      this.#held[down ? 'add' : 'delete'](modifier);
      await this.#page.keyboard[down ? 'down' : 'up'](domKeys.get(modifier) ?? modifier);
    }
  }

  async #key(key: string, down: boolean): Promise<void> {
    if (Modifier.safeParse(key).success) return; // It is among those held.
    const known = layoutKey(key);
    if (known) return this.#page.keyboard[down ? 'down' : 'up'](known);
    const isFunctionKey = /^f\d+$/.test(key);
    const types = !isFunctionKey && [...this.#held].every((modifier) => modifier === 'shift');
    const bits = (['alt', 'control', 'meta', 'shift'] as const).map((one, bit) =>
      this.#held.has(one) ? 1 << bit : 0,
    );
    await this.#session.send('Input.dispatchKeyEvent', {
      type: down ? 'keyDown' : 'keyUp',
      key: isFunctionKey ? key.toUpperCase() : key,
      text: down && types ? key : undefined,
      modifiers: bits.reduce((all, bit) => all | bit),
    });
  }
}
