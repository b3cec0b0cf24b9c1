import { Failure } from '../../base/failure.ts';
import {
  boundsOf,
  intersect,
  mapRect,
  relativeTo,
  sameSize,
  translate,
  type Rect,
} from '../../base/geometry.ts';
import type { Place } from '../../session/desk.ts';
import { staleFrame, type Framing } from '../../session/frames.ts';
import { placeOf } from '../windows/app-list.ts';
import { normScale, type Space } from './points.ts';

function wholeUnits({ x, y, width, height }: Rect): Rect {
  const [left, top] = [Math.round(x), Math.round(y)];
  const [right, bottom] = [Math.round(x + width), Math.round(y + height)];
  return { x: left, y: top, width: Math.max(1, right - left), height: Math.max(1, bottom - top) };
}

/** The part of `bounds` that a region of an image means. What reaches beyond is cut off. */
export function areaOfRegion(
  region: Rect,
  space: Space | undefined,
  image: Pick<Framing, 'area' | 'size'>,
  bounds: Rect,
): Rect {
  const extent = boundsOf(space === 'norm' ? { width: normScale, height: normScale } : image.size);
  const within = intersect(region, space === 'desktop' ? bounds : extent);
  const wanted = within && (space === 'desktop' ? within : mapRect(within, extent, image.area));
  const area = wanted && intersect(wholeUnits(wanted), bounds);
  if (area) return area;
  const there = placeOf(space === 'desktop' ? bounds : extent);
  throw new Failure('out_of_view', `The region ${placeOf(region)} is off screen: it must overlap ${there}.`);
}

/** Where an image's area lies now that its window may have moved. */
export function followWindow({ desk, windows, area }: Framing, place: Place): Rect {
  const then = desk === place.desk && windows.find(({ id }) => id === place.window.id);
  if (!then) throw staleFrame('That frame shows another window.');
  if (!sameSize(then.frame, place.window.frame)) throw staleFrame('The window was resized after that image.');
  return translate(relativeTo(area, then.frame), place.window.frame);
}
