import { distance, type Point, relativeTo, sameSize, type Size, translate } from '../base/geometry.ts';
import type { Settings } from '../store/settings-schema.ts';
import type { Cursor, Placement } from './port.ts';
import type { CursorSurface, Flourish } from './surface.ts';
import { clampInto, entrance, pointOnArc, travelMs } from './travel.ts';

const frameMs = 16;
const settleMs = 120;
/** The longest that an action waits for a surface that is still starting. */
const wakeMs = 400;
/** A target this close to the tip is already under the cursor. */
const sameSpot = 2;

export interface CursorSettings {
  readonly current: Pick<Settings, 'cursorCoalesceMs' | 'cursorIdleSwayMs' | 'cursorDebugStats'>;
}

/** The spot in a window that the cursor is bound for, or rests on. */
interface Anchor {
  offset: Point;
  /** The window's size when the spot was chosen. */
  size: Size;
  window: Placement;
}

/** Decides where the cursor goes and when. It runs no timer outside an approach. */
export class Choreographer implements Cursor {
  readonly #surface: CursorSurface;
  readonly #settings: CursorSettings;
  #anchor?: Anchor;
  /** Unset while the cursor is hidden. */
  #tip?: Point;
  #faint = false;
  /** The approach under way. A newer one ends it, and its action goes ahead. */
  #approach?: AbortController;
  #lastArrival = -Infinity;
  #pulseEarned = false;
  #counts = { travels: 0, ticks: 0, writes: 0 };

  constructor(surface: CursorSurface, settings: CursorSettings) {
    this.#surface = surface;
    this.#settings = settings;
  }

  async approach(point: Point, window: Placement, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    this.#approach?.abort();
    const approach = (this.#approach = new AbortController());
    const anchor = (this.#anchor = { offset: relativeTo(point, window.frame), size: window.frame, window });
    this.#pulseEarned = false;

    await this.#goTo(anchor, AbortSignal.any([signal, approach.signal]));
    if (this.#approach !== approach) return;
    this.#approach = undefined;
    if (signal.aborted) return;
    this.#rest(anchor);
    this.#lastArrival = performance.now();
    const durationMs = this.#settings.current.cursorIdleSwayMs;
    if (durationMs > 0 && !this.#surface.prefersReducedMotion()) this.#play({ type: 'sway', durationMs });
  }

  pulse(): void {
    if (this.#pulseEarned) this.#play({ type: 'pulse' });
    this.#pulseEarned = false;
  }

  follow(window: Placement): void {
    if (!this.#anchor) return;
    this.#anchor.window = window;
    // A travel reads the anchor at every frame, so it bends towards the new spot by itself.
    if (!this.#approach && this.#tip) this.#rest(this.#anchor);
  }

  dismiss(): void {
    this.#approach?.abort();
    this.#approach = this.#anchor = undefined;
    this.#pulseEarned = false;
    this.#lastArrival = -Infinity;
    if (!this.#tip) return;
    this.#tip = undefined;
    this.#surface.hide();
    if (this.#settings.current.cursorDebugStats) console.error(`Cursor: ${JSON.stringify(this.#counts)}`);
    this.#counts = { travels: 0, ticks: 0, writes: 0 };
  }

  async #goTo(anchor: Anchor, signal: AbortSignal): Promise<void> {
    // The action goes ahead without a surface that cannot start.
    const awake = this.#surface.wake().catch(() => {});
    const alreadyThere = this.#tip && distance(this.#tip, spotOf(anchor)) <= sameSpot;
    const coalesced = performance.now() - this.#lastArrival < this.#settings.current.cursorCoalesceMs;
    if (alreadyThere || coalesced) return;
    await linger(wakeMs, signal, awake);

    if (signal.aborted) return;
    const travels = !this.#surface.prefersReducedMotion();
    if (travels) await this.#travel(anchor, signal);
    if (signal.aborted) return;
    this.#rest(anchor);
    await linger(settleMs, signal);
    if (!signal.aborted) this.#pulseEarned = travels;
  }

  async #travel(anchor: Anchor, signal: AbortSignal): Promise<void> {
    const from = this.#tip ?? entrance(spotOf(anchor), anchor.window.frame);
    const durationMs = travelMs(from, spotOf(anchor));
    const start = performance.now();
    this.#counts.travels++;
    this.#setFaint(anchor.window.covered);
    for (let elapsed = 0; elapsed < durationMs && !signal.aborted; elapsed = performance.now() - start) {
      this.#counts.ticks++;
      this.#place(pointOnArc(from, spotOf(anchor), elapsed / durationMs));
      await linger(frameMs, signal);
    }
  }

  #rest(anchor: Anchor): void {
    this.#setFaint(anchor.window.covered);
    this.#place(spotOf(anchor));
  }

  #place({ x, y }: Point): void {
    const tip = { x: Math.round(x), y: Math.round(y) };
    if (this.#tip && distance(this.#tip, tip) === 0) return;
    this.#tip = tip;
    this.#counts.writes++;
    this.#surface.place(tip);
  }

  #setFaint(faint: boolean): void {
    if (faint === this.#faint) return;
    this.#faint = faint;
    this.#counts.writes++;
    this.#surface.setFaint(faint);
  }

  #play(flourish: Flourish): void {
    this.#counts.writes++;
    this.#surface.play(flourish);
  }
}

/** A spot may lie outside its window, in a menu, but a resize brings it inside. */
function spotOf({ offset, size, window: { frame } }: Anchor): Point {
  const spot = translate(offset, frame);
  return sameSize(size, frame) ? spot : clampInto(frame, spot);
}

/** Ends after `ms`, on `signal`, or when `sooner` resolves. Unlike `pause`, it never rejects. */
function linger(ms: number, signal: AbortSignal, sooner?: Promise<void>): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal.addEventListener('abort', end);
    void sooner?.then(end);
  });
}
