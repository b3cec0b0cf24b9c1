import { intersect, mapRect, type Rect } from '../../../base/geometry.ts';
import type { RawNode } from '../../tree.ts';
import type { Element } from './element.ts';
import { type Ancestry, collections, menuItems, roleOf } from './roles.ts';

/** A window's area in the toolkit's coordinates, and the same area on the desktop. */
export interface Placement {
  own: Rect;
  desktop: Rect;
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
}

export interface Position {
  role: string;
  presence: Presence;
  extents?: Rect;
}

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
async function absence(element: Element, around: Surroundings): Promise<Presence> {
  if (element.app.isWeb) return around.inDocument && !around.inCombo ? 'offscreen' : 'hidden';
  if (around.inCombo) return 'hidden';
  if (collections.has(around.parentRole ?? '') || (await element.flags()).has('selectable')) {
    return around.parentRole?.startsWith('menu') ? 'hidden' : 'offscreen';
  }
  return around.inScroller && (await element.extents()) ? 'offscreen' : 'hidden';
}

export async function positionOf(element: Element, around: Surroundings): Promise<Position> {
  const { family, isWeb } = element.app;
  const [flags, kind, role] = await Promise.all([element.flags(), element.kind(), roleOf(element, around)]);
  if (around.parentRole === undefined) return { role, presence: 'shown', extents: await element.extents() };
  // GTK 4 marks only its windows as showing, and gives no size to what it does not draw.
  const isShowing = flags.has('showing') || (family === 'gtk4' && flags.has('visible'));
  if (!isShowing && !flags.has('visible')) return { role, presence: 'hidden' };
  if (around.presence !== 'shown') return { role, presence: around.presence };
  if (!isShowing) return { role, presence: await absence(element, around) };
  // Each frame costs GTK a round trip to the X server, and its boxes neither show nor clip anything.
  if (family === 'gtk' && kind === 'filler') return { role, presence: 'shown' };
  const extents = await element.extents();
  if (!extents) return { role, presence: role === 'cell' && !isWeb ? 'offscreen' : 'shown' };
  if (isEmpty(extents)) return { role, presence: family === 'qt' || family === 'gtk4' ? 'hidden' : 'shown' };
  const isPopup = role === 'menu' || (role === 'listbox' && around.inCombo);
  const isClipped = !isWeb && !isPopup && around.clip && !intersect(extents, around.clip);
  return isClipped ? { role, presence: 'offscreen' } : { role, presence: 'shown', extents };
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
    presence: isShut && !node.states.includes('editable') ? 'hidden' : position.presence,
    clip: clips && extents && !opensPopup ? (intersect(extents, outer ?? extents) ?? outer) : outer,
    inCombo: around.inCombo || role === 'combobox',
    inScroller: around.inScroller || scrolls,
    inDocument: around.inDocument || role === 'document',
  };
}
