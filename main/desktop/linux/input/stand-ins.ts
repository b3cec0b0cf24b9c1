import type { Window } from '../../scene.ts';
import type { SceneReader } from '../windows/scene-reader.ts';
import { type Connection, ignoreRefusal } from '../x11/connection.ts';
import { hostOf } from '../x11/ping.ts';
import { readNumbers } from '../x11/properties.ts';
import type { SpareSeat } from './spare-seat.ts';

/** Apps open a menu well after the press: Qt and GTK 4 animate the button first, and a busy app is late. */
const lingerMs = 2_000;

interface StandIn {
  seat: SpareSeat;
  /** X names an app by one of its windows, and the leader outlives the others. */
  leader: number;
  host: number;
  timer?: NodeJS.Timeout;
}

/** The apps that take the spare seat for "the" pointer and keyboard, so that their menus grab that one. */
export class StandIns {
  readonly #x: Connection;
  readonly #scenes: SceneReader;
  readonly #apps = new Map<number, StandIn>();

  constructor(x: Connection, scenes: SceneReader) {
    this.#x = x;
    this.#scenes = scenes;
    // A lost server is reported by the next call.
    scenes.changed.subscribe(() => void this.#review().catch(() => {}));
  }

  has(pid: number): boolean {
    return this.#apps.has(pid);
  }

  async begin(window: Window, seat: SpareSeat): Promise<void> {
    const host = hostOf(window);
    const earlier = this.#apps.get(window.pid);
    clearTimeout(earlier?.timer);
    if (earlier?.host === host) return;
    const [leader] = (await readNumbers(this.#x, host, 'WM_CLIENT_LEADER').catch(ignoreRefusal)) ?? [];
    this.#apps.set(window.pid, { seat, leader: leader || host, host });
    await seat.serve(leader || host);
  }

  /** Gives the app the person's devices back. A grab that it has taken meanwhile stays with the seat. */
  async end(pid: number): Promise<void> {
    const standIn = this.#apps.get(pid);
    clearTimeout(standIn?.timer);
    this.#apps.delete(pid);
    await standIn?.seat.dismiss(standIn.leader);
  }

  endSoon(pid: number): void {
    const standIn = this.#apps.get(pid);
    if (!standIn) return;
    clearTimeout(standIn.timer);
    standIn.timer = setTimeout(() => void this.end(pid).catch(() => {}), lingerMs).unref();
  }

  /** The person's own menus must grab their devices, and X gives a dead app's window ids to the next one. */
  async #review(): Promise<void> {
    if (this.#apps.size === 0) return;
    const { activeWindow, apps } = await this.#scenes.read();
    for (const [pid, { host }] of this.#apps)
      if (host === activeWindow || apps.every((app) => app.pid !== pid)) await this.end(pid);
  }
}
