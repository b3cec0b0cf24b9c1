import { z } from 'zod';

export const Point = z.object({ x: z.number(), y: z.number() });
export type Point = z.infer<typeof Point>;

export const Size = z.object({ width: z.number(), height: z.number() });
export type Size = z.infer<typeof Size>;

export const Rect = z.object({ ...Point.shape, ...Size.shape });
export type Rect = z.infer<typeof Rect>;

export function center(rect: Rect): Point {
  return { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
}

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

export function intersect(a: Rect, b: Rect): Rect | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function union(a: Rect, b: Rect): Rect {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  const height = Math.max(a.y + a.height, b.y + b.height) - y;
  return { x, y, width, height };
}

export function translate<T extends Point>(shape: T, by: Point): T {
  return { ...shape, x: shape.x + by.x, y: shape.y + by.y };
}

/** The shape as seen from `origin`. */
export function relativeTo<T extends Point>(shape: T, origin: Point): T {
  return translate(shape, { x: -origin.x, y: -origin.y });
}

export function wholePixel({ x, y }: Point): Point {
  return { x: Math.floor(x), y: Math.floor(y) };
}

export function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** Where a point of `from` lies once `from` is stretched onto `to`. */
export function mapPoint(point: Point, from: Rect, to: Rect): Point {
  return {
    x: to.x + ((point.x - from.x) * to.width) / from.width,
    y: to.y + ((point.y - from.y) * to.height) / from.height,
  };
}

export function mapRect(rect: Rect, from: Rect, to: Rect): Rect {
  return {
    ...mapPoint(rect, from, to),
    width: (rect.width * to.width) / from.width,
    height: (rect.height * to.height) / from.height,
  };
}

/** The rectangle that a size fills from the origin. */
export function boundsOf({ width, height }: Size): Rect {
  return { x: 0, y: 0, width, height };
}

export function inflate({ x, y, width, height }: Rect, by: number): Rect {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function encloses(outer: Rect, inner: Rect): boolean {
  const fitsAcross = inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width;
  return fitsAcross && inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height;
}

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

export function areaOf(size?: Size): number {
  return size ? size.width * size.height : 0;
}
