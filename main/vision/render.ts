import { createHash } from 'node:crypto';
import { boundsOf, mapRect, union, type Rect, type Size } from '../base/geometry.ts';
import { limits } from '../base/limits.ts';
import type { Bitmap } from '../desktop/port.ts';
import type { Mark } from './mark-layout.ts';
import { drawMarks } from './marks.ts';
import { encodePng } from './png.ts';
import { blankRaster, fill, paste, rasterOf, roundOut, type Raster } from './raster.ts';
import { resize } from './resize.ts';

/** Masks and marks are in desktop units. */
export interface RenderOptions {
  size: Size;
  masks?: Rect[];
  marks?: Mark[];
}

export interface Encoded {
  data: Uint8Array;
  mimeType: string;
  sha256: string;
}

const maskColor = 0x52525b;

/** Masks go on before scaling, so that nothing under them bleeds into their surroundings. */
export function masked(bitmap: Bitmap, masks: Rect[]): Raster {
  const raster = rasterOf(bitmap);
  for (const mask of masks) fill(raster, mapRect(mask, bitmap.area, boundsOf(bitmap)), maskColor);
  return raster;
}

function compose(bitmaps: Bitmap[], area: Rect, { size, masks = [] }: RenderOptions): Raster {
  const [only, second] = bitmaps;
  if (only && !second) return resize(masked(only, masks), size);
  const sheet = blankRaster(size);
  for (const bitmap of bitmaps) {
    const { x, y, width, height } = roundOut(mapRect(bitmap.area, area, boundsOf(size)));
    const part = { width: Math.min(width, size.width - x), height: Math.min(height, size.height - y) };
    paste(sheet, resize(masked(bitmap, masks), part), x, y);
  }
  return sheet;
}

/** In a photograph few pixels repeat their neighbour, and PNG would be slow and large. */
function isPhotographic({ pixels }: Raster): boolean {
  const stride = 101;
  let differing = 0;
  for (let at = 1; at < pixels.length; at += stride) if (pixels[at] !== pixels[at - 1]) differing++;
  return differing * stride * 2 > limits.imageBytes;
}

async function encode(raster: Raster): Promise<Omit<Encoded, 'sha256'>> {
  const png = isPhotographic(raster) ? undefined : encodePng(raster);
  if (png && png.length <= limits.imageBytes) return { data: png, mimeType: 'image/png' };
  // The canvas library takes longer to load than most images take to encode.
  const { encodeJpeg } = await import('./canvas.ts');
  return { data: encodeJpeg(raster, limits.imageBytes), mimeType: 'image/jpeg' };
}

/** One image of the smallest area that holds all the bitmaps. */
export async function render({
  bitmaps,
  ...options
}: RenderOptions & { bitmaps: Bitmap[] }): Promise<Encoded> {
  const area = bitmaps.map((bitmap) => bitmap.area).reduce(union);
  const raster = compose(bitmaps, area, options);
  const marks = options.marks?.map(({ label, box }) => ({
    label,
    box: mapRect(box, area, boundsOf(raster)),
  }));
  if (marks) drawMarks(raster, marks);
  const image = await encode(raster);
  return { ...image, sha256: createHash('sha256').update(image.data).digest('hex') };
}
