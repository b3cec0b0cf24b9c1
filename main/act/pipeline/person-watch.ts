import { attached } from '../../base/attached.ts';
import type { Unsubscribe } from '../../base/emitter.ts';
import type { Host } from '../../session/call.ts';

const escapes = { count: 3, withinMs: 1_000 };
const lingerMs = 30_000;

/** Listens for the person's three Escapes, but only during a call and shortly after one. */
class PersonWatch {
  readonly #host: Host;
  #calls = 0;
  #presses: number[] = [];
  #unsubscribe: Unsubscribe | undefined;
  #timer: NodeJS.Timeout | undefined;
  #listening = Promise.resolve();

  constructor(host: Host) {
    this.#host = host;
  }

  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#calls++;
    clearTimeout(this.#timer);
    if (!this.#unsubscribe) this.#start();
    try {
      await this.#listening;
      return await work();
    } finally {
      if (--this.#calls === 0) this.#timer = setTimeout(() => this.#end(), lingerMs).unref();
    }
  }

  #start(): void {
    const { desktop } = this.#host.desk;
    this.#unsubscribe = desktop.events.subscribe(({ type }) => type === 'escape' && this.#pressed());
    // `diagnose` says why it cannot listen. The next call tries again.
    this.#listening = desktop.watchPerson(true).catch(() => this.#end());
  }

  #end(): void {
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    this.#host.desk.desktop.watchPerson(false).catch(() => undefined);
  }

  #pressed(): void {
    const now = performance.now();
    this.#presses = [...this.#presses.filter((time) => now - time <= escapes.withinMs), now];
    if (this.#presses.length >= escapes.count) this.#host.latch.stop();
  }
}

export const personWatchOf = attached((host: Host) => new PersonWatch(host));
