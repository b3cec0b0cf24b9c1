import { boundsOf, intersect, type Rect, type Size } from '../base/geometry.ts';
import type { Bitmap } from '../desktop/port.ts';

/** One number per pixel, 0xAARRGGBB, with alpha ignored: the same bytes as a `Bitmap`. */
export interface Raster extends Size {
  pixels: Int32Array<ArrayBuffer>;
}

export function rasterOf({ width, height, data }: Bitmap): Raster {
  return { width, height, pixels: new Int32Array(data.buffer, data.byteOffset, width * height) };
}

export function blankRaster({ width, height }: Size, color = 0): Raster {
  return { width, height, pixels: new Int32Array(width * height).fill(color) };
}

/** The whole pixels that a rectangle touches. */
export function roundOut({ x, y, width, height }: Rect): Rect {
  const left = Math.floor(x);
  const top = Math.floor(y);
  return { x: left, y: top, width: Math.ceil(x + width) - left, height: Math.ceil(y + height) - top };
}

export function fill(raster: Raster, rect: Rect, color: number): void {
  const box = intersect(roundOut(rect), boundsOf(raster));
  if (!box) return;
  for (let y = box.y; y < box.y + box.height; y++) {
    const start = y * raster.width + box.x;
    raster.pixels.fill(color, start, start + box.width);
  }
}

/** `source` must fit inside `target`. */
export function paste(target: Raster, source: Raster, x: number, y: number): void {
  for (let row = 0; row < source.height; row++) {
    const pixels = source.pixels.subarray(row * source.width, (row + 1) * source.width);
    target.pixels.set(pixels, (y + row) * target.width + x);
  }
}

/** How far apart two colours are in the channel where they differ most. */
export function contrast(a: number, b: number): number {
  return Math.max(
    Math.abs((a & 255) - (b & 255)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs(((a >> 16) & 255) - ((b >> 16) & 255)),
  );
}
