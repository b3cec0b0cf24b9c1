import { Failure } from '../base/failure.ts';
import type { Rect, Size } from '../base/geometry.ts';
import { RecentMap } from '../base/recent-map.ts';
import type { Window } from '../desktop/scene.ts';
import { keyOn, type Desk } from './desk.ts';
import { lifetimeMs } from './states.ts';

/** How an image's pixels lay on the desktop when it was taken. */
export interface Framing {
  desk: Desk;
  /** The window that it is an image of. A display's image has none. */
  windowId?: number;
  area: Rect;
  size: Size;
  /** The windows that it shows, front to back, where they were then. */
  windows: Window[];
  /** It shows a region, and not the whole window or display. */
  partial?: boolean;
  /** The viewport that it was seen through. */
  viewport?: string;
}

export interface Frame extends Framing {
  id: string;
  sha256: string;
  takenAt: number;
  spent: boolean;
}

/** One client's recent images, without their pixels. */
export class Frames {
  readonly #byId = new RecentMap<string, Frame>(16);
  readonly #latestOfWindow = new RecentMap<string, Frame>(256);
  readonly #latestWhole = new RecentMap<string, Frame>(256);
  latest: Frame | undefined;
  next: number;

  constructor(first: number) {
    this.next = first;
  }

  add(framing: Framing, sha256: string): Frame {
    const frame = { ...framing, id: `f${this.next++}`, sha256, takenAt: Date.now(), spent: false };
    this.#byId.set(frame.id, frame);
    if (frame.windowId !== undefined) this.#latestOfWindow.set(keyOn(frame.desk, frame.windowId), frame);
    if (!frame.partial) this.#latestWhole.set(keyOn(frame.desk, frame.windowId ?? 'displays'), frame);
    this.latest = frame;
    return frame;
  }

  get(id: string): Frame {
    const frame = this.#byId.get(id);
    if (!frame) throw staleFrame(`Frame ${id} is unknown or no longer kept.`);
    if (frame.spent) throw staleFrame(`Frame ${id} was spent by an action.`);
    return unexpired(frame);
  }

  kept(id = ''): Frame | undefined {
    return this.#byId.get(id);
  }

  /** Only the ZCode tools give a frame to a single action. */
  spend(id?: string): void {
    const frame = this.kept(id);
    if (frame) frame.spent = true;
  }

  /** Of the window, or without one of the displays. */
  latestWhole(desk: Desk, windowId?: number): Frame | undefined {
    const frame = this.#latestWhole.get(keyOn(desk, windowId ?? 'displays'));
    return frame && unexpired(frame);
  }

  /** The named frame or the window's latest, however old. */
  find(desk: Desk, windowId: number, id?: string): Frame | undefined {
    return id === undefined ? this.#latestOfWindow.get(keyOn(desk, windowId)) : this.#byId.get(id);
  }

  latestOf(desk: Desk, windowId: number): Frame | undefined {
    const frame = this.#latestOfWindow.get(keyOn(desk, windowId));
    return frame && unexpired(frame);
  }
}

export function staleFrame(why: string): Failure {
  return new Failure('stale_frame', `${why} Take a new screenshot and use its coordinates.`);
}

function unexpired(frame: Frame): Frame {
  if (Date.now() - frame.takenAt > lifetimeMs) throw staleFrame(`Frame ${frame.id} has expired.`);
  return frame;
}
