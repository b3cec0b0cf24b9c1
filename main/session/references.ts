import { Failure } from '../base/failure.ts';
import type { Rect } from '../base/geometry.ts';
import { RecentMap } from '../base/recent-map.ts';
import { keyOn, type Desk } from './desk.ts';

/** An element as the client last saw it. */
export interface Reference {
  desk: Desk;
  windowId: number;
  handle: string;
  role: string;
  name: string;
  /** Where it is, if only pixels show it: its box and the area searched, from the top left of the window's frame. */
  sight?: { box: Rect; area: Rect; frame: Rect };
}

const remembered = 30_000;

/** One client's element indices. An index belongs to one element and is never given to another. */
export class References {
  readonly #byIndex = new RecentMap<number, Reference>(remembered);
  readonly #byElement = new RecentMap<string, number>(remembered);
  next: number;

  constructor(first: number) {
    this.next = first;
  }

  /** Call only for what the client is about to be shown: it accepts the element's present role and name. */
  show(reference: Reference): number {
    const key = keyOn(reference.desk, reference.handle);
    const index = this.#byElement.get(key) ?? this.next++;
    this.#byElement.set(key, index);
    this.#byIndex.set(index, reference);
    return index;
  }

  indexOf(desk: Desk, handle: string): number | undefined {
    return this.#byElement.get(keyOn(desk, handle));
  }

  get(index: number): Reference {
    const reference = this.#byIndex.get(index);
    if (reference) return reference;
    throw new Failure(
      'stale_element',
      `[${index}] is not an index that this connection holds. Read the window with get_app_state and use an index from it.`,
    );
  }
}
