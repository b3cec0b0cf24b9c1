import { Emitter, type Unsubscribe } from '../../../base/emitter.ts';
import { accessible, application, registry, rootPath } from './calls.ts';
import { Connection, type Route } from './dbus/connection.ts';
import type { Incoming } from './dbus/wire.ts';
import type { Family } from './vocabulary.ts';

/** The events that can change a tree. Bounds and caret moves are left out: they come in floods. */
const events = [
  'object:state-changed',
  'object:children-changed',
  'object:property-change',
  'object:text-changed',
  'object:text-selection-changed',
  'object:selection-changed',
  'object:active-descendant-changed',
  'object:visible-data-changed',
  'object:row-inserted',
  'object:row-deleted',
  'object:row-reordered',
  'object:model-changed',
  'document:load-complete',
  'window:create',
  'window:destroy',
];

/** Actions come in runs, and registering makes every app on the bus do some work. */
const lingerMs = 20_000;
const rememberedAnnouncements = 16;

/** One app's events. The registry forgets what a connection asked for once it closes. */
export class EventFeed {
  /** The elements that were last shown or focused, newest first. */
  announced: string[] = [];
  readonly #route: Route;
  /** Chromium crashes if its last listener leaves while it handles a key, be it ours or the person's. */
  readonly #isLasting: boolean;
  readonly #changed = new Emitter();
  #feed?: { connection: Connection; ready: Promise<void> };
  #watchers = 0;
  #linger?: NodeJS.Timeout;

  constructor(route: Route, family: Family) {
    this.#isLasting = family === 'chromium';
    this.#route = route;
  }

  async watch(onChange: () => void): Promise<Unsubscribe> {
    clearTimeout(this.#linger);
    if (!this.#feed?.connection.isOpen) {
      const connection = new Connection(this.#route);
      this.#feed = { connection, ready: this.#register(connection) };
    }
    await this.#feed.ready;
    clearTimeout(this.#linger);
    this.#watchers++;
    let unsubscribe: Unsubscribe | undefined = this.#changed.subscribe(() => onChange());
    return () => {
      if (!unsubscribe) return;
      unsubscribe();
      unsubscribe = undefined;
      if (--this.#watchers === 0 && !this.#isLasting)
        this.#linger = setTimeout(() => this.close(), lingerMs).unref();
    };
  }

  close(): void {
    clearTimeout(this.#linger);
    this.#feed?.connection.close();
  }

  #hear(signal: Incoming): void {
    const { path } = signal;
    const detail = signal.value();
    if (path && (detail === 'showing' || detail === 'focused'))
      this.announced = [...new Set([path, ...this.announced])].slice(0, rememberedAnnouncements);
    this.#changed.emit();
  }

  async #register(connection: Connection): Promise<void> {
    const { peer } = this.#route;
    const register = (event: string): Promise<unknown> =>
      connection.askOther(registry, '/org/a11y/atspi/registry', application.registerEvent(event, peer));
    const listen = (group: string): Promise<void> =>
      connection.listen(`sender='${peer}',interface='org.a11y.atspi.Event.${group}'`);
    connection.signals.subscribe((signal) => this.#hear(signal));
    try {
      await Promise.all([...['Object', 'Window', 'Document'].map(listen), ...events.map(register)]);
      // The bus keeps the order, so an app that answers this has heard from the registry.
      await connection.ask(rootPath, accessible.kind);
    } catch (error) {
      connection.close();
      throw error;
    }
  }
}
