import { center, distance, type Rect } from '../../../base/geometry.ts';
import type { Window } from '../../scene.ts';
import type { Application } from './application.ts';
import { rootPath } from './calls.ts';
import { unanswered } from './dbus/call.ts';
import { Element } from './element.ts';
import { looseMenus } from './loose-menus.ts';
import { isEmpty, type Placement } from './position.ts';
import type { Family } from './vocabulary.ts';

export interface TopLevel {
  element: Element;
  placement: Placement;
}

/** How far a title bar or a shadow can set a toolkit's idea of a window apart from the X server's. */
const decoration = 120;
/** Room of up to this much around GTK 4 content, in its own units, is taken for a border. */
const widestBorder = 8;
const rememberedWindows = 200;

/** Toolkits count in their own units on a scaled display, and GTK 4 from the corner of the window. */
export function place(family: Family, own: Rect, frame: Rect): Placement {
  if (family === 'qt') return { own, desktop: frame };
  const scale = Math.max(1, Math.round(frame.width / own.width));
  const [width, height] = [own.width * scale, own.height * scale];
  if (family !== 'gtk4') return { own, desktop: { x: own.x * scale, y: own.y * scale, width, height } };
  // Any other difference means that the window is changing size, and its content keeps to the corner.
  const border = (spare: number): number => (spare > 0 && spare / 2 <= widestBorder * scale ? spare / 2 : 0);
  const corner = { x: frame.x + border(frame.width - width), y: frame.y + border(frame.height - height) };
  return { own, desktop: { ...corner, width, height } };
}

async function topLevel(element: Element, window: Window): Promise<TopLevel | undefined> {
  const [flags, extents] = await Promise.all([element.flags(), element.extents()]);
  if (!(flags.has('visible') || flags.has('showing')) || !extents || isEmpty(extents)) return undefined;
  return { element, placement: place(element.app.family, extents, window.frame) };
}

/** How badly a top-level fits the window. Nothing if it cannot be that window. */
async function misfit({ element, placement }: TopLevel, window: Window): Promise<number | undefined> {
  const { frame } = window;
  const { own } = placement;
  const scale = frame.width / own.width;
  const isScaledQt = element.app.family === 'qt' && Math.abs(own.height * scale - frame.height) <= scale;
  const qtArea = isScaledQt ? { ...frame, x: own.x * scale, y: own.y * scale } : own;
  const area = element.app.family === 'qt' ? qtArea : placement.desktop;
  const apart =
    distance(center(area), center(frame)) +
    Math.max(Math.abs(area.width - frame.width), Math.abs(area.height - frame.height));
  const hasTitle = (await element.name()) === window.title;
  if (window.kind === 'popup') return apart <= decoration / 4 ? apart : undefined;
  if (apart <= decoration * Math.max(1, scale)) return apart + (hasTitle ? 0 : decoration);
  return hasTitle && window.title ? apart + 4 * decoration : undefined;
}

/** Twins that nothing else tells apart are paired in the order of their making. Qt lists the newest first. */
function pairByAge(twins: TopLevel[], window: Window, others: Window[]): TopLevel | undefined {
  const isPlaced = twins[0]?.element.app.family !== 'gtk4';
  const sides = ['width', 'height', ...(isPlaced ? (['x', 'y'] as const) : [])] as const;
  const isTwin = ({ pid, title, frame }: Window): boolean =>
    pid === window.pid && title === window.title && sides.every((side) => frame[side] === window.frame[side]);
  const ids = others.filter(isTwin).map(({ id }) => id);
  if (ids.length !== twins.length) return undefined;
  const oldestFirst = twins[0]?.element.app.family === 'qt' ? twins.toReversed() : twins;
  return oldestFirst[ids.sort((a, b) => a - b).indexOf(window.id)];
}

/** A GTK 4 window's popovers hang in its tree. */
export async function withPopovers(
  top: TopLevel,
  window: Window,
  listWindows: () => Promise<Window[]>,
): Promise<TopLevel> {
  if (top.element.app.family !== 'gtk4') return top;
  const popups = (await listWindows()).filter(({ kind, owner }) => kind === 'popup' && owner === window.id);
  return { ...top, placement: { ...top.placement, popovers: popups.map(({ frame }) => frame) } };
}

/** The accessible top-level that an X window shows. AT-SPI knows nothing of X windows. */
export async function findTopLevel(
  app: Application,
  window: Window,
  listWindows: () => Promise<Window[]>,
): Promise<TopLevel | undefined> {
  const path = app.windows.get(window.id);
  const known = path && (await topLevel(new Element(app, path), window).catch(unanswered));
  if (known) return known;

  const rate = async (element: Element): Promise<{ top: TopLevel; score: number } | undefined> => {
    const top = await topLevel(element, window);
    const score = top && (await misfit(top, window));
    return top && score !== undefined ? { top, score } : undefined;
  };
  const rateAll = async (elements: Element[]): Promise<{ top: TopLevel; score: number }[]> =>
    (await Promise.all(elements.map((element) => rate(element).catch(unanswered)))).filter((one) => !!one);
  const candidates = await rateAll(await new Element(app, rootPath).children());
  if (candidates.length === 0 && window.kind === 'popup')
    return (await rateAll(await looseMenus(app)))[0]?.top;
  const best = Math.min(...candidates.map(({ score }) => score));
  const twins = candidates.filter(({ score }) => score === best).map(({ top }) => top);
  const found = twins.length > 1 ? pairByAge(twins, window, await listWindows()) : twins[0];
  // A match by title alone is made again each time, and toolkits reuse a popup's window for other menus.
  if (found && best < 4 * decoration && window.kind !== 'popup') {
    if (app.windows.size >= rememberedWindows) app.windows.clear();
    app.windows.set(window.id, found.element.path);
  }
  return found;
}
