import {
  center,
  intersect,
  mapRect,
  type Point,
  type Rect,
  relativeTo,
  sameSize,
  translate,
} from '../../../base/geometry.ts';
import type { RawNode } from '../../tree.ts';
import { component } from './calls.ts';
import type { Element } from './element.ts';
import { type Ancestry, collections, controls, menuItems, roleOf } from './roles.ts';
import type { Kind } from './vocabulary.ts';

/** A window's area in the toolkit's coordinates, and the same area on the desktop. */
export interface Placement {
  own: Rect;
  desktop: Rect;
  /** The frames of a GTK 4 window's open popovers, on the desktop. */
  popovers?: Rect[];
}

export type Presence = 'shown' | 'offscreen' | 'hidden';

/** What an element's ancestors decide about it. */
export interface Surroundings extends Ancestry {
  placement: Placement;
  presence: Presence;
  /** The area outside which nothing shows, in the toolkit's coordinates. Popups have none. */
  clip?: Rect;
  inScroller: boolean;
  inDocument: boolean;
  parentExtents?: Rect;
  drift?: Point;
}

export interface Position {
  role: string;
  presence: Presence;
  extents?: Rect;
  /** What has been added to the extents that the app gave. */
  drift?: Point;
}

/** How much larger a popover's shadow makes its window. */
const widestRim = 48;

export function aboveWindow(placement: Placement): Surroundings {
  return { placement, presence: 'shown', inCombo: false, inScroller: false, inDocument: false };
}

export function toDesktop(extents: Rect, { own, desktop }: Placement): Rect {
  const { x, y, width, height } = mapRect(extents, own, desktop);
  return { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) };
}

export function isEmpty({ width, height }: Rect): boolean {
  return width === 0 || height === 0;
}

/** Why an element that is not being drawn is not. */
async function absence(element: Element, role: string, around: Surroundings): Promise<Presence> {
  if (element.app.isWeb) {
    if (!around.inDocument || around.inCombo) return 'hidden';
    // The space at which a line wraps is not drawn, but it still keeps two words apart.
    return role === 'text' && (await element.name()) === ' ' ? 'shown' : 'offscreen';
  }
  if (around.inCombo || role.startsWith('menu')) return 'hidden';
  if (collections.has(around.parentRole ?? '') || role === 'listitem') return 'offscreen';
  return around.inScroller && (await element.extents()) ? 'offscreen' : 'hidden';
}

/** LibreOffice's own widgets, unlike the GTK ones among them, forget the menu bar above their root pane. */
async function driftOf(element: Element, kind: Kind, around: Surroundings): Promise<Point | undefined> {
  const { drift, parentExtents } = around;
  if (drift) return kind === 'panel' && (await element.attributes()).toolkit === 'gtk' ? undefined : drift;
  const own = kind === 'root pane' && (await element.extents());
  return own && parentExtents && sameSize(own, parentExtents) ? relativeTo(parentExtents, own) : undefined;
}

/** GTK 4 puts a popover where its parent widget is, not where it shows. Its size gives it away. */
async function popoverDrift(
  element: Element,
  { placement, parentRole }: Surroundings,
): Promise<Point | undefined> {
  const { own, desktop, popovers = [] } = placement;
  const extents = popovers.length > 0 && parentRole !== 'window' && (await element.extents());
  if (!extents) return undefined;
  const fits = (frame: Rect): boolean =>
    [frame.width - extents.width, frame.height - extents.height].every((rim) => rim >= 0 && rim <= widestRim);
  const frame = popovers.map((popover) => mapRect(popover, desktop, own)).find(fits);
  const shift = frame && relativeTo(center(frame), center(extents));
  return shift && { x: Math.round(shift.x), y: Math.round(shift.y) };
}

export async function extentsOf(element: Element, drift: Point | undefined): Promise<Rect | undefined> {
  const extents = await element.extents();
  return extents && drift ? translate(extents, drift) : extents;
}

export async function positionOf(element: Element, around: Surroundings): Promise<Position> {
  const { family } = element.app;
  const [flags, kind, role] = await Promise.all([element.flags(), element.kind(), roleOf(element, around)]);
  if (around.parentRole === undefined) return { role, presence: 'shown', extents: await element.extents() };
  // GTK 4 marks only its windows as showing, and gives no size to what it does not draw.
  const isShowing = flags.has('showing') || (family === 'gtk4' && flags.has('visible'));
  // To Qt, a row that has scrolled out of view is not visible either.
  const isRow = family === 'qt' && collections.has(around.parentRole);
  if (!isShowing && !flags.has('visible') && !isRow) return { role, presence: 'hidden' };
  const popover = family === 'gtk4' && isShowing && !around.drift && (await popoverDrift(element, around));
  if (popover && around.presence === 'shown' && (await isMapped(element)))
    return { role: 'menu', presence: 'shown', drift: popover, extents: await extentsOf(element, popover) };
  const drift = family === 'gtk' ? await driftOf(element, kind, around) : around.drift;
  if (around.presence !== 'shown') return { role, drift, presence: around.presence };
  if (!isShowing) return { role, drift, presence: await absence(element, role, around) };
  // Each frame costs GTK a round trip to the X server, and its boxes neither show nor clip anything.
  if (family === 'gtk' && kind === 'filler') return { role, drift, presence: 'shown' };
  const extents = await extentsOf(element, drift);
  const isUnmapped =
    family === 'gtk4' && extents && !controls.has(around.parentRole) && !(await isMapped(element));
  const presence = isUnmapped ? 'hidden' : presenceAt(extents, element, role, around);
  return {
    role,
    drift,
    presence,
    extents: presence === 'shown' && extents && !isEmpty(extents) ? extents : undefined,
  };
}

/** In GTK 4, a page of a stack keeps its size and its states when another takes its place. */
async function isMapped(element: Element): Promise<boolean> {
  const extents = await element.extents();
  if (!extents || isEmpty(extents)) return true;
  const { x, y } = center(extents);
  return (await element.askIfAble(component.containsInWindow(x, y))) !== false;
}

function presenceAt(
  extents: Rect | undefined,
  { app }: Element,
  role: string,
  around: Surroundings,
): Presence {
  if (app.isWeb) return 'shown';
  if (!extents) return role === 'cell' ? 'offscreen' : 'shown';
  // LibreOffice keeps a second menu bar, which it does not draw.
  if (isEmpty(extents)) return app.family !== 'gtk' || role === 'menubar' ? 'hidden' : 'shown';
  const isPopup = role === 'menu' || (role === 'listbox' && around.inCombo);
  return isPopup || !around.clip || intersect(extents, around.clip) ? 'shown' : 'offscreen';
}

/** The surroundings of an element's children. */
export function within(
  element: Element,
  node: RawNode,
  position: Position,
  around: Surroundings,
): Surroundings {
  const { role, extents } = position;
  const scrolls = node.states.includes('scrollable');
  const opensPopup = role === 'combobox' || menuItems.has(role);
  const clips = scrolls || role === 'menu' || element.app.family === 'qt';
  const outer = role === 'menu' || opensPopup ? undefined : around.clip;
  // Firefox says that the list of a closed combo box is showing.
  const isShut = element.app.family === 'gecko' && role === 'combobox' && !node.states.includes('expanded');
  return {
    placement: around.placement,
    parentRole: role,
    parentExtents: extents,
    drift: position.drift,
    presence: isShut && !node.states.includes('editable') ? 'hidden' : position.presence,
    clip: clips && extents && !opensPopup ? (intersect(extents, outer ?? extents) ?? outer) : outer,
    inCombo: around.inCombo || role === 'combobox',
    inScroller: around.inScroller || scrolls,
    inDocument: around.inDocument || role === 'document',
  };
}
