import type { Point } from '../../base/geometry.ts';

/** The cursor's window is a square with the arrow's tip at its middle. */
export const cursorWindowSize = 126;

/** The arrow's corners, from its tip. The cursor, the tray icons and the app's icon all draw it. */
export const arrow: Point[] = [
  { x: 0, y: 0 },
  { x: 19, y: 7.6 },
  { x: 10.6, y: 10.6 },
  { x: 7.6, y: 19 },
];

export const arrowPath = `M${arrow.map(({ x, y }) => `${x} ${y}`).join('L')}Z`;
