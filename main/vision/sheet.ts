import { createHash } from 'node:crypto';
import { boundsOf, type Rect, type Size } from '../base/geometry.ts';
import type { Bitmap } from '../desktop/port.ts';
import { blankRaster, type Raster } from './raster.ts';

/** A phrase cut out of the screen: one byte of ink per pixel, whatever its colours were. */
export interface Clipping extends Size {
  ink: Uint8Array;
  /** The same for the same pixels, wherever they are. */
  key: string;
}

/** Clippings one below the other, black on white, at the size that recognizers read best. */
export interface Sheet {
  bitmap: Bitmap;
  rows: Rect[];
}

const lineHeight = 30;
const margin = 16;

function brightness(pixel: number): number {
  return (((pixel >> 16) & 255) * 2 + ((pixel >> 8) & 255) * 5 + (pixel & 255)) >> 3;
}

export function clip(raster: Raster, { x, y, width, height }: Rect): Clipping {
  const shades = new Uint8Array(width * height);
  for (let row = 0, to = 0; row < height; row++) {
    const start = (y + row) * raster.width + x;
    for (let from = start; from < start + width; from++) shades[to++] = brightness(raster.pixels[from] ?? 0);
  }
  // A phrase's box begins one row above its ink.
  const paper = shades.slice(0, width).sort()[width >> 1] ?? 0;
  const strongest = shades.reduce((most, shade) => Math.max(most, Math.abs(shade - paper)), 1);
  const ink = shades.map((shade) => (Math.abs(shade - paper) * 255) / strongest);
  return { width, height, ink, key: createHash('sha1').update(`${width} `).update(ink).digest('base64') };
}

/** Stretches the clipping over `row`, blending between its pixels. */
function print(page: Raster, { width, height, ink }: Clipping, row: Rect): void {
  const inkAt = (x: number, y: number): number => (x < 0 || x >= width ? 0 : (ink[y * width + x] ?? 0));
  for (let y = 0; y < row.height + 2; y++) {
    const fromY = ((y + 0.5) * height) / row.height - 0.5;
    const top = Math.floor(fromY);
    for (let x = 0; x < row.width + 2; x++) {
      const fromX = ((x + 0.5) * width) / row.width - 0.5;
      const left = Math.floor(fromX);
      const across = fromX - left;
      const upper = inkAt(left, top) * (1 - across) + inkAt(left + 1, top) * across;
      const lower = inkAt(left, top + 1) * (1 - across) + inkAt(left + 1, top + 1) * across;
      const shade = 255 - Math.round(upper + (lower - upper) * (fromY - top));
      page.pixels[(row.y + y) * page.width + row.x + x] = shade * 0x010101;
    }
  }
}

export function printSheet(clippings: Clipping[]): Sheet {
  const pitch = lineHeight + margin;
  const placed = clippings.map((clipping, place) => {
    const zoom = Math.min(2, lineHeight / clipping.height);
    const size = { width: Math.ceil(clipping.width * zoom), height: Math.round(clipping.height * zoom) };
    return {
      clipping,
      row: { x: margin, y: margin + place * pitch + ((lineHeight - size.height) >> 1), ...size },
    };
  });
  const width = Math.max(...placed.map(({ row }) => row.width)) + 2 * margin;
  const page = blankRaster({ width, height: margin + placed.length * pitch }, 0xffffff);
  for (const { clipping, row } of placed) print(page, clipping, row);
  const bitmap = {
    width,
    height: page.height,
    area: boundsOf(page),
    data: new Uint8Array(page.pixels.buffer),
  };
  return { bitmap, rows: placed.map(({ row }) => row) };
}
