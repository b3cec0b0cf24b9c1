import { boundsOf, mapRect, sameSize, type Rect, type Size } from '../base/geometry.ts';
import type { Raster } from './raster.ts';

/** Enough of a frame to tell exactly where another differs from it, in a fiftieth of the memory. */
export interface Fingerprint extends Size {
  extent: Size;
  /** Equal for equal frames. */
  digest: number;
  rows: Int32Array;
  columns: Int32Array;
  cells: Int32Array;
  /** The green of each cell's first pixel. */
  shades: Uint8Array;
}

export interface Change {
  /** The part of the frame that changed, from 0 to 1. */
  share: number;
  /** Around all that changed, from the frame's top left. */
  box: Rect;
  /** Much of it went darker, as it does behind a modal. */
  dimmed: boolean;
}

const cellSide = 8;

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Changes are measured in the units of `extent`, which the raster fills. */
export function fingerprintOf({ width, height, pixels }: Raster, extent: Size): Fingerprint {
  const across = Math.ceil(width / cellSide);
  const rows = new Int32Array(height);
  const columns = new Int32Array(width);
  const cells = new Int32Array(across * Math.ceil(height / cellSide));
  const shades = new Uint8Array(cells.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0, cell = Math.floor(y / cellSide) * across; x < width; cell++) {
      if (y % cellSide === 0) shades[cell] = (pixels[y * width + x] ?? 0) >> 8;
      let hash = 1;
      for (const end = Math.min(width, x + cellSide); x < end; x++) {
        const pixel = (pixels[y * width + x] ?? 0) & 0xffffff;
        hash = mix(hash, pixel);
        columns[x] = mix(columns[x] ?? 0, pixel);
      }
      cells[cell] = mix(cells[cell] ?? 0, hash);
      rows[y] = mix(rows[y] ?? 0, hash);
    }
  }
  return { width, height, extent, digest: rows.reduce(mix, 1), rows, columns, cells, shades };
}

function span(before: Int32Array, after: Int32Array): [start: number, length: number] {
  const differs = (hash: number, at: number): boolean => hash !== after[at];
  const start = before.findIndex(differs);
  return [start, before.findLastIndex(differs) + 1 - start];
}

/** Nothing, when the frames are the same. */
export function compare(before: Fingerprint, after: Fingerprint): Change | undefined {
  if (!sameSize(before, after)) return { share: 1, box: boundsOf(after.extent), dimmed: false };
  if (before.digest === after.digest) return undefined;
  const [x, width] = span(before.columns, after.columns);
  const [y, height] = span(before.rows, after.rows);
  let changed = 0;
  let darker = 0;
  for (let cell = 0; cell < after.cells.length; cell++) {
    if (before.cells[cell] !== after.cells[cell]) changed++;
    if ((before.shades[cell] ?? 0) - (after.shades[cell] ?? 0) > 18) darker++;
  }
  return {
    share: changed / after.cells.length,
    box: mapRect({ x, y, width, height }, boundsOf(after), boundsOf(after.extent)),
    dimmed: darker > after.cells.length * 0.4,
  };
}
