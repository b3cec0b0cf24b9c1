import { Failure } from '../../../base/failure.ts';
import { contains, intersect, type Point, type Rect } from '../../../base/geometry.ts';
import type { Display, Window } from '../../scene.ts';

export function partsOnScreen(displays: Display[], { frame }: Window): Rect[] {
  return displays.flatMap((display) => intersect(display.frame, frame) ?? []);
}

/** The first of the areas, or the one with the point. A real pointer would stop at the edge, and press there. */
export function requireReach(areas: Rect[], point?: Point): Rect {
  const area = areas.find((rect) => !point || contains(rect, point));
  if (area) return area;
  throw new Failure(
    'out_of_view',
    'That part of the window is off the screen. Move the window, or use an element.',
  );
}
