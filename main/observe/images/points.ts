import { Failure } from '../../base/failure.ts';
import {
  boundsOf,
  contains,
  mapPoint,
  relativeTo,
  sameSize,
  translate,
  union,
  wholePixel,
} from '../../base/geometry.ts';
import type { Point, Size } from '../../base/geometry.ts';
import { limits } from '../../base/limits.ts';
import type { Window } from '../../desktop/scene.ts';
import type { Call } from '../../session/call.ts';
import { isSameWindow, type Place } from '../../session/desk.ts';
import { staleFrame, type Framing } from '../../session/frames.ts';
import { groupOf } from '../windows/place.ts';

export type Space = 'view' | 'desktop' | 'norm';

export interface Coordinates extends Partial<Point> {
  space?: Space;
  frame_id?: string;
}

/** A desktop point, and the window of the group that gets input there. */
export interface Spot {
  point: Point;
  window: Window;
}

export const normScale = 1000;

/** The largest image of this shape that every client passes on unscaled. It is never enlarged. */
export function fitImage({ width, height }: Size, maxEdge?: number): Size {
  const [long, short] = [Math.max(width, height), Math.min(width, height)];
  const scale =
    maxEdge === undefined
      ? Math.min(1, limits.imageLongEdge / long, limits.imageShortEdge / short)
      : Math.min(1, maxEdge / long);
  return { width: Math.max(1, Math.round(width * scale)), height: Math.max(1, Math.round(height * scale)) };
}

/** What a whole image of the window shows: itself, and its dialogs and popups over it. */
export function wholeFraming(place: Place): Framing {
  const windows = groupOf(place);
  const area = windows.map(({ frame }) => frame).reduce(union);
  return { desk: place.desk, windowId: place.window.id, area, size: fitImage(area), windows };
}

/** The middle of the named pixel, in an image of this size. */
export function pixelIn({ x, y, space }: Coordinates, size?: Size): Point | undefined {
  if (x === undefined || y === undefined) return undefined;
  if (space !== 'norm' || !size) return { x: x + 0.5, y: y + 0.5 };
  return { x: (x / normScale) * (size.width - 1) + 0.5, y: (y / normScale) * (size.height - 1) + 0.5 };
}

/** The image that a call's coordinates refer to. */
function framingFor({ session }: Call, place: Place, address: Coordinates & { app?: string }): Framing {
  const { frames } = session;
  if (address.frame_id !== undefined) return frames.get(address.frame_id);
  const overview =
    address.app === undefined && frames.latest?.windowId === undefined ? frames.latest : undefined;
  const frame = overview ? frames.get(overview.id) : frames.latestOf(place.desk, place.window.id);
  if (frame) return frame;
  if (session.resumed && address.space !== 'norm')
    throw staleFrame('Offhand has restarted since your last image.');
  return wholeFraming(place);
}

/** Where coordinates from an image lie now. They follow their window, but not through a resize. */
export function spotAt(call: Call, place: Place, coordinates: Coordinates & { app?: string }): Spot {
  const group = groupOf(place);
  const framing = coordinates.space === 'desktop' ? undefined : framingFor(call, place, coordinates);
  const pixel = pixelIn(coordinates, framing?.size);
  if (!pixel) throw new Failure('invalid_arguments', 'A point needs both x and y.');
  if (
    framing &&
    (framing.desk !== place.desk || !framing.windows.some((one) => isSameWindow(one, place.window)))
  ) {
    throw staleFrame('That frame shows another window.');
  }
  const resized = framing?.windows.some(
    ({ id, frame }) => id === place.window.id && !sameSize(frame, place.window.frame),
  );
  if (resized) throw staleFrame('The window was resized after that image.');

  const then = framing ? mapPoint(pixel, boundsOf(framing.size), framing.area) : pixel;
  const inImage = !framing || contains(boundsOf(framing.size), pixel);
  const seen = inImage ? (framing?.windows ?? group).find(({ frame }) => contains(frame, then)) : undefined;
  if (!seen) {
    const { width, height } = framing?.size ?? place.window.frame;
    throw new Failure(
      'out_of_view',
      `(${coordinates.x}, ${coordinates.y}) lies outside the window, whose ${framing ? 'image' : 'frame'} is ${width}x${height}.`,
    );
  }
  const window = group.find((one) => isSameWindow(one, seen));
  if (!window || !sameSize(window.frame, seen.frame)) {
    throw staleFrame('The window at that point has closed, was resized, or belongs to another app.');
  }
  const now = translate(relativeTo(then, seen.frame), window.frame);
  return { point: wholePixel(now), window };
}
