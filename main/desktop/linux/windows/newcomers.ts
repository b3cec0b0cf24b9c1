import { stemsFrom } from '../../processes.ts';
import type { Connection } from '../x11/connection.ts';
import { readNumbers } from '../x11/properties.ts';
import { activeWindow, processOf } from '../x11/queries.ts';
import { lowerBeneath } from './arrange.ts';

const cardinal = 6;

/**
 * Keeps the windows that open because of us away from the person. Between an app creating a window and
 * showing it, the window gets a user time of 0, which tells the window manager not to focus it.
 */
export class Newcomers {
  readonly #x: Connection;
  /** Until when each process's new windows count as our doing. */
  readonly #expected = new Map<number, number>();
  readonly #marked = new Set<number>();

  constructor(x: Connection, clientList: number) {
    this.#x = x;
    // This is a courtesy that races with the app, so a window that is already gone is no fault.
    x.events.subscribe((event) => {
      if (event.name === 'CreateNotify' && !event.overrideRedirect) this.#mark(event.wid).catch(() => {});
      if (event.name === 'DestroyNotify') this.#marked.delete(event.wid);
      if (event.name === 'PropertyNotify' && event.atom === clientList) this.#lowerShown().catch(() => {});
    });
  }

  expect(pid: number, durationMs: number): void {
    this.#expected.set(pid, Math.max(performance.now() + durationMs, this.#expected.get(pid) ?? 0));
  }

  #founders(): number[] {
    for (const [pid, deadline] of this.#expected)
      if (deadline < performance.now()) this.#expected.delete(pid);
    return [...this.#expected.keys()];
  }

  async #isOurDoing(window: number, person: number | undefined): Promise<boolean> {
    if (!person) return false;
    const [pid, personPid] = await Promise.all([processOf(this.#x, window), processOf(this.#x, person)]);
    return pid !== personPid && this.#founders().some((founder) => stemsFrom(pid, founder));
  }

  async #mark(window: number): Promise<void> {
    const x = this.#x;
    if (this.#founders().length === 0 || !(await this.#isOurDoing(window, await activeWindow(x)))) return;
    this.#marked.add(window);
    x.client.ChangeProperty(0, window, await x.atom('_NET_WM_USER_TIME'), cardinal, 32, [0]);
  }

  async #lowerShown(): Promise<void> {
    const x = this.#x;
    if (this.#marked.size === 0) return;
    const [managed, person] = await Promise.all([
      readNumbers(x, x.root, '_NET_CLIENT_LIST'),
      activeWindow(x),
    ]);
    for (const window of managed.filter((id) => this.#marked.delete(id))) {
      // When the person opens this window again, it should get the focus as usual.
      x.client.DeleteProperty(window, await x.atom('_NET_WM_USER_TIME'));
      if (person && person !== window) await lowerBeneath(x, window, person);
    }
  }
}
