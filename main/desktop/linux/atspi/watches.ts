import type { Unsubscribe } from '../../../base/emitter.ts';
import type { Application } from './application.ts';

interface Watch {
  pid: number;
  onChange: () => void;
  feeds: Map<Application, Promise<Unsubscribe>>;
}

function join({ onChange, feeds }: Watch, apps: Application[]): Promise<unknown> {
  for (const app of apps) if (!feeds.has(app)) feeds.set(app, app.events.watch(onChange));
  return Promise.all(feeds.values());
}

/** Who listens to which process. It may come onto the bus only later: it was starting, or the bus was away. */
export class Watches {
  readonly #watches = new Set<Watch>();

  async add(pid: number, apps: Application[], onChange: () => void): Promise<Unsubscribe> {
    const watch: Watch = { pid, onChange, feeds: new Map() };
    const end = (): void => {
      this.#watches.delete(watch);
      for (const feed of watch.feeds.values()) feed.then((stop) => stop()).catch(() => {});
    };
    this.#watches.add(watch);
    await join(watch, apps).catch((error: unknown) => {
      end();
      throw error;
    });
    return end;
  }

  /** Has those who listen to the process hear these too. An app that sends no events can still be read. */
  async extend(pid: number, apps: Application[]): Promise<void> {
    const isBehind = (watch: Watch): boolean =>
      watch.pid === pid && apps.some((app) => !watch.feeds.has(app));
    await Promise.allSettled([...this.#watches].filter(isBehind).map((watch) => join(watch, apps)));
  }
}
