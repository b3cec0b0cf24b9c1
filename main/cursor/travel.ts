import { distance, type Point, type Rect } from '../base/geometry.ts';

/** How far a path bows out, as a share of its length, and at most. */
const bow = { share: 0.18, limit: 90 };

/** Long enough for the eye to follow, and never long enough to feel like waiting. */
export function travelMs(from: Point, to: Point): number {
  return Math.min(380, 120 + 9 * Math.sqrt(distance(from, to)));
}

/** The point on a gentle arc when `progress`, from 0 to 1, of the travel's time has passed. */
export function pointOnArc(from: Point, to: Point, progress: number): Point {
  if (progress >= 1) return to;
  const along = progress * progress * (3 - 2 * progress);
  const run = { x: to.x - from.x, y: to.y - from.y };
  const share = Math.min(bow.share, bow.limit / distance(from, to));
  // The arc bows upwards whichever way it goes, as a hand does around its wrist.
  const aside = 2 * along * (1 - along) * share * (run.x < 0 ? -1 : 1);
  return { x: from.x + run.x * along + run.y * aside, y: from.y + run.y * along - run.x * aside };
}

export function clampInto(frame: Rect, { x, y }: Point): Point {
  return {
    x: Math.max(frame.x, Math.min(x, frame.x + frame.width)),
    y: Math.max(frame.y, Math.min(y, frame.y + frame.height)),
  };
}

/** Where a turn's first travel starts: near its target, and inside its window so on the same display. */
export function entrance(target: Point, frame: Rect): Point {
  return clampInto(frame, { x: target.x + 140, y: target.y + 110 });
}
