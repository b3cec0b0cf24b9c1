import { Failure } from '../../../base/failure.ts';
import type { Point } from '../../../base/geometry.ts';
import { RecentMap } from '../../../base/recent-map.ts';
import { type Gesture, type InputEvent, isPress, isRelease, Traits } from '../../input.ts';
import type { Scene, Window } from '../../scene.ts';
import { toolkitOf } from '../toolkits.ts';
import type { SceneReader } from '../windows/scene-reader.ts';
import { type Connection, ignoreRefusal } from '../x11/connection.ts';
import { hostOf, pingApp } from '../x11/ping.ts';
import { windowManagerName } from '../x11/properties.ts';
import type { Keyboard } from './keyboard.ts';
import { type Device, type DeviceEvent, play } from './player.ts';
import { Pretence } from './pretence.ts';
import { partsOnScreen, requireReach } from './reach.ts';
import { SeatDevice } from './seat-device.ts';
import { SpareSeat } from './spare-seat.ts';
import { StandIns } from './stand-ins.ts';

/** The window managers that are known to take no notice of a second seat. */
const toleratesSeat = /^(Openbox|Xfwm4)$/;

/** The key that stands for "no key", so that no app acts on it. */
const noKey = { keycode: 8, shift: false };

const gestures = { move: 'move', button: 'click', wheel: 'wheel', key: 'keys', text: 'text' } as const;

function gestureOf(event: DeviceEvent): Gesture {
  return event.type === 'move' && event.buttons.length > 0 ? 'drag' : gestures[event.type];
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

/** Where the seat enters the window to press keys. */
function entryPoint({ displays }: Scene, window: Window, pressedAt?: Point): Point {
  const part = requireReach(partsOnScreen(displays, window), pressedAt);
  return { x: part.x + (part.width >> 1), y: part.y + (part.height >> 1) };
}

/** Input for a window that is not in front: events sent to it, or the spare seat where it ignores those. */
export class QuietInput {
  readonly #x: Connection;
  readonly #keyboard: Keyboard;
  readonly #scenes: SceneReader;
  readonly #env: NodeJS.ProcessEnv;
  readonly #pretences = new Map<number, Pretence>();
  readonly #standIns: StandIns;
  readonly #hasKeymap = new RecentMap<number, true>(100);
  #seat: Promise<SpareSeat> | undefined;

  constructor(x: Connection, keyboard: Keyboard, scenes: SceneReader, env: NodeJS.ProcessEnv) {
    this.#x = x;
    this.#keyboard = keyboard;
    this.#scenes = scenes;
    this.#env = env;
    this.#standIns = new StandIns(x, scenes);
    x.events.subscribe((event) => {
      if (event.name !== 'DestroyNotify') return;
      const pretence = this.#pretences.get(event.wid);
      this.#pretences.delete(event.wid);
      if (pretence) this.#standDownIfDone(pretence.pid);
    });
    scenes.changed.subscribe(() => {
      for (const pretence of this.#pretences.values())
        if (pretence.isLingering)
          void pretence
            .end()
            .catch(() => {})
            .finally(() => this.#standDownIfDone(pretence.pid));
    });
  }

  async traits(window: Window): Promise<Traits> {
    const { name, sent, real, ...facts } = toolkitOf(window.pid);
    const hasSeat = (facts.grabs || real.length > 0) && (await this.#mayHaveSeat());
    const posted = hasSeat ? [...sent, ...real] : sent;
    const menusGrab = facts.grabs && !hasSeat;
    const postedShortcuts = posted.includes('keys');
    return Traits.parse({ ...facts, toolkit: name, posted, postedShortcuts, menusGrab, skyClick: false });
  }

  async send(window: Window, events: InputEvent[], signal?: AbortSignal): Promise<void> {
    const pretence = this.#pretenceFor(window);
    const presses = events.filter(isPress);
    // A button waits longer than the modifiers that go down before it.
    const slowest = presses.find(({ type }) => type === 'button') ?? presses[0];
    try {
      // Waiting comes first, while a stop can still hold back the whole batch.
      if (slowest) await pretence.readyFor(slowest);
      // Releases go out even to a frozen app or a window that has closed, so that nothing stays held.
      if (events.every(isRelease)) await pretence.device.prepare().catch(ignoreRefusal);
      else {
        await pingApp(this.#x, window);
        await Promise.all([pretence.device.prepare(), this.#standIn(window)]);
      }
      signal?.throwIfAborted();
      await this.#sendAll(window, pretence, events);
    } finally {
      this.#standDownIfDone(window.pid);
    }
  }

  /** Runs an accessibility action such that a menu it opens does not grab the person's keyboard. */
  async invoke(window: Window, action: () => Promise<void>, signal?: AbortSignal): Promise<void> {
    try {
      await this.#pretences.get(window.id)?.letWheelEnd();
      await this.#standIn(window);
      signal?.throwIfAborted();
      await action();
    } finally {
      this.#standDownIfDone(window.pid);
    }
  }

  async close(): Promise<void> {
    // A server that is gone has taken the seat with it.
    await this.#seat?.then((seat) => seat.close()).catch(() => {});
    this.#x.atDeath('seat');
  }

  #pretenceFor(window: Window): Pretence {
    const blur = async (): Promise<void> => {
      if (toolkitOf(window.pid).real.includes('keys')) await (await this.#seat)?.blur(hostOf(window));
    };
    const pretence = this.#pretences.get(window.id) ?? new Pretence(this.#x, this.#scenes, window, blur);
    this.#pretences.set(window.id, pretence);
    return pretence;
  }

  async #mayHaveSeat(): Promise<boolean> {
    return toleratesSeat.test((await windowManagerName(this.#x)) ?? '');
  }

  #openSeat(): Promise<SpareSeat> {
    return (this.#seat ??= SpareSeat.open(this.#env).then(async (seat) => {
      // GTK drops a release that it reads once the seat that pressed has gone.
      this.#x.atDeath('seat', await seat.removal(this.#x), { isLate: true });
      return seat;
    }));
  }

  async #sendAll(window: Window, pretence: Pretence, events: InputEvent[]): Promise<void> {
    for (const [position, event] of events.entries()) {
      try {
        await this.#sendOne(window, pretence, event, true);
      } catch (error) {
        if (position === 0 && error instanceof Failure && !error.maybeSent) throw error;
        // The caller counts on the releases, and an app that froze halfway reads them when it wakes.
        for (const release of events.slice(position + 1).filter(isRelease))
          await this.#sendOne(window, pretence, release, false).catch(() => {});
        throw error instanceof Failure ? new Failure(error.code, error.message, { maybeSent: true }) : error;
      }
    }
  }

  async #sendOne(window: Window, pretence: Pretence, event: InputEvent, waits: boolean): Promise<void> {
    if (event.type === 'focus') return event.on ? pretence.begin() : pretence.end();
    if (isPress(event)) await pretence.readyFor(event);
    const isReal = toolkitOf(window.pid).real.includes(gestureOf(event));
    await (isReal
      ? this.#sendBySeat(window, event, waits)
      : this.#play(window, event, pretence.device, waits));
    if (event.type === 'button' && event.down) pretence.pressed(event);
    if (event.type === 'wheel') pretence.wheeled();
  }

  /**
   * Any input can open a menu, typed text too. And GTK 3 follows one pointer in a window at a time, so
   * the same seat must enter, press and leave. The seat therefore stands in for as long as a pretence lasts.
   */
  async #standIn(window: Window): Promise<void> {
    if (!toolkitOf(window.pid).grabs) return;
    const scene = await this.#scenes.read();
    if (scene.activeWindow === hostOf(window) || !(await this.#mayHaveSeat())) return;
    if (!this.#standIns.has(window.pid)) {
      // That menu may hold the seat, and this app's would then not open.
      if (hasOtherMenu(scene, window)) return;
      await this.#loadKeymap(window, scene);
    }
    await this.#standIns.begin(window, await this.#openSeat());
  }

  /** GTK reads the keymap at its first key, and sticks with that keyboard for life. It must be the person's. */
  async #loadKeymap(window: Window, scene: Scene): Promise<void> {
    if (this.#hasKeymap.has(window.pid)) return;
    if (toolkitOf(window.pid).real.includes('keys')) {
      if (!partsOnScreen(scene.displays, window).length) return;
      const device = new SeatDevice(await this.#openSeat(), window, entryPoint(scene, window));
      for (const down of [true, false]) await device.key(noKey, down, 0);
      await device.flush();
    } else await this.#pretenceFor(window).device.key(noKey, false, 0);
    await pingApp(this.#x, window);
    this.#hasKeymap.set(window.pid, true);
  }

  #standDownIfDone(pid: number): void {
    const pretences = [...this.#pretences.values()].filter((pretence) => pretence.pid === pid);
    if (pretences.every(({ isOver }) => isOver)) this.#standIns.endSoon(pid);
  }

  async #play(window: Window, event: DeviceEvent, device: Device, waits: boolean): Promise<void> {
    const caughtUp = async (): Promise<void> => {
      await device.flush?.();
      await (waits ? pingApp(this.#x, window, { maybeSent: true }) : this.#x.sync());
    };
    // Waiting after each event also keeps toolkits from merging a drag's motions.
    await play(event, { device, keyboard: this.#keyboard, pid: window.pid, caughtUp }).then(caughtUp);
  }

  async #sendBySeat(window: Window, event: DeviceEvent, waits: boolean): Promise<void> {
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
    const pressedAt = 'point' in event && !isRelease(event) ? event.point : undefined;
    const device = new SeatDevice(await this.#openSeat(), target, entryPoint(scene, target, pressedAt));
    await this.#play(window, event, device, waits);
  }
}
