import { createCanvas, ImageData, loadImage } from '@napi-rs/canvas';
import type { Rect, Size } from '../base/geometry.ts';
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

/** The RGBA pixels of the part of an encoded image that `partOf` picks. */
export async function decodePart(encoded: Uint8Array, partOf: (size: Size) => Rect): Promise<ImageData> {
  const image = await loadImage(encoded);
  const { x, y, width, height } = partOf({ width: image.width, height: image.height });
  const context = createCanvas(width, height).getContext('2d');
  context.drawImage(image, -x, -y);
  return context.getImageData(0, 0, width, height);
}
