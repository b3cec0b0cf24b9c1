import { setTimeout as sleep } from 'node:timers/promises';
import { distance, type Point } from '../../../base/geometry.ts';
import type { InputEvent } from '../../input.ts';
import { untilIdle } from '../../processes.ts';
import type { Window } from '../../scene.ts';
import { toolkitOf } from '../toolkits.ts';
import type { SceneReader } from '../windows/scene-reader.ts';
import type { Connection } from '../x11/connection.ts';
import { hostOf, pingApp } from '../x11/ping.ts';
import { activeWindow } from '../x11/queries.ts';
import { PostedDevice } from './posted-device.ts';

/** When toolkits take two presses for a double click. Chromium needs their times to differ. */
const doubleClick = { atLeastMs: 4, withinMs: 510, withinPixels: 6 };
/** An app that animates may never be idle. */
const idleWithinMs = 300;

/** What one window has been led to believe about the focus and the pointer. */
export class Pretence {
  readonly device: PostedDevice;
  readonly #x: Connection;
  readonly #scenes: SceneReader;
  readonly #window: Window;
  /** Takes the focus from a window that ignores being told. */
  readonly #blur: () => Promise<void>;
  /** `lingering` is over for the caller, but the app would close its open menu if it were told. */
  #focus: 'off' | 'on' | 'lingering' = 'off';
  #lastPress: { point: Point; button: string; at: number } | undefined;
  #wheelEndsAt = 0;
  #focusIsPending = false;

  constructor(x: Connection, scenes: SceneReader, window: Window, blur: () => Promise<void>) {
    this.#blur = blur;
    this.device = new PostedDevice(x, window.id, hostOf(window));
    this.#x = x;
    this.#scenes = scenes;
    this.#window = window;
  }

  get pid(): number {
    return this.#window.pid;
  }

  get isOver(): boolean {
    return this.#focus === 'off';
  }

  get isLingering(): boolean {
    return this.#focus === 'lingering';
  }

  async begin(): Promise<void> {
    if ((await activeWindow(this.#x)) === hostOf(this.#window)) return;
    this.#focus = 'on';
    this.#focusIsPending = toolkitOf(this.pid).defersFocus === true;
    this.device.focus(true);
    await pingApp(this.#x, this.#window);
  }

  async end(): Promise<void> {
    if (this.#focus === 'on') this.#focus = 'lingering';
    const host = hostOf(this.#window);
    const { windows, activeWindow: active } = await this.#scenes.read();
    const hasMenu = windows.some(({ kind, owner }) => kind === 'popup' && owner === host);
    if (hasMenu || this.#hasBegun()) return;
    this.device.leave();
    const losesFocus = this.isLingering && active !== host;
    if (losesFocus) this.device.focus(false);
    this.#focus = 'off';
    await Promise.all([this.#x.sync(), losesFocus && this.#blur()]);
  }

  /** Waits until the app would take a press of a key or a button as it is meant. */
  async readyFor(press: InputEvent): Promise<void> {
    await this.letWheelEnd();
    if (press.type !== 'button') return;
    await this.#letFocusArrive();
    await this.#pace(press);
  }

  /** Called once the app has the press, which on a busy machine is well after `readyFor`. */
  pressed({ point, button }: Extract<InputEvent, { type: 'button' }>): void {
    this.#lastPress = { point, button, at: performance.now() };
  }

  wheeled(): void {
    this.#wheelEndsAt = performance.now() + (toolkitOf(this.pid).wheelEndsMs ?? 0);
  }

  /** To be awaited before anything that may open a list. */
  async letWheelEnd(): Promise<void> {
    const leftMs = this.#wheelEndsAt - performance.now();
    if (leftMs <= 0) return;
    await sleep(leftMs);
    // A busy app's timer is late, and our press would overtake it.
    await pingApp(this.#x, this.#window);
  }

  /** The answer to a ping says that the app has read of the focus, no more. */
  async #letFocusArrive(): Promise<void> {
    if (this.#focusIsPending) await untilIdle([this.pid], idleWithinMs);
    this.#focusIsPending = false;
  }

  /** Two single clicks on one spot must not turn into a double click because we are quick. */
  async #pace({ point, button, count }: Extract<InputEvent, { type: 'button' }>): Promise<void> {
    const last = this.#lastPress;
    if (last?.button === button && distance(last.point, point) <= doubleClick.withinPixels) {
      const gapMs = count === 1 ? doubleClick.withinMs : doubleClick.atLeastMs;
      await sleep(Math.max(0, last.at + gapMs - performance.now()));
    }
    if (count > 1) this.device.followClosely(doubleClick.atLeastMs);
  }

  #hasBegun(): boolean {
    return this.#focus === 'on';
  }
}
