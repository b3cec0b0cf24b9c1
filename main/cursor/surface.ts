import type { Point } from '../base/geometry.ts';

/** A short animation that the surface plays once, by itself, and then stops drawing. */
export type Flourish = { type: 'pulse' } | { type: 'sway'; durationMs: number };

/** What draws the cursor. Writes return at once, even while the surface is broken. */
export interface CursorSurface {
  /** Resolves once writes show on screen. It may reject, or never settle. */
  wake(): Promise<void>;
  prefersReducedMotion(): boolean;
  /** Shows the cursor with its tip at a desktop point. */
  place(tip: Point): void;
  setFaint(faint: boolean): void;
  play(flourish: Flourish): void;
  hide(): void;
}
