import { sameSize, type Size } from '../base/geometry.ts';
import type { Raster } from './raster.ts';

/** Output cell `n` blends `sources[k]` by `weights[k]`, for `k` from `starts[n]` up to `starts[n + 1]`. */
interface Taps {
  starts: Int32Array;
  sources: Int32Array;
  weights: Int32Array;
}

/** Red and blue are blended in one multiplication, since weights sum to 256 and cannot overflow into each other. */
const redBlue = 0xff00ff;
const green = 0xff00;
const halfRedBlue = 0x800080;
const halfGreen = 0x8000;

function tapsFor(from: number, to: number): Taps {
  const step = from / to;
  const starts = [0];
  const sources: number[] = [];
  const weights: number[] = [];
  for (let cell = 0; cell < to; cell++) {
    const begin = cell * step;
    let spent = 0;
    for (let source = Math.floor(begin); spent < 256; source++) {
      const reached = Math.min(256, Math.round(((source + 1 - begin) / step) * 256));
      sources.push(source);
      weights.push(reached - spent);
      spent = reached;
    }
    starts.push(sources.length);
  }
  return {
    starts: Int32Array.from(starts),
    sources: Int32Array.from(sources),
    weights: Int32Array.from(weights),
  };
}

function addRow(row: Int32Array, weight: number, redBlues: Int32Array, greens: Int32Array): void {
  for (let x = 0; x < row.length; x++) {
    const pixel = row[x] ?? 0;
    redBlues[x] = (redBlues[x] ?? 0) + Math.imul(pixel & redBlue, weight);
    greens[x] = (greens[x] ?? 0) + Math.imul(pixel & green, weight);
  }
}

function blendColumns(redBlues: Int32Array, greens: Int32Array, taps: Taps, row: Int32Array): void {
  const { starts, sources, weights } = taps;
  for (let x = 0, tap = 0; x < row.length; x++) {
    let outer = halfRedBlue;
    let middle = halfGreen;
    for (const end = starts[x + 1] ?? 0; tap < end; tap++) {
      const source = sources[tap] ?? 0;
      const weight = weights[tap] ?? 0;
      outer = (outer + Math.imul(((redBlues[source] ?? 0) >> 8) & redBlue, weight)) | 0;
      middle = (middle + Math.imul(((greens[source] ?? 0) >> 8) & green, weight)) | 0;
    }
    row[x] = ((outer >> 8) & redBlue) | ((middle >> 8) & green);
  }
}

/**
 * Averages the area under each new pixel, so that no thin stroke is skipped. For a 4K display this is
 * several times faster than handing the pixels to a canvas.
 */
export function resize(source: Raster, { width, height }: Size): Raster {
  if (sameSize(source, { width, height })) return source;
  const columns = tapsFor(source.width, width);
  const { starts, sources, weights } = tapsFor(source.height, height);
  const pixels = new Int32Array(width * height);
  const redBlues = new Int32Array(source.width);
  const greens = new Int32Array(source.width);
  for (let y = 0, tap = 0; y < height; y++) {
    redBlues.fill(halfRedBlue);
    greens.fill(halfGreen);
    for (const end = starts[y + 1] ?? 0; tap < end; tap++) {
      const start = (sources[tap] ?? 0) * source.width;
      addRow(source.pixels.subarray(start, start + source.width), weights[tap] ?? 0, redBlues, greens);
    }
    blendColumns(redBlues, greens, columns, pixels.subarray(y * width, (y + 1) * width));
  }
  return { width, height, pixels };
}
