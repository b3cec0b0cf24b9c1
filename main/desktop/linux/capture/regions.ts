import { intersect, type Rect } from '../../../base/geometry.ts';

/** What is left of some rectangles once `hole` is cut out of them. */
export function subtract(region: Rect[], hole: Rect): Rect[] {
  return region.flatMap((rect) => {
    const cut = intersect(rect, hole);
    if (!cut) return [rect];
    const [right, bottom] = [cut.x + cut.width, cut.y + cut.height];
    return [
      { ...rect, height: cut.y - rect.y },
      { ...rect, y: bottom, height: rect.y + rect.height - bottom },
      { ...cut, x: rect.x, width: cut.x - rect.x },
      { ...cut, x: right, width: rect.x + rect.width - right },
    ].filter(({ width, height }) => width > 0 && height > 0);
  });
}
