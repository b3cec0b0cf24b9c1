import { boundsOf, mapRect, type Rect } from '../base/geometry.ts';
import type { Bitmap } from '../desktop/port.ts';
import { roundOut } from './raster.ts';

interface Request {
  image: Uint8Array;
  whole: Rect;
  area: Rect;
}

/** The part `area` of an encoded image that shows `whole`. */
export async function decode({ image, whole, area }: Request): Promise<Bitmap> {
  const { decodePart } = await import('./canvas.ts');
  const part = await decodePart(image, (size) => roundOut(mapRect(area, whole, boundsOf(size))));
  const { width, height, data: rgba } = part;
  const data = new Uint8Array(rgba);
  for (let at = 0; at < data.length; at += 4) {
    data[at] = rgba[at + 2] ?? 0;
    data[at + 2] = rgba[at] ?? 0;
  }
  return { width, height, area, data };
}
