import { createHash } from 'node:crypto';
import { boundsOf, mapRect, type Rect } from '../base/geometry.ts';
import type { Bitmap } from '../desktop/port.ts';
import type { Raster } from './raster.ts';
import { masked } from './render.ts';
import { findShapes, type Shapes } from './shapes.ts';
import { clip, type Clipping } from './sheet.ts';

/** In desktop units. */
export interface Segments {
  boxes: Rect[];
  phrases: { box: Rect; clipping: Clipping }[];
}

const rememberedScreens = 32;
const known = new Map<string, Shapes>();

function shapesIn(raster: Raster): Shapes {
  const key = createHash('sha1').update(`${raster.width} `).update(raster.pixels).digest('base64');
  const shapes = known.get(key) ?? findShapes(raster);
  known.set(key, shapes);
  const [oldest = key] = known.keys();
  if (known.size > rememberedScreens) known.delete(oldest);
  return shapes;
}

export function segment({ bitmap, masks }: { bitmap: Bitmap; masks: Rect[] }): Segments {
  const raster = masked(bitmap, masks);
  const { boxes, phrases } = shapesIn(raster);
  const onDesktop = (box: Rect): Rect => mapRect(box, boundsOf(bitmap), bitmap.area);
  return {
    boxes: boxes.map(onDesktop),
    phrases: phrases.map((box) => ({ box: onDesktop(box), clipping: clip(raster, box) })),
  };
}
