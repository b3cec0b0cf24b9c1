import { createCanvas, ImageData } from '@napi-rs/canvas';
import type { Raster } from './raster.ts';

function toRgba({ pixels }: Raster): Uint8ClampedArray {
  const view = new DataView(new ArrayBuffer(pixels.byteLength));
  for (let at = 0; at < pixels.length; at++) view.setInt32(at * 4, ((pixels[at] ?? 0) << 8) | 255);
  return new Uint8ClampedArray(view.buffer);
}

/** The best quality that fits in `maxBytes`, or else the lowest. */
export function encodeJpeg(raster: Raster, maxBytes: number): Buffer {
  const canvas = createCanvas(raster.width, raster.height);
  canvas.getContext('2d').putImageData(new ImageData(toRgba(raster), raster.width, raster.height), 0, 0);
  for (const quality of [88, 70, 45]) {
    const data = canvas.encodeSync('jpeg', quality);
    if (data.length <= maxBytes) return data;
  }
  return canvas.encodeSync('jpeg', 20);
}
