import type { ShellCounter } from '../store/shell-counter.ts';
import type { Client, Engine, Profile } from '../tools/engine-port.ts';
import { resumeKey } from './wire.ts';

/** The one client behind successive `offhand call` commands, which is how they share their indices. */
export class Shell {
  readonly #engine: Engine;
  readonly #profile: Profile;
  readonly #counter: ShellCounter;
  #shared: Client | undefined;
  #commands = 0;

  constructor(engine: Engine, profile: Profile, counter: ShellCounter) {
    this.#engine = engine;
    this.#profile = profile;
    this.#counter = counter;
  }

  /** One command's view of the shared client. After a `stop` it has a latched client of its own. */
  join(): Client {
    let own: Client | undefined;
    this.#commands++;
    return {
      call: async (request) => {
        if (request.name === 'stop') own ??= this.#connect();
        const client = own ?? (this.#shared ??= this.#connect());
        const result = await client.call(request);
        const { next, stopped } = result._meta[resumeKey];
        this.#counter.advanceTo(next);
        // A stop within a batch has latched the shared client, so the next command needs another.
        if (stopped && client === this.#shared) [own, this.#shared] = [client, undefined];
        return result;
      },
      endTurn: () => this.#shared?.endTurn(),
      close: async () => {
        if (--this.#commands === 0) this.#shared?.endTurn();
        await own?.close();
      },
    };
  }

  async close(): Promise<void> {
    await this.#shared?.close();
  }

  #connect(): Client {
    const resume = { next: this.#counter.next, stopped: false };
    const isConnected = (): boolean => this.#commands > 0;
    return this.#engine.connect({ profile: this.#profile, name: 'offhand call', resume, isConnected });
  }
}
