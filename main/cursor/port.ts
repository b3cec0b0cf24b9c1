import type { Point, Rect } from '../base/geometry.ts';

/** Where the window that the cursor rests on is now. */
export interface Placement {
  frame: Rect;
  /** Another window lies over the cursor's spot. */
  covered: boolean;
}

/** The software cursor, as the action pipeline sees it. */
export interface Cursor {
  /**
   * Travels to a desktop point and settles there; the action follows. It never rejects, resolves at
   * once on `signal`, and never waits long for a surface that does not answer.
   */
  approach(point: Point, window: Placement, signal: AbortSignal): Promise<void>;
  /** A click was sent at the last point. */
  pulse(): void;
  /** The window of the last approach moved, was resized, or was covered or uncovered. */
  follow(window: Placement): void;
  /** The turn ended, its client left, or the person stopped it. */
  dismiss(): void;
}
