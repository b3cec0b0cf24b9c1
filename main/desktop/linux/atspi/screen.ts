import { setTimeout as sleep } from 'node:timers/promises';
import type { Unsubscribe } from '../../../base/emitter.ts';
import type { Window } from '../../scene.ts';

/** What only the X server knows or can do. */
export interface Screen {
  listWindows: () => Promise<Window[]>;
  /** Where the display says that its accessibility bus is. Empty if it does not say. */
  busAddress: () => Promise<string>;
  /** Has the window count as uncovered until released. Resolves once it has repainted. */
  expose: (window: Window) => Promise<Unsubscribe>;
}

/** The longest that Chromium holds back a page's changes. It sends no sign when there are none. */
const catchUpMs = 350;
const keepMs = 5 * 60_000;

/** Chromium neither builds nor updates the tree of a page that is fully covered. */
export class Exposures {
  readonly #screen: Screen;
  readonly #kept = new Map<string, { ready: Promise<Unsubscribe>; expiry: NodeJS.Timeout }>();

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  /** Resolves once the window's tree is current, and keeps it so for the calls that follow. */
  async keep(window: Window): Promise<void> {
    // The next app to start is given the window numbers of one that has quit.
    const id = `${window.pid} ${window.id}`;
    const kept = this.#kept.get(id) ?? {
      ready: this.#screen.expose(window).then((release) => sleep(catchUpMs, release)),
      expiry: setTimeout(() => this.#drop(id), keepMs).unref(),
    };
    this.#kept.set(id, kept);
    kept.expiry.refresh();
    await kept.ready.catch(() => this.#drop(id));
  }

  close(): void {
    for (const id of this.#kept.keys()) this.#drop(id);
  }

  #drop(id: string): void {
    const kept = this.#kept.get(id);
    this.#kept.delete(id);
    clearTimeout(kept?.expiry);
    kept?.ready.then(
      (release) => release(),
      () => {},
    );
  }
}
