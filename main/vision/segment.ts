import { createHash } from 'node:crypto';
import { boundsOf, mapRect, type Rect } from '../base/geometry.ts';
import { RecentMap } from '../base/recent-map.ts';
import type { Bitmap } from '../desktop/port.ts';
import { rasterOf, type Raster } from './raster.ts';
import { findShapes, type Shapes } from './shapes.ts';
import { clip, type Clipping } from './sheet.ts';

/** In desktop units. */
export interface Segments {
  boxes: Rect[];
  phrases: { box: Rect; clipping: Clipping }[];
}

const known = new RecentMap<string, Shapes>(32);

function shapesIn(raster: Raster): Shapes {
  const key = createHash('sha1').update(`${raster.width} `).update(raster.pixels).digest('base64');
  const shapes = known.get(key) ?? findShapes(raster);
  known.set(key, shapes);
  return shapes;
}

export function segment(bitmap: Bitmap): Segments {
  const raster = rasterOf(bitmap);
  const { boxes, phrases } = shapesIn(raster);
  const onDesktop = (box: Rect): Rect => mapRect(box, boundsOf(bitmap), bitmap.area);
  return {
    boxes: boxes.map(onDesktop),
    phrases: phrases.map((box) => ({ box: onDesktop(box), clipping: clip(raster, box) })),
  };
}
