import { boundsOf, mapRect, type Rect } from '../base/geometry.ts';
import type { Bitmap } from '../desktop/port.ts';
import { masked } from './render.ts';
import { findShapes } from './shapes.ts';
import { clip, type Clipping } from './sheet.ts';

/** In desktop units. */
export interface Segments {
  boxes: Rect[];
  phrases: { box: Rect; clipping: Clipping }[];
}

export function segment({ bitmap, masks }: { bitmap: Bitmap; masks: Rect[] }): Segments {
  const raster = masked(bitmap, masks);
  const { boxes, phrases } = findShapes(raster);
  const onDesktop = (box: Rect): Rect => mapRect(box, boundsOf(bitmap), bitmap.area);
  return {
    boxes: boxes.map(onDesktop),
    phrases: phrases.map((box) => ({ box: onDesktop(box), clipping: clip(raster, box) })),
  };
}
