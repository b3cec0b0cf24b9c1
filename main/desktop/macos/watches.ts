import { Emitter, type Unsubscribe } from '../../base/emitter.ts';
import type { DesktopEvent } from '../port.ts';
import type { Helper } from './helper.ts';
import type { HelperEvent } from './protocol.ts';

/** These stay on once an app has been watched, so that the cursor can follow its window between calls. */
// prettier-ignore
const windowNotifications = [
  'AXWindowCreated', 'AXWindowMoved', 'AXWindowResized', 'AXWindowMiniaturized', 'AXWindowDeminiaturized',
  'AXSheetCreated', 'AXFocusedWindowChanged', 'AXMenuOpened', 'AXMenuClosed',
];
// prettier-ignore
const treeNotifications = [
  'AXValueChanged', 'AXTitleChanged', 'AXCreated', 'AXUIElementDestroyed', 'AXFocusedUIElementChanged',
  'AXSelectedTextChanged', 'AXSelectedChildrenChanged', 'AXSelectedRowsChanged', 'AXRowCountChanged',
  'AXRowExpanded', 'AXRowCollapsed', 'AXExpandedChanged', 'AXLayoutChanged', 'AXLoadComplete',
  'AXLiveRegionChanged', 'AXElementBusyChanged',
];
/** Each notification takes a round trip to switch, so they stay on through a run of actions. */
const lingerMs = 5_000;

interface Watched {
  watchers: number;
  ready: Promise<unknown>;
  expiry?: NodeJS.Timeout;
}

/** Everything that the desktop reports unasked. */
export class Watches {
  readonly events = new Emitter<DesktopEvent>();
  readonly #helper: Helper;
  readonly #apps = new Map<number, Watched>();
  readonly #stopping = new Map<number, Promise<unknown>>();
  #watchingPerson = false;

  constructor(helper: Helper) {
    this.#helper = helper;
    helper.events.subscribe((event) => this.#pass(event));
    helper.restarted.subscribe(() => {
      for (const [pid, app] of this.#apps) app.ready = this.#observe(pid).catch(() => {});
      if (this.#watchingPerson) this.watchPerson(true).catch(() => {});
    });
  }

  async watch(pid: number): Promise<Unsubscribe> {
    // Without the grant there is no tree to change, and pixels can still be watched by capturing them.
    if (!(await this.#helper.status()).accessibility) return () => {};
    const app = this.#apps.get(pid) ?? { watchers: 0, ready: this.#observe(pid) };
    this.#apps.set(pid, app);
    clearTimeout(app.expiry);
    app.watchers++;
    await app.ready.catch((error) => {
      this.#apps.delete(pid);
      throw error;
    });
    let active = true;
    return () => {
      if (active && --app.watchers === 0) app.expiry = setTimeout(() => this.#stop(pid), lingerMs).unref();
      active = false;
    };
  }

  /** A Mac that refuses the tap still works, without the three Escapes. The checks say so. */
  async watchPerson(on: boolean): Promise<void> {
    this.#watchingPerson = on;
    await this.#helper.call('watchPerson', { on }).catch(() => {});
  }

  async canWatchPerson(): Promise<boolean> {
    const works = await this.#helper.call('watchPerson', { on: true }).then(Boolean, () => false);
    await this.watchPerson(this.#watchingPerson);
    return works;
  }

  async #observe(pid: number): Promise<void> {
    await this.#stopping.get(pid);
    await this.#helper.call('observe', {
      pid,
      add: [...windowNotifications, ...treeNotifications],
      remove: [],
    });
  }

  #stop(pid: number): void {
    this.#apps.delete(pid);
    const stopping = this.#helper
      .call('observe', { pid, add: [], remove: treeNotifications })
      .catch(() => {});
    this.#stopping.set(
      pid,
      stopping.finally(() => this.#stopping.delete(pid)),
    );
  }

  #pass(event: HelperEvent): void {
    if (event.event === 'pointer') return this.events.emit({ type: 'pointer', point: event.point });
    if (event.event === 'switch') return this.events.emit({ type: 'switch', point: event.point });
    if (event.event !== 'notification') return this.events.emit({ type: event.event });
    if (windowNotifications.includes(event.name)) this.events.emit({ type: 'scene' });
    if (this.#apps.get(event.pid)?.watchers) this.events.emit({ type: 'tree', pid: event.pid });
  }
}
