import { attached } from '../../base/attached.ts';
import { Failure } from '../../base/failure.ts';
import { intersect, translate, type Rect } from '../../base/geometry.ts';
import { count, quote } from '../../base/quote.ts';
import { RecentMap } from '../../base/recent-map.ts';
import type { Place } from '../../session/desk.ts';
import type { Framing } from '../../session/frames.ts';
import type { Session } from '../../session/session.ts';
import type { Snapshot } from '../../session/states.ts';
import { changeList } from '../outline/change-list.ts';
import type { Change } from '../outline/diff.ts';
import { fitImage, wholeFraming } from './points.ts';

/** A part of a window, which moves with it. */
export interface Part {
  /** In desktop units from the window's top left. */
  box: Rect;
  name?: string;
}

export interface Viewport extends Part {
  name: string;
  place: Place;
}

export const viewportsOf = attached<Session, Map<string, Viewport>>(() => new RecentMap(64));

export function viewportNamed(session: Session, name: string): Viewport {
  const viewport = viewportsOf(session).get(name);
  if (viewport) return viewport;
  const known = [...viewportsOf(session).keys()].map(quote).join(', ') || 'none';
  throw new Failure(
    'invalid_arguments',
    `There is no viewport ${quote(name)}; this connection has ${known}. Make one with viewport, app and region.`,
  );
}

/** What an image of the part, or of the whole window, shows. */
export function partFraming(place: Place, part?: Part): Framing {
  const whole = wholeFraming(place);
  if (!part) return whole;
  const area = intersect(translate(part.box, place.window.frame), whole.area);
  if (!area) throw new Failure('out_of_view', 'The window has shrunk away from that region. Choose another.');
  return { ...whole, area, size: fitImage(area), partial: true, viewport: part.name };
}

/** The viewport that an action works in: the one that its frame, or the window's latest image, was seen through. */
export function viewportInUse(
  session: Session,
  { desk, window }: Place,
  frameId?: string,
): Viewport | undefined {
  const name = session.frames.find(desk, window.id, frameId)?.viewport;
  const viewport = name === undefined ? undefined : viewportsOf(session).get(name);
  return viewport?.place.desk === desk && viewport.place.window.id === window.id ? viewport : undefined;
}

/** The change list, limited to the viewport if there is one. A dialog or a menu concerns it wherever it opens. */
export function changesWithin(session: Session, now: Snapshot, viewport: Viewport | undefined): string[] {
  if (!viewport) return changeList(session, now);
  const area = translate(viewport.box, now.window.frame);
  let outside = 0;
  const lines = changeList(session, now, ({ row: { item } }: Change) => {
    const elsewhere = item.windowId === now.window.id && item.node.frame && !intersect(item.node.frame, area);
    const hidden = Boolean(elsewhere) && !item.role.endsWith('dialog');
    if (hidden) outside++;
    return !hidden;
  });
  return outside > 0
    ? [...lines, `${count(outside, 'change')} outside viewport ${quote(viewport.name)}`]
    : lines;
}
