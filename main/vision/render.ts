import { createHash } from 'node:crypto';
import { boundsOf, mapRect, union, type Rect, type Size } from '../base/geometry.ts';
import { limits } from '../base/limits.ts';
import type { Bitmap } from '../desktop/port.ts';
import { fingerprintOf, type Fingerprint } from './fingerprint.ts';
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
  /** PNG however large it gets. */
  lossless?: boolean;
}

type Request = RenderOptions & { bitmaps: Bitmap[] };

export interface Encoded {
  data: Uint8Array;
  mimeType: string;
  sha256: string;
  /** Of the image without its marks, in its pixels. */
  print: Fingerprint;
}

const maskColor = 0x52525b;

/** Masks go on before scaling, so that nothing under them bleeds into their surroundings. */
function masked(bitmap: Bitmap, masks: Rect[]): Raster {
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

async function encode(raster: Raster, lossless = false): Promise<Pick<Encoded, 'data' | 'mimeType'>> {
  const png = !lossless && isPhotographic(raster) ? undefined : encodePng(raster);
  if (png && (lossless || png.length <= limits.imageBytes)) return { data: png, mimeType: 'image/png' };
  // The canvas library takes longer to load than most images take to encode.
  const { encodeJpeg } = await import('./canvas.ts');
  return { data: encodeJpeg(raster, limits.imageBytes), mimeType: 'image/jpeg' };
}

function extentOf(bitmaps: Bitmap[]): Rect {
  return bitmaps.map(({ area }) => area).reduce(union);
}

/** One image of the smallest area that holds all the bitmaps. */
export async function render({ bitmaps, ...options }: Request): Promise<Encoded> {
  const area = extentOf(bitmaps);
  const raster = compose(bitmaps, area, options);
  const print = fingerprintOf(raster, options.size);
  const marks = options.marks?.map(({ label, box }) => ({
    label,
    box: mapRect(box, area, boundsOf(raster)),
  }));
  if (marks) drawMarks(raster, marks);
  const image = await encode(raster, options.lossless);
  return { ...image, print, sha256: createHash('sha256').update(image.data).digest('hex') };
}

/** In desktop units, of the image that `render` would make. */
export function fingerprint({ bitmaps, ...options }: Request): Fingerprint {
  const area = extentOf(bitmaps);
  return fingerprintOf(compose(bitmaps, area, options), area);
}
