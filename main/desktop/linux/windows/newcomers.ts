import type { XEvent } from 'x11';
import { stemsFrom } from '../../processes.ts';
import type { Connection } from '../x11/connection.ts';
import { propertyState, readNumbers, takeNumbers } from '../x11/properties.ts';
import { activeWindow, processOf } from '../x11/queries.ts';
import { lowerBeneath } from './arrange.ts';
import { windowEvents } from './scene-reader.ts';

const types = { cardinal: 6, window: 33 };

type Atoms = Record<'clientList' | 'active' | 'userTime' | 'timeWindow', number>;

interface Mark {
  pid: number;
  /** Where the app keeps its own user time, which the window manager would read instead of ours. */
  timeWindow?: number;
}

/**
 * Keeps the windows that open because of us away from the person. Between an app creating a window and
 * showing it, the window gets a user time of 0, which tells the window manager not to focus it. Only the
 * window manager can hold a window back, so this is a race, and all that marking needs is looked up beforehand.
 */
export class Newcomers {
  readonly #x: Connection;
  readonly #atoms: Atoms;
  /** Until when each process's new windows count as our doing. */
  readonly #expected = new Map<number, number>();
  readonly #marked = new Map<number, Mark>();
  /** Each client's process, for as long as the window that told it exists: X reuses a client's ids. */
  readonly #clients = new Map<number, { window: number; pid: Promise<number> }>();
  #personPid: Promise<number | undefined> | undefined;

  static async open(x: Connection): Promise<Newcomers> {
    return new Newcomers(x, {
      clientList: await x.atom('_NET_CLIENT_LIST'),
      active: await x.atom('_NET_ACTIVE_WINDOW'),
      userTime: await x.atom('_NET_WM_USER_TIME'),
      timeWindow: await x.atom('_NET_WM_USER_TIME_WINDOW'),
    });
  }

  private constructor(x: Connection, atoms: Atoms) {
    this.#x = x;
    this.#atoms = atoms;
    // A window that is already gone is no fault.
    x.events.subscribe((event) => void this.#handle(event).catch(() => {}));
  }

  expect(pid: number, durationMs: number): void {
    this.#expected.set(pid, Math.max(performance.now() + durationMs, this.#expected.get(pid) ?? 0));
    void this.#person();
  }

  async #handle(event: XEvent): Promise<void> {
    if (event.name === 'CreateNotify' && this.#founders().length > 0) {
      // Toolkits begin with a hidden window, which tells us their process in good time.
      const pid = await this.#processOf(event.wid);
      if (!event.overrideRedirect && (await this.#isOurDoing(pid))) await this.#mark(event.wid, pid);
    } else if (event.name === 'DestroyNotify') {
      this.#marked.delete(event.wid);
      const client = this.#clientOf(event.wid);
      if (this.#clients.get(client)?.window === event.wid) this.#clients.delete(client);
    } else if (event.name === 'PropertyNotify' && event.state === propertyState.written) {
      if (event.atom === this.#atoms.userTime) await this.#keepUserTime(event.wid);
      if (event.atom === this.#atoms.timeWindow) await this.#hideTimeWindow(event.wid);
      if (event.atom === this.#atoms.clientList) await this.#lowerShown();
      if (event.atom === this.#atoms.active) await this.#followPerson();
    }
  }

  #founders(): number[] {
    for (const [pid, deadline] of this.#expected)
      if (deadline < performance.now()) this.#expected.delete(pid);
    return [...this.#expected.keys()];
  }

  #clientOf(window: number): number {
    return window & ~this.#x.display.resource_mask;
  }

  #processOf(window: number): Promise<number> {
    const client = this.#clients.get(this.#clientOf(window)) ?? { window, pid: processOf(this.#x, window) };
    this.#clients.set(this.#clientOf(window), client);
    return client.pid;
  }

  #person(): Promise<number | undefined> {
    return (this.#personPid ??= activeWindow(this.#x)
      .then((window) => window && processOf(this.#x, window))
      .catch(() => undefined));
  }

  async #isOurDoing(pid: number): Promise<boolean> {
    const person = await this.#person();
    if (person === undefined || person === pid) return false;
    return this.#founders().some((founder) => stemsFrom(pid, founder));
  }

  async #mark(window: number, pid: number): Promise<void> {
    this.#marked.set(window, { pid });
    this.#x.client.ChangeWindowAttributes(window, { eventMask: windowEvents });
    this.#zeroUserTime(window);
    await this.#hideTimeWindow(window);
  }

  #zeroUserTime(window: number): void {
    this.#x.client.ChangeProperty(0, window, this.#atoms.userTime, types.cardinal, 32, [0]);
  }

  /** An app that has had input writes a time of its own, which may come after ours. */
  async #keepUserTime(window: number): Promise<void> {
    if (!this.#marked.has(window)) return;
    const [time] = await readNumbers(this.#x, window, '_NET_WM_USER_TIME');
    if (time && this.#marked.has(window)) this.#zeroUserTime(window);
  }

  async #hideTimeWindow(window: number): Promise<void> {
    const mark = this.#marked.get(window);
    if (!mark) return;
    const [timeWindow] = await takeNumbers(this.#x, window, this.#atoms.timeWindow);
    mark.timeWindow = timeWindow ?? mark.timeWindow;
    if (!this.#marked.has(window)) this.#unmark(window, mark);
  }

  /** When the person opens this window, it should get the focus as usual. */
  #unmark(window: number, { timeWindow }: Mark): void {
    const { client } = this.#x;
    this.#marked.delete(window);
    client.DeleteProperty(window, this.#atoms.userTime);
    if (timeWindow) client.ChangeProperty(0, window, this.#atoms.timeWindow, types.window, 32, [timeWindow]);
  }

  /** An app may make a window long before it shows it. Once the person is in that app, it is theirs to open. */
  async #followPerson(): Promise<void> {
    this.#personPid = undefined;
    if (this.#marked.size + this.#founders().length === 0) return;
    const person = await this.#person();
    for (const [window, mark] of this.#marked) if (mark.pid === person) this.#unmark(window, mark);
  }

  async #lowerShown(): Promise<void> {
    const x = this.#x;
    if (this.#marked.size === 0) return;
    const [managed, person] = await Promise.all([
      readNumbers(x, x.root, '_NET_CLIENT_LIST'),
      activeWindow(x),
    ]);
    for (const window of managed) {
      const mark = this.#marked.get(window);
      if (!mark) continue;
      this.#unmark(window, mark);
      if (person && person !== window) await lowerBeneath(x, window, person);
    }
  }
}
