import type { RawEvent } from 'x11';
import { Emitter } from '../../../base/emitter.ts';
import { distance, type Point } from '../../../base/geometry.ts';
import { type InputEvent, isRelease } from '../../input.ts';
import type { DesktopEvent } from '../../port.ts';
import type { Window } from '../../scene.ts';
import { readMonitors } from '../windows/monitors.ts';
import type { Connection } from '../x11/connection.ts';
import { pingApp } from '../x11/ping.ts';
import { pointerPosition } from '../x11/queries.ts';
import { type Keyboard, shiftMask } from './keyboard.ts';
import { coreKeyboard } from './keymap.ts';
import { keysymOfKey } from './keysyms.ts';
import { PersonKeys } from './person-keys.ts';
import { type Device, fake, play } from './player.ts';
import { requireReach } from './reach.ts';

const masterDevices = 1;
/** The ids of the pointer and keyboard that every X server starts with. */
const personDevices = [2, 3];
const capsLockMask = 2;
const rawEvents = ['RawKeyPress', 'RawKeyRelease', 'RawButtonPress', 'RawButtonRelease', 'RawMotion'];
/** Higher ones are the wheel's. */
const lastClickButton = 3;

/** The pointer and keyboard that the person uses: moving them, and noticing when the person does. */
export class RealInput {
  readonly fromPerson = new Emitter<DesktopEvent>();
  readonly #x: Connection;
  readonly #keyboard: Keyboard;
  /** An event carries the number of our latest request, which tells those that we caused. */
  readonly #ownRequests = new Set<number>();
  /** Where the pointer was last seen or put, while the person is being watched. */
  #pointer: Point | undefined;
  #keys = new PersonKeys();

  constructor(x: Connection, keyboard: Keyboard) {
    this.#x = x;
    this.#keyboard = keyboard;
    // A lost server is reported by the next call.
    x.events.subscribe((event) => {
      if ('deviceId' in event && personDevices.includes(event.deviceId) && !this.#ownRequests.has(event.seq))
        this.#notice(event).catch(() => {});
    });
  }

  /** Raw events arrive whoever has the focus, and take nothing away from them. */
  async watch(on: boolean): Promise<void> {
    const mask = on ? rawEvents : [];
    // A key may have been let go while nobody listened.
    this.#keys = new PersonKeys();
    (await this.#x.extension('xinput')).XISelectEvents(this.#x.root, { deviceId: masterDevices, mask });
    const pointer = await pointerPosition(this.#x);
    this.#pointer = on ? pointer : undefined;
  }

  async send(window: Window, events: InputEvent[]): Promise<void> {
    const x = this.#x;
    const screens = (await readMonitors(x)).map(({ frame }) => frame);
    for (const event of events) if ('point' in event && !isRelease(event)) requireReach(screens, event.point);
    const caughtUp = (): Promise<void> => pingApp(x, window, { maybeSent: true });
    const stage = {
      device: await this.#device(),
      keyboard: this.#keyboard,
      pid: window.pid,
      caughtUp,
    };
    try {
      for (const event of events) {
        if (event.type === 'focus') continue;
        const send = (): Promise<void> => play(event, stage);
        await (event.type === 'text' || event.type === 'key' ? this.#withPlainKeyboard(send) : send());
      }
      await caughtUp();
    } finally {
      const sent = [...this.#ownRequests];
      await x.sync();
      for (const request of sent) this.#ownRequests.delete(request);
    }
  }

  async #device(): Promise<Device> {
    const { client, root } = this.#x;
    const xtest = await this.#x.extension('xtest');
    const shiftKey = (await this.#keyboard.layout()).strokes.get(keysymOfKey('shift'))?.keycode ?? 0;
    // The server applies a left-handed person's swap of the buttons to ours too.
    const buttons = await this.#x.ask<number[]>((_, reply) => client.GetPointerMapping(reply));
    const send = (type: number, detail: number, { x, y } = { x: 0, y: 0 }): void => {
      xtest.FakeInput(type, detail, 0, root, x, y);
      this.#ownRequests.add(client.seq_num);
      client.NoOperation();
    };
    const press = (kind: 'key' | 'button', detail: number, down: boolean): void => {
      const [downType, upType] = [fake[`${kind}Down`], fake[`${kind}Up`]];
      this.#x.atDeath(
        `real ${kind} ${detail}`,
        down && (() => xtest.FakeInput(upType, detail, 0, root, 0, 0)),
      );
      send(down ? downType : upType, detail);
    };
    const move = async (point: Point): Promise<void> => {
      // Our move wipes out the trace of the person's, so nobody may move the pointer between the look and it.
      client.GrabServer();
      try {
        await this.#noticePointer();
        send(fake.motion, 0, point);
        this.#pointer &&= point;
      } finally {
        client.UngrabServer();
      }
    };
    return {
      move,
      button: async (button, down, point) => {
        await move(point);
        press('button', buttons.indexOf(button) + 1 || button, down);
      },
      key: async ({ keycode, shift }, down, state) => {
        const needsShift = shift && !(state & shiftMask);
        if (needsShift) send(fake.keyDown, shiftKey);
        press('key', keycode, down);
        if (needsShift) send(fake.keyUp, shiftKey);
      },
    };
  }

  /** Strokes are for the first layout without Caps Lock, whatever the person has switched on. */
  async #withPlainKeyboard(type: () => Promise<void>): Promise<void> {
    const xkb = await this.#x.extension('xkb');
    const { lockedMods, lockedGroup } = await this.#x.ask<{ lockedMods: number; lockedGroup: number }>(
      (_, reply) => xkb.GetState(coreKeyboard, reply),
    );
    const capsLock = lockedMods & capsLockMask;
    if (!capsLock && !lockedGroup) return type();
    const restore = (): void =>
      xkb.LatchLockState(coreKeyboard, capsLock, capsLock, true, lockedGroup, 0, 0, false, 0);
    this.#x.atDeath('locks', restore);
    xkb.LatchLockState(coreKeyboard, capsLock, 0, true, 0, 0, 0, false, 0);
    await type().finally(() => {
      restore();
      this.#x.atDeath('locks');
    });
  }

  async #notice({ name, detail }: RawEvent): Promise<void> {
    if (name === 'XIRawMotion') return this.#noticePointer();
    if (name === 'XIRawButtonPress' || name === 'XIRawButtonRelease') {
      if (detail <= lastClickButton)
        this.fromPerson.emit({ type: 'switch', point: await pointerPosition(this.#x) });
      return;
    }
    const keysyms = await this.#x.ask<number[][]>((client, reply) =>
      client.GetKeyboardMapping(detail, 1, reply),
    );
    const type = this.#keys.read(keysyms[0]?.[0] ?? 0, name === 'XIRawKeyPress');
    if (type) this.fromPerson.emit({ type });
  }

  async #noticePointer(): Promise<void> {
    const known = this.#pointer;
    if (!known) return;
    const point = await pointerPosition(this.#x);
    if (this.#pointer !== known || distance(point, known) === 0) return;
    this.#pointer = point;
    this.fromPerson.emit({ type: 'pointer', point });
  }
}
