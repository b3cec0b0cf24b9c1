import type { Point } from '../../../base/geometry.ts';
import type { Connection } from '../x11/connection.ts';
import { outlineOf } from '../x11/queries.ts';
import { shiftMask, type Stroke } from './keyboard.ts';
import { anyButton, type Device } from './player.ts';

const nonlinear = 3;
const sameScreen = 2;

/** Sends events straight to the app that owns a window. The server's own pointer and focus never move. */
export class PostedDevice implements Device {
  readonly #x: Connection;
  readonly #window: number;
  /** A popup has no focus of its own: its keys go by way of its owner. */
  readonly #keyWindow: number;
  #origin: Point = { x: 0, y: 0 };
  #clockOffset = 0;
  #lastTime = 0;
  #pointer: Point | undefined;
  /** GTK 3 drops the buttons of a pointer that it takes to be elsewhere, as it does after any menu. */
  #mayHaveLeft = true;

  constructor(x: Connection, window: number, keyWindow: number) {
    this.#x = x;
    this.#window = window;
    this.#keyWindow = keyWindow;
  }

  /** Looks up where the window is and what time it is, before each batch. */
  async prepare(): Promise<void> {
    const [outline, time] = await Promise.all([outlineOf(this.#x, this.#window), this.#x.time()]);
    this.#origin = outline;
    this.#mayHaveLeft = true;
    this.#clockOffset = time - performance.now();
  }

  /** Dates the next event just after the last, so that a busy machine cannot tear a double click apart. */
  followClosely(gapMs: number): void {
    this.#clockOffset = Math.min(this.#clockOffset, this.#lastTime + gapMs - performance.now());
  }

  focus(on: boolean): void {
    const event = { name: on ? 'FocusIn' : 'FocusOut', wid: this.#keyWindow, detail: nonlinear };
    this.#x.client.SendEvent(this.#keyWindow, 0, 0, event);
  }

  leave(): void {
    if (this.#pointer)
      this.#send(this.#window, 'LeaveNotify', { detail: nonlinear, sameScreenFocus: sameScreen });
    this.#pointer = undefined;
  }

  async move(point: Point, state: number): Promise<void> {
    const enters = this.#mustEnter(state);
    this.#pointer = point;
    this.#mayHaveLeft = false;
    if (enters)
      this.#send(this.#window, 'EnterNotify', {
        detail: nonlinear,
        sameScreenFocus: sameScreen,
        buttons: state,
      });
    this.#send(this.#window, 'MotionNotify', { buttons: state });
  }

  async button(button: number, down: boolean, point: Point, state: number): Promise<void> {
    const isThere = this.#pointer?.x === point.x && this.#pointer.y === point.y;
    if (!isThere || this.#mustEnter(state)) await this.move(point, state);
    this.#press(this.#window, 'Button', down, { keycode: button, buttons: state });
  }

  async key({ keycode, shift }: Stroke, down: boolean, state: number): Promise<void> {
    const buttons = shift ? state | shiftMask : state;
    this.#press(this.#keyWindow, 'Key', down, { keycode, buttons });
  }

  #press(window: number, kind: 'Key' | 'Button', down: boolean, fields: Record<string, number>): void {
    const release = (): void => this.#send(window, `${kind}Release`, fields);
    this.#x.atDeath(`${kind} ${fields.keycode} in ${window}`, down && release);
    if (down) this.#send(window, `${kind}Press`, fields);
    else release();
  }

  #mustEnter(state: number): boolean {
    return !this.#pointer || (this.#mayHaveLeft && !(state & anyButton));
  }

  #send(window: number, name: string, fields: Record<string, number>): void {
    const { x, y } = this.#pointer ?? this.#origin;
    // Never ahead of the server's clock, or the app's grabs would be refused.
    this.#lastTime = Math.floor(this.#clockOffset + performance.now());
    this.#x.client.SendEvent(window, 0, 0, {
      name,
      wid: window,
      root: this.#x.root,
      time: this.#lastTime,
      rootx: x,
      rooty: y,
      x: x - this.#origin.x,
      y: y - this.#origin.y,
      sameScreen: 1,
      ...fields,
    });
  }
}
