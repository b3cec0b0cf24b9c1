import type { Point } from '../../../base/geometry.ts';
import type { Window } from '../../scene.ts';
import { shiftMask, type Stroke } from './keyboard.ts';
import { coreKeyboard } from './keymap.ts';
import { type Device, fake } from './player.ts';
import type { SpareSeat } from './spare-seat.ts';

const allModifiers = 0xff;

interface Step {
  type: number;
  detail: number;
  state: number;
}

/** Drives the spare seat. Its keys go where its pointer is, so each run of events happens at one point. */
export class SeatDevice implements Device {
  readonly #seat: SpareSeat;
  readonly #window: Window;
  #point: Point;
  #steps: Step[] = [];

  /** `point` is any point of the window that is on the screen. */
  constructor(seat: SpareSeat, window: Window, point: Point) {
    this.#seat = seat;
    this.#window = window;
    this.#point = point;
  }

  async move(point: Point, state: number): Promise<void> {
    if (point.x !== this.#point.x || point.y !== this.#point.y) await this.flush();
    this.#point = point;
    this.#steps.push({ type: fake.motion, detail: 0, state });
  }

  async button(button: number, down: boolean, point: Point, state: number): Promise<void> {
    await this.move(point, state);
    this.#steps.push({ type: down ? fake.buttonDown : fake.buttonUp, detail: button, state });
  }

  async key({ keycode, shift }: Stroke, down: boolean, state: number): Promise<void> {
    if (this.#steps.length === 0) await this.move(this.#point, state);
    this.#steps.push({
      type: down ? fake.keyDown : fake.keyUp,
      detail: keycode,
      state: shift ? state | shiftMask : state,
    });
  }

  async flush(): Promise<void> {
    let steps = this.#steps.splice(0);
    if (steps.length === 0) return;
    const { x } = this.#seat;
    const [xtest, xkb] = await Promise.all([x.extension('xtest'), x.extension('xkb')]);
    const point = this.#point;
    const send = (): void => {
      for (const { type, detail, state } of steps.splice(0)) {
        xkb.LatchLockState(coreKeyboard, allModifiers, state & allModifiers, true, 0, 0, 0, false, 0);
        xtest.FakeInput(type, detail, 0, x.root, point.x, point.y);
      }
    };
    try {
      await this.#seat.reach(this.#window, point, send);
    } catch (error) {
      if (steps.some(({ type }) => type === fake.keyDown || type === fake.buttonDown)) throw error;
      // The press closed the window, or the drag has left it. Nothing may stay held.
      steps = steps.filter(({ type }) => type !== fake.motion);
      await this.#seat.atRest(send);
    }
  }
}
