import { setTimeout as sleep } from 'node:timers/promises';
import { distance, type Point } from '../../../base/geometry.ts';
import type { InputEvent } from '../../input.ts';
import type { Window } from '../../scene.ts';
import type { SceneReader } from '../windows/scene-reader.ts';
import { type Connection, ignoreRefusal } from '../x11/connection.ts';
import { pingApp } from '../x11/ping.ts';
import { activeWindow } from '../x11/queries.ts';
import type { Keyboard } from './keyboard.ts';
import { play } from './player.ts';
import { PostedDevice } from './posted-device.ts';

/** When toolkits take two presses for a double click. Chromium needs their times to differ. */
const doubleClick = { atLeastMs: 4, withinMs: 510, withinPixels: 6 };

interface Visit {
  device: PostedDevice;
  /** The window that hears of the focus and answers pings: for a popup, its owner. */
  host: { id: number; pid: number };
  /** `lingering` is over for the caller, but the app would close its open menu if it were told. */
  focus: 'off' | 'on' | 'lingering';
  lastPress?: { point: Point; button: string; at: number };
}

function isRelease(event: InputEvent): boolean {
  return ('down' in event && !event.down) || (event.type === 'focus' && !event.on);
}

/** Input for a window that is not in front: it is told that it has the focus and the pointer. */
export class QuietInput {
  readonly #x: Connection;
  readonly #keyboard: Keyboard;
  readonly #scenes: SceneReader;
  readonly #visits = new Map<number, Visit>();

  constructor(x: Connection, keyboard: Keyboard, scenes: SceneReader) {
    this.#x = x;
    this.#keyboard = keyboard;
    this.#scenes = scenes;
    x.events.subscribe((event) => event.name === 'DestroyNotify' && this.#visits.delete(event.wid));
    scenes.changed.subscribe(() => {
      for (const visit of this.#visits.values())
        if (visit.focus === 'lingering') this.#unfocus(visit).catch(() => {});
    });
  }

  async send(window: Window, events: InputEvent[]): Promise<void> {
    const visit = this.#visitOf(window);
    const caughtUp = (): Promise<void> => pingApp(this.#x, visit.host, { maybeSent: true });
    // Releases go out even to a frozen app or a window that has closed, so that nothing stays held.
    if (events.every(isRelease)) await visit.device.prepare().catch(ignoreRefusal);
    else await pingApp(this.#x, visit.host).then(() => visit.device.prepare());

    for (const event of events) {
      if (event.type === 'focus') {
        await (event.on ? this.#focus(visit) : this.#leave(visit));
        continue;
      }
      if (event.type === 'button' && event.down) await this.#keepClicksApart(visit, event);
      await play(event, visit.device, this.#keyboard, caughtUp);
      // Toolkits merge motions that are waiting together, which would cut a drag's corners.
      if (event.type === 'move' && event.buttons.length > 0) await caughtUp();
    }
    if (events.some((event) => event.type !== 'focus')) await caughtUp();
  }

  #visitOf({ id, pid, kind, owner }: Window): Visit {
    const host = { id: kind === 'popup' ? (owner ?? id) : id, pid };
    const visit = this.#visits.get(id) ?? {
      device: new PostedDevice(this.#x, id, host.id),
      host,
      focus: 'off',
    };
    this.#visits.set(id, visit);
    return visit;
  }

  async #focus(visit: Visit): Promise<void> {
    if ((await activeWindow(this.#x)) === visit.host.id) return;
    visit.focus = 'on';
    visit.device.focus(true);
    await pingApp(this.#x, visit.host);
  }

  async #leave(visit: Visit): Promise<void> {
    if (visit.focus === 'on') visit.focus = 'lingering';
    await this.#unfocus(visit);
  }

  async #unfocus(visit: Visit): Promise<void> {
    const scene = await this.#scenes.read();
    if (scene.windows.some(({ kind, owner }) => kind === 'popup' && owner === visit.host.id)) return;
    if (visit.focus === 'on') return;
    visit.device.leave();
    if (visit.focus === 'lingering' && scene.activeWindow !== visit.host.id) visit.device.focus(false);
    visit.focus = 'off';
    await this.#x.sync();
  }

  /** Two single clicks on one spot must not turn into a double click because we are quick. */
  async #keepClicksApart(
    visit: Visit,
    { point, button, count }: Extract<InputEvent, { type: 'button' }>,
  ): Promise<void> {
    const last = visit.lastPress;
    if (last?.button === button && distance(last.point, point) <= doubleClick.withinPixels) {
      const gapMs = count === 1 ? doubleClick.withinMs : doubleClick.atLeastMs;
      await sleep(Math.max(0, last.at + gapMs - performance.now()));
    }
    visit.lastPress = { point, button, at: performance.now() };
  }
}
