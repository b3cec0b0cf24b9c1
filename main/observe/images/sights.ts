import { Failure } from '../../base/failure.ts';
import {
  center,
  contains,
  intersect,
  relativeTo,
  sameSize,
  translate,
  wholePixel,
  type Rect,
} from '../../base/geometry.ts';
import type { Bitmap } from '../../desktop/port.ts';
import type { Call } from '../../session/call.ts';
import type { Place } from '../../session/desk.ts';
import type { Session } from '../../session/session.ts';
import { fuse, inLines, type Finding } from '../../vision/findings.ts';
import type { Survey } from '../../vision/vision.ts';
import { titleOf } from '../outline/render.ts';
import { groupOf } from '../windows/place.ts';
import { capturePlace } from './picture.ts';
import type { Spot } from './points.ts';

// A sight is an element that only pixels show. It has an index like any other.

/** Only the phrases that are `wanted` are read, since reading is what takes the time. */
export function survey(
  { host }: Call,
  { desk }: Place,
  bitmap: Bitmap,
  wanted?: (box: Rect) => boolean,
): Promise<Survey> {
  return host.vision.survey(bitmap, (sheet) => desk.desktop.recognizeText(sheet), wanted);
}

/** Gives an index to what was found in a capture of `area`. */
export function indexForSight(
  session: Session,
  place: Place,
  area: Rect,
  { kind, text, box }: Finding,
): number {
  const window = groupOf(place).find(({ frame }) => contains(frame, center(box))) ?? place.window;
  const sight = {
    box: relativeTo(box, window.frame),
    area: relativeTo(area, window.frame),
    frame: window.frame,
  };
  const handle = JSON.stringify([window.id, sight.box, kind, text]);
  return session.references.show({
    desk: place.desk,
    windowId: window.id,
    handle,
    role: kind,
    name: text,
    sight,
  });
}

/** Where the index's sight is now, provided that the same thing still shows there. Nothing for a tree's element. */
export async function sightByIndex(
  call: Call,
  place: Place,
  index: number,
): Promise<{ spot: Spot; box: Rect; label: string } | undefined> {
  const seen = call.session.references.get(index);
  if (!seen.sight) return undefined;
  const label = `[${index}] ${titleOf(seen)}`;
  const stale = (why: string): Failure =>
    new Failure('stale_element', `${label} ${why}. Take a new screenshot with annotate.`);
  const window = seen.desk === place.desk && groupOf(place).find(({ id }) => id === seen.windowId);
  if (!window) throw stale(`is not in window ${place.window.id}`);
  if (!sameSize(window.frame, seen.sight.frame)) throw stale('was seen before the window was resized');

  const box = translate(seen.sight.box, window.frame);
  const bitmap = await capturePlace(place, translate(seen.sight.area, window.frame));
  const { boxes, phrases } = await survey(
    call,
    place,
    bitmap,
    (other) => intersect(other, box) !== undefined,
  );
  const middle = center(box);
  // A pressed or hovered button may gain or lose its outline, but not its label.
  const same = fuse(boxes, phrases).some(
    (now) => now.text === seen.name && contains(now.box, middle) && contains(box, center(now.box)),
  );
  if (!same) throw stale('no longer shows there');
  return { spot: { window, point: wholePixel(middle) }, box, label };
}

/** The text that an area of the window shows, line by line, with a tab between its columns. */
export async function recognizedText(call: Call, place: Place, area: Rect): Promise<string> {
  const { phrases } = await survey(call, place, await capturePlace(place, area));
  const lines = inLines(phrases.filter(({ text }) => text !== ''));
  const gapBefore = ({ x, height }: Rect, last: Rect): string =>
    x - last.x - last.width > 1.5 * height ? '\t' : ' ';
  return lines
    .map((line) =>
      line
        .map(({ text, box }, at) => (at > 0 ? gapBefore(box, line[at - 1]?.box ?? box) : '') + text)
        .join(''),
    )
    .join('\n');
}
