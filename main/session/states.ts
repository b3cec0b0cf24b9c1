import { Failure } from '../base/failure.ts';
import { RecentMap } from '../base/recent-map.ts';
import type { App, Window } from '../desktop/scene.ts';
import type { Tree } from '../desktop/tree.ts';
import { keyOn, type Desk } from './desk.ts';

/** A window, with its dialogs and popups, as one read found it. */
export interface Snapshot {
  desk: Desk;
  app: App;
  window: Window;
  /** Front to back, so the window itself comes last. */
  parts: (Tree & { window: Window })[];
  /** Its one part is the tree below an element, not a whole window. */
  partial?: boolean;
}

export interface StoredState {
  id: string;
  snapshot: Snapshot;
  /** The search that it was read for, which paging repeats. */
  query?: string;
  /** The image that was taken with it, where an action spends both. */
  frameId?: string;
  takenAt: number;
  spent: boolean;
}

export const lifetimeMs = 10 * 60_000;

/** One client's recent reads. */
export class States {
  readonly #byId = new RecentMap<string, StoredState>(8);
  readonly #newest = new RecentMap<string, string>(64);
  next: number;

  constructor(first: number) {
    this.next = first;
  }

  add(snapshot: Snapshot, query?: string): StoredState {
    const state = { id: `s${this.next++}`, snapshot, query, takenAt: Date.now(), spent: false };
    this.#byId.set(state.id, state);
    this.#newest.set(keyOn(snapshot.desk, snapshot.window.id), state.id);
    return state;
  }

  /** Any kept state can be searched and paged. */
  get(id: string): StoredState {
    const state = this.#byId.get(id);
    if (!state) throw stale(id, 'is unknown or no longer kept');
    if (Date.now() - state.takenAt > lifetimeMs) throw stale(id, 'has expired');
    this.#byId.set(id, state);
    return state;
  }

  /** Only the newest, unspent state of a window can be acted on. */
  actionable(id: string): StoredState {
    const state = this.get(id);
    const { desk, window } = state.snapshot;
    if (state.spent) throw stale(id, 'was spent by an action');
    if (this.#newest.get(keyOn(desk, window.id)) !== id) throw stale(id, 'was superseded by a newer one');
    return state;
  }

  spend(desk: Desk, windowId: number): void {
    const state = this.#byId.get(this.#newest.get(keyOn(desk, windowId)) ?? '');
    if (state) state.spent = true;
  }
}

function stale(id: string, why: string): Failure {
  return new Failure('stale_state', `State ${id} ${why}. Call get_app_state for a new one.`);
}
