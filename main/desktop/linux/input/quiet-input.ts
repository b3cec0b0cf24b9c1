import { Failure } from '../../../base/failure.ts';
import { contains, intersect, type Point } from '../../../base/geometry.ts';
import type { Gesture, InputEvent, Traits } from '../../input.ts';
import type { Scene, Window } from '../../scene.ts';
import { toolkitOf } from '../toolkits.ts';
import type { SceneReader } from '../windows/scene-reader.ts';
import { type Connection, ignoreRefusal } from '../x11/connection.ts';
import { hostOf, pingApp } from '../x11/ping.ts';
import { windowManagerName } from '../x11/properties.ts';
import type { Keyboard } from './keyboard.ts';
import { readKeymap } from './keymap.ts';
import { keysymOfKey } from './keysyms.ts';
import { type Device, type DeviceEvent, play } from './player.ts';
import { Pretence } from './pretence.ts';
import { SeatDevice } from './seat-device.ts';
import { SpareSeat } from './spare-seat.ts';

/** The window managers that are known to take no notice of a second seat. */
const toleratesSeat = /^(Openbox|Xfwm4)$/;

/** Qt and GTK 4 show a button as pressed for up to 250 ms before they act on it. */
const pressAnimationMs = 700;

const gestures = { move: 'move', button: 'click', wheel: 'wheel', key: 'keys', text: 'text' } as const;

function gestureOf(event: DeviceEvent): Gesture {
  return event.type === 'move' && event.buttons.length > 0 ? 'drag' : gestures[event.type];
}

export function isRelease(event: InputEvent): boolean {
  return ('down' in event && !event.down) || (event.type === 'focus' && !event.on);
}

/** With Control and Alt, these make a real keyboard switch consoles or end the session. */
function isForServer(event: DeviceEvent): boolean {
  if (event.type !== 'key' || !/^(f\d+|backspace|kp_.*)$/.test(event.key)) return false;
  return event.modifiers.includes('control') && event.modifiers.includes('alt');
}

/** Such a menu may have grabbed the seat. */
function hasOtherMenu({ windows }: Scene, { pid }: Window): boolean {
  return windows.some((other) => other.kind === 'popup' && other.pid !== pid);
}

/** Where the seat enters the window to press keys. A real pointer cannot leave the screen. */
function entryPoint({ displays }: Scene, { frame }: Window, event: DeviceEvent): Point {
  const parts = displays.flatMap((display) => intersect(display.frame, frame) ?? []);
  const part = parts.find((rect) => !('point' in event) || isRelease(event) || contains(rect, event.point));
  if (part) return { x: part.x + (part.width >> 1), y: part.y + (part.height >> 1) };
  throw new Failure(
    'out_of_view',
    'That part of the window is off the screen. Move the window, or use an element.',
  );
}

/** Input for a window that is not in front: events sent to it, or the spare seat where it ignores those. */
export class QuietInput {
  readonly #x: Connection;
  readonly #keyboard: Keyboard;
  readonly #scenes: SceneReader;
  readonly #env: NodeJS.ProcessEnv;
  readonly #pretences = new Map<number, Pretence>();
  #seat: Promise<SpareSeat> | undefined;

  constructor(x: Connection, keyboard: Keyboard, scenes: SceneReader, env: NodeJS.ProcessEnv) {
    this.#x = x;
    this.#keyboard = keyboard;
    this.#scenes = scenes;
    this.#env = env;
    x.events.subscribe((event) => event.name === 'DestroyNotify' && this.#pretences.delete(event.wid));
    scenes.changed.subscribe(() => {
      for (const pretence of this.#pretences.values())
        if (pretence.isLingering) pretence.end().catch(() => {});
    });
  }

  async traits(window: Window): Promise<Traits> {
    const { name, sent, real, textWrites, quietFocus, notchLength, geometryLagMs } = toolkitOf(window.pid);
    const posted = real.length > 0 && (await this.#mayHaveSeat()) ? [...sent, ...real] : sent;
    const postedShortcuts = posted.includes('keys');
    return {
      toolkit: name,
      posted,
      skyClick: false,
      textWrites,
      quietFocus,
      postedShortcuts,
      notchLength,
      geometryLagMs,
    };
  }

  async send(window: Window, events: InputEvent[]): Promise<void> {
    const pretence = this.#pretenceFor(window);
    // Releases go out even to a frozen app or a window that has closed, so that nothing stays held.
    if (events.every(isRelease)) await pretence.device.prepare().catch(ignoreRefusal);
    else await pingApp(this.#x, window).then(() => pretence.device.prepare());

    for (const event of events) {
      if (event.type === 'focus') {
        await (event.on ? pretence.begin() : pretence.end());
        continue;
      }
      if (event.type === 'button' && event.down) await pretence.pace(event);
      const seat = (await this.#mayOpenMenu(event)) ? await this.#standIn(window) : undefined;
      if (!seat) await (await this.#seat)?.standDown(window.pid);
      if ('point' in event) pretence.device.passFor(seat !== undefined);
      const isReal = toolkitOf(window.pid).real.includes(gestureOf(event));
      const sending = isReal ? this.#sendBySeat(window, event) : this.#play(window, event, pretence.device);
      // Qt answers a ping before it acts on the press that came first, and so opens its menu later.
      await sending.finally(() =>
        event.type === 'button'
          ? seat?.standDownLater(window.pid, pressAnimationMs)
          : seat?.standDown(window.pid),
      );
      if (event.type === 'button' && event.down) pretence.pressed(event);
    }
  }

  /** Runs an accessibility action such that a menu it opens does not grab the person's keyboard. */
  async invoke(window: Window, action: () => Promise<void>): Promise<void> {
    const seat = await this.#standIn(window);
    await action().finally(() => seat?.standDownLater(window.pid, pressAnimationMs));
  }

  async close(): Promise<void> {
    // A server that is gone has taken the seat with it.
    await this.#seat?.then((seat) => seat.close()).catch(() => {});
  }

  #pretenceFor(window: Window): Pretence {
    const pretence = this.#pretences.get(window.id) ?? new Pretence(this.#x, this.#scenes, window);
    this.#pretences.set(window.id, pretence);
    return pretence;
  }

  async #mayHaveSeat(): Promise<boolean> {
    return toleratesSeat.test((await windowManagerName(this.#x)) ?? '');
  }

  #openSeat(): Promise<SpareSeat> {
    return (this.#seat ??= SpareSeat.open(this.#env));
  }

  /** A lent key is on the person's keyboard only, so the app must go on looking at that one. */
  async #mayOpenMenu(event: DeviceEvent): Promise<boolean> {
    // A drag must come from the pointer that pressed.
    if (event.type !== 'key') return event.type === 'button' || gestureOf(event) === 'drag';
    return (await this.#keyboard.layout()).strokes.has(keysymOfKey(event.key));
  }

  async #standIn(window: Window): Promise<SpareSeat | undefined> {
    if (!toolkitOf(window.pid).grabs) return undefined;
    const scene = await this.#scenes.read();
    if (scene.activeWindow === hostOf(window) || hasOtherMenu(scene, window)) return undefined;
    if (!(await this.#mayHaveSeat())) return undefined;
    const seat = await this.#openSeat();
    await seat.standIn(window, await readKeymap(this.#x)).catch(ignoreRefusal);
    return seat;
  }

  async #play(window: Window, event: DeviceEvent, device: Device): Promise<void> {
    const caughtUp = async (): Promise<void> => {
      await device.flush?.();
      await pingApp(this.#x, window, { maybeSent: true });
    };
    // Waiting after each event also keeps toolkits from merging a drag's motions.
    await play(event, { device, keyboard: this.#keyboard, toolkit: toolkitOf(window.pid), caughtUp }).then(
      caughtUp,
    );
  }

  async #sendBySeat(window: Window, event: DeviceEvent): Promise<void> {
    const scene = await this.#scenes.read();
    if (!isRelease(event)) {
      if (isForServer(event) || !(await this.#mayHaveSeat()))
        throw new Failure(
          'background_unavailable',
          'This app takes that input only while it is in front. Use an element or a menu item.',
        );
      if (hasOtherMenu(scene, window))
        throw new Failure(
          'background_unavailable',
          "Another app's open menu would get this input. Close it, or wait until it has closed.",
        );
    }
    const host = scene.windows.find(({ id }) => id === hostOf(window)) ?? window;
    const target = 'point' in event ? window : host;
    const device = new SeatDevice(await this.#openSeat(), target, entryPoint(scene, target, event));
    await this.#play(window, event, device);
  }
}
