import type { InputDevice } from 'x11';
import { Failure } from '../../../base/failure.ts';
import type { Point } from '../../../base/geometry.ts';
import { limits } from '../../../base/limits.ts';
import { poll } from '../../../base/waiting.ts';
import type { Window } from '../../scene.ts';
import { Connection, ignoreRefusal, words } from '../x11/connection.ts';
import { outlineOf, topLevelOf } from '../x11/queries.ts';
import { throughPeephole } from './peephole.ts';
import { anyButton, fake } from './player.ts';
import { cursorSerial, dropCursor } from './seat-cursor.ts';
import { Turns } from './turns.ts';

const requests = {
  changeHierarchy: 43,
  setClientPointer: 44,
  setFocus: 49,
  getFocus: 50,
  grab: 51,
  ungrab: 52,
};
const personPointer = 2;
const personKeyboard = 3;
const nonlinearVirtual = 4;
const underThePointer = 1;
const allMasters = 1;
const asynchronous = 1;

/** A seat is named after its perch, which the server destroys when the seat's host ends. */
function addMaster(perch: number): Buffer {
  const name = `Offhand ${perch}`;
  const change = Buffer.alloc(8 + 4 * Math.ceil(name.length / 4));
  // Without core events, the window manager's click-to-focus and shortcuts never see this seat.
  change.set([1, 0, change.length / 4, 0, name.length, 0, Number(false), Number(true)]);
  change.write(name, 8);
  return Buffer.concat([words(1), change]);
}

function removeMaster(pointer: number): Buffer {
  return Buffer.from([1, 0, 0, 0, 2, 0, 3, 0, pointer, 0, 2, 0, 0, 0, 0, 0]);
}

/** Every host's seat, by its perch. */
async function findMasters(x: Connection): Promise<Map<number, InputDevice>> {
  const xinput = await x.extension('xinput');
  const devices = await x.ask<InputDevice[]>((_, reply) => xinput.XIQueryDevice(allMasters, reply));
  return new Map(
    devices.flatMap((device) => {
      const perch = /^Offhand (\d+) pointer$/.exec(device.name)?.[1];
      return perch ? [[Number(perch), device]] : [];
    }),
  );
}

/** One invisible pixel on which the pointer rests unseen, so that no app feels it hover. */
function createPerch({ client, root }: Connection, { x, y }: Point): number {
  const [perch, blank, pen, cursor] = [
    client.AllocID(),
    client.AllocID(),
    client.AllocID(),
    client.AllocID(),
  ];
  const black = { R: 0, G: 0, B: 0 };
  client.CreatePixmap(blank, root, 1, 1, 1);
  client.CreateGC(pen, blank, { foreground: 0 });
  client.PolyPoint(0, blank, pen, [0, 0]);
  client.CreateCursor(cursor, blank, blank, black, black, 0, 0);
  client.CreateWindow(perch, root, x, y, 1, 1, 0, 0, 2, 0, { overrideRedirect: 1, cursor });
  client.MapWindow(perch);
  return perch;
}

/**
 * A second pointer and keyboard (an XInput 2 master) beside the person's. Its events are real, so toolkits
 * that ignore posted ones take them, and a menu can grab it while the person goes on typing.
 */
export class SpareSeat {
  /** XTEST and XKB requests on this connection go to the seat. */
  readonly x: Connection;
  readonly #master: InputDevice;
  readonly #perch: number;
  readonly #turns = new Turns();
  #blankCursor: number | undefined;
  #lastApp: number | undefined;

  static async open(env: NodeJS.ProcessEnv): Promise<SpareSeat> {
    const x = await Connection.open(env);
    const [{ majorOpcode }, screen] = await Promise.all([x.extension('xinput'), outlineOf(x, x.root)]);
    // A new pointer starts in the middle of the screen.
    const perch = createPerch(x, { x: screen.width >> 1, y: screen.height >> 1 });
    // The server keeps a seat whose host was killed. A live host's is never shared: once that host had
    // removed it, our input would come from the person's own pointer.
    for (const [owner, { deviceId }] of await findMasters(x)) {
      if (owner === perch || !(await outlineOf(x, owner).catch(ignoreRefusal)))
        x.sendRaw(majorOpcode, requests.changeHierarchy, removeMaster(deviceId));
    }
    x.sendRaw(majorOpcode, requests.changeHierarchy, addMaster(perch));
    const master = (await findMasters(x)).get(perch);
    if (!master) {
      x.close();
      throw new Error('The X server refused to add an input device.');
    }
    x.sendRaw(majorOpcode, requests.setClientPointer, words(0, master.deviceId));
    const seat = new SpareSeat(x, master, perch);
    await seat.#rest();
    await dropCursor(x);
    seat.#blankCursor = await cursorSerial(x);
    return seat;
  }

  private constructor(x: Connection, master: InputDevice, perch: number) {
    this.x = x;
    this.#master = master;
    this.#perch = perch;
  }

  /** Lets `send` fake events at a point of a covered window, then takes the pointer away again. */
  async reach({ id, pid }: Window, point: Point, send: () => void): Promise<void> {
    const tryTurn = (): Promise<boolean> =>
      this.#turns.take(async () => {
        // While a button is down, the pointer belongs to that app wherever it is.
        if (pid !== this.#lastApp && (await this.#isButtonDown())) return false;
        this.#lastApp = pid;
        await throughPeephole(this.x, id, point, async () => {
          await this.#dropFocus();
          send();
          if (!(await this.#isButtonDown())) await this.#rest();
          if ((await cursorSerial(this.x)) !== this.#blankCursor) await dropCursor(this.x);
        });
        return true;
      });
    if (await poll(tryTurn, limits.appSilenceMs)) return;
    throw new Failure('background_unavailable', 'A drag in another app is under way. Try again after it.');
  }

  /** Lets `send` fake events where they reach no window but one that holds the pointer. */
  atRest(send: () => void): Promise<void> {
    return this.#turns.take(async () => {
      if (!(await this.#isButtonDown())) await this.#rest();
      send();
      await this.#rest();
      await dropCursor(this.x);
    });
  }

  /** Makes the app that owns the window take this seat for "the" pointer and keyboard. */
  async serve(window: number): Promise<void> {
    await this.#setClientPointer(window, this.#master.deviceId);
  }

  async dismiss(window: number): Promise<void> {
    await this.#setClientPointer(window, personPointer);
    await this.#turns.take(async () => {
      // The person's focus must not move between our looking it up and telling the window manager of it.
      this.x.client.GrabServer();
      await this.#dropFocus().finally(() => this.x.client.UngrabServer());
    });
  }

  /** Gives a window this keyboard's focus and takes it away again, by a grab, which window managers ignore. */
  async blur(window: number): Promise<void> {
    const { majorOpcode } = await this.x.extension('xinput');
    const keyboard = this.#master.attachment;
    const grab = words(window, 0, 0, keyboard | (asynchronous << 16) | (asynchronous << 24), 0);
    const grabbed = this.x.askRaw(majorOpcode, requests.grab, grab).catch(ignoreRefusal);
    this.x.sendRaw(majorOpcode, requests.ungrab, words(0, keyboard));
    await Promise.all([grabbed, this.x.sync()]);
  }

  /** Gives the function that removes the seat by way of `x`, which also lets go of whatever it holds. */
  async removal(x: Connection): Promise<() => void> {
    const { majorOpcode } = await this.x.extension('xinput');
    return () => x.sendRaw(majorOpcode, requests.changeHierarchy, removeMaster(this.#master.deviceId));
  }

  async close(): Promise<void> {
    (await this.removal(this.x))();
    await this.x.sync().finally(() => this.x.close());
  }

  async #isButtonDown(): Promise<boolean> {
    const { keyMask } = await this.x.ask<{ keyMask: number }>((client, reply) =>
      client.QueryPointer(this.x.root, reply),
    );
    return (keyMask & anyButton) !== 0;
  }

  /** Next to the bottom right corner, which itself may be a hot corner. */
  async #rest(): Promise<void> {
    const { client, root } = this.x;
    const [xtest, { width, height }] = await Promise.all([
      this.x.extension('xtest'),
      outlineOf(this.x, root),
    ]);
    client.ConfigureWindow(this.#perch, { x: width - 2, y: height - 2, stackMode: 0 });
    xtest.FakeInput(fake.motion, 0, 0, root, width - 2, height - 2);
  }

  async #setClientPointer(window: number, pointer: number): Promise<void> {
    const { majorOpcode } = await this.x.extension('xinput');
    this.x.sendRaw(majorOpcode, requests.setClientPointer, words(window, pointer));
    await this.x.sync();
  }

  /** An app that is served may have taken this keyboard's focus. Keys must go where the pointer is. */
  async #dropFocus(): Promise<void> {
    const x = this.x;
    const { majorOpcode } = await x.extension('xinput');
    const focusOf = async (keyboard: number): Promise<number> =>
      (await x.askRaw(majorOpcode, requests.getFocus, words(keyboard))).readUInt32LE(0);
    if ((await focusOf(this.#master.attachment)) === underThePointer) return;
    x.sendRaw(majorOpcode, requests.setFocus, words(underThePointer, 0, this.#master.attachment));
    // The window manager took all that for the person's focus, and would believe from now on that it is nowhere.
    const focus = await focusOf(personKeyboard);
    const frame = focus !== x.root && (await topLevelOf(x, focus).catch(ignoreRefusal));
    if (frame) x.client.SendEvent(frame, 0, 0, { name: 'FocusIn', wid: frame, detail: nonlinearVirtual });
  }
}
