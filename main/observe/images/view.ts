import { Failure } from '../../base/failure.ts';
import { intersect, relativeTo, union, type Rect } from '../../base/geometry.ts';
import { count } from '../../base/quote.ts';
import type { Bitmap } from '../../desktop/port.ts';
import type { Scene } from '../../desktop/scene.ts';
import type { Call } from '../../session/call.ts';
import type { Desk, Place } from '../../session/desk.ts';
import type { Framing } from '../../session/frames.ts';
import { requireApp } from '../windows/app-access.ts';
import { placeOf } from '../windows/app-list.ts';
import { requireShown, requireUnlocked } from '../windows/availability.ts';
import { wholeScene } from '../windows/displays.ts';
import { findPlace, splitAddress, type Address } from '../windows/find-place.ts';
import { revisit, windowClosed, windowHeading } from '../windows/place.ts';
import { masksFor, shownWindows } from './masks.ts';
import { capturePlace } from './picture.ts';
import { wholeFraming, type Coordinates } from './points.ts';
import { areaOfRegion, followWindow } from './region.ts';
import { partFraming, viewportNamed, type Part } from './viewports.ts';

export interface ViewArgs extends Pick<Address, 'app' | 'window_id' | 'frame_id' | 'space'> {
  display?: number;
  region?: Rect;
  viewport?: string;
  allow_window_recovery?: boolean;
}

/** One look. Its framing gets a size once it is rendered. */
export interface Capture {
  framing: Omit<Framing, 'size'>;
  bitmaps: Bitmap[];
  masks: Rect[];
  scene: Scene;
  /** Missing for displays. */
  place?: Place;
}

/** Something to look at, again and again: a window, displays, or a part of either. */
export interface View {
  desk: Desk;
  heading: string;
  windowId?: number;
  /** Follows the window, and checks access afresh. */
  capture(): Promise<Capture>;
}

export async function findView(call: Call, args: ViewArgs): Promise<View> {
  if (args.viewport !== undefined) {
    const viewport = viewportNamed(call.session, args.viewport);
    const place = await revisit(viewport.place);
    if (!place) throw windowClosed(viewport.place);
    Object.assign(call.trace, { app: place.app.name, windowId: place.window.id, place });
    return windowView(call, place, viewport);
  }
  const frame = args.frame_id === undefined ? undefined : call.session.frames.get(args.frame_id);
  const namesWindow = [args.app, args.window_id, frame?.windowId].some((part) => part !== undefined);
  if (args.display !== undefined || !namesWindow) return displayView(call, args, frame);
  const place = await findShownPlace(call, args);
  return windowView(call, place, args.region && partOf(call, place, args.region, args));
}

export async function findShownPlace(call: Call, args: Omit<ViewArgs, 'region'>): Promise<Place> {
  // A display's frame says where a region is, but not which window is meant.
  const frame_id = args.app === undefined && args.window_id === undefined ? args.frame_id : undefined;
  const place = await findPlace(call, { app: args.app, window_id: args.window_id, frame_id });
  return requireShown(call, place, args.allow_window_recovery);
}

/** A region is in the latest whole image, not in the latest zoom, so that the same one can be asked for twice. */
export function partOf(
  { session }: Call,
  place: Place,
  region: Rect,
  { space, frame_id }: Coordinates,
): Part {
  const whole = wholeFraming(place);
  const seen = (): Framing | undefined =>
    frame_id === undefined
      ? session.frames.latestWhole(place.desk, place.window.id)
      : session.frames.get(frame_id);
  const image = (space === 'desktop' ? undefined : seen()) ?? whole;
  const area = areaOfRegion(
    region,
    space,
    { size: image.size, area: followWindow(image, place) },
    whole.area,
  );
  return { box: relativeTo(area, place.window.frame) };
}

export function windowView(call: Call, start: Place, part?: Part): View {
  return {
    desk: start.desk,
    heading: windowHeading(start),
    windowId: start.window.id,
    async capture() {
      const now = await revisit(start);
      if (!now) throw windowClosed(start);
      await requireApp(call, now.desk, now.app);
      const place = await requireShown(call, now, false);
      const framing = partFraming(place, part);
      const bitmaps = [await capturePlace(place, framing.area)];
      return { framing, bitmaps, masks: [], scene: place.scene, place };
    },
  };
}

async function displayView(call: Call, args: ViewArgs, frame: Framing | undefined): Promise<View> {
  const desk = args.app === undefined ? (frame?.desk ?? call.host.desk) : splitAddress(call, args.app).desk;
  const look = async (): Promise<Scene> => requireUnlocked(await wholeScene(call, desk));
  const all = (await look()).displays;
  const displays = all.filter((_, at) => args.display === undefined || args.display === at + 1);
  if (displays.length === 0) {
    const message = `There is no display ${args.display ?? 1}: this desktop has ${count(all.length, 'display')}.`;
    throw new Failure('invalid_arguments', message);
  }
  const bounds = displays.map((display) => display.frame).reduce(union);
  const image = (): Pick<Framing, 'area' | 'size'> => {
    const seen = args.space === 'desktop' ? undefined : (frame ?? call.session.frames.latestWhole(desk));
    const fits = seen && (frame || args.display === undefined || placeOf(seen.area) === placeOf(bounds));
    return fits ? seen : { area: bounds, size: bounds };
  };
  const area = args.region ? areaOfRegion(args.region, args.space, image(), bounds) : bounds;
  const parts = displays.flatMap((display) => {
    const part = intersect(display.frame, area);
    return part ? { display, part } : [];
  });
  if (parts.length === 0)
    throw new Failure('out_of_view', 'The region is off screen: it lies between displays.');

  return {
    desk,
    heading: parts
      .map(({ display }) => `display ${all.indexOf(display) + 1} ${placeOf(display.frame)}`)
      .join('\n'),
    async capture() {
      const before = await look();
      const bitmaps = await Promise.all(
        parts.map(({ display, part }) => desk.desktop.captureDisplay(display, part)),
      );
      // A window may have opened or moved during the capture, so both its places are hidden.
      const scene = await look();
      const masks = (await Promise.all([before, scene].map((one) => masksFor(call, desk, one, area)))).flat();
      const shown = bitmaps.map((bitmap) => bitmap.area).reduce(union);
      const framing = { desk, area: shown, windows: shownWindows(scene), partial: args.region !== undefined };
      return { framing, bitmaps, masks, scene };
    },
  };
}
