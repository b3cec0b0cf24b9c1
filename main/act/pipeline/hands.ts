import type { Point } from '../../base/geometry.ts';
import { Modifier, type InputEvent, type MouseButton } from '../../desktop/input.ts';

/** Builds input events and remembers what they leave held, so that it can always be let go. */
export class Hands {
  point: Point = { x: 0, y: 0 };
  readonly #keys = new Set<string>();
  readonly #buttons = new Set<MouseButton>();

  get #held(): { modifiers: Modifier[]; buttons: MouseButton[] } {
    return { modifiers: Modifier.options.filter((key) => this.#keys.has(key)), buttons: [...this.#buttons] };
  }

  get holdsKey(): boolean {
    return this.#keys.size > 0;
  }

  move(point: Point): InputEvent {
    this.point = point;
    return { type: 'move', point, ...this.#held };
  }

  button(button: MouseButton, down: boolean, count = 1): InputEvent {
    if (down) this.#buttons.add(button);
    else this.#buttons.delete(button);
    return { type: 'button', button, down, count, point: this.point, ...this.#held };
  }

  wheel(dx: number, dy: number): InputEvent {
    return { type: 'wheel', point: this.point, dx, dy, ...this.#held };
  }

  key(key: string, down: boolean): InputEvent {
    if (down) this.#keys.add(key);
    else this.#keys.delete(key);
    return { type: 'key', key, down, ...this.#held };
  }

  press(keys: string[]): InputEvent[] {
    return keys.map((key) => this.key(key, true));
  }

  tap(key: string): InputEvent[] {
    return [this.key(key, true), this.key(key, false)];
  }

  click(button: MouseButton, times: number): InputEvent[] {
    return Array.from({ length: times }, (_, done) => [
      this.button(button, true, done + 1),
      this.button(button, false, done + 1),
    ]).flat();
  }

  /** Lets go of everything: buttons first, then keys in reverse. */
  release(): InputEvent[] {
    const buttons = [...this.#buttons].map((button) => this.button(button, false));
    return [...buttons, ...[...this.#keys].reverse().map((key) => this.key(key, false))];
  }
}
