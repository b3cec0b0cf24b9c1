import { Failure } from '../../base/failure.ts';
import { center, contains, wholePixel, type Point, type Rect } from '../../base/geometry.ts';
import { flatten, nodesIn } from '../../base/trees.ts';
import type { InputRoute, Modifier } from '../../desktop/input.ts';
import type { RawNode } from '../../desktop/tree.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import type { Spot } from '../../observe/images/points.ts';
import { viewOf, type Element } from '../../observe/tree/element.ts';
import { is, valueRoles } from '../../observe/tree/roles.ts';
import { readTree } from '../../observe/tree/snapshot.ts';
import { firstRoute, noQuietRoute, routeFor } from '../pipeline/routes.ts';
import type { Stage } from '../pipeline/stage.ts';
import { stepping } from './stepping.ts';

export interface Travel {
  axis: 'x' | 'y';
  /** Positive is down or right. */
  pages: number;
  /** The wheel turns by whole notches: as near as it can, rather than never too far. */
  nearest?: boolean;
  /** How many rows a page has, in a table or list. */
  rowsInView?: number;
  /** Where it was aimed, which tells apart the lists within a page. */
  from?: Point;
}

export interface Scrollbar {
  node: RawNode;
  value: number;
  min: number;
  max: number;
}

/** A page leaves a strip of the last one in view, so that nothing is skipped. */
const pageShare = 0.9;
const notchesPerBatch = 20;
const mostNotches = 100_000;
const pageActions = {
  x: { back: 'scroll_left', on: 'scroll_right' },
  y: { back: 'scroll_up', on: 'scroll_down' },
};

/** The element itself, if it scrolls, and the scrollers around it, nearest first. */
export function scrollersOf({ window, node, ancestors }: Element): Element[] {
  const lineage = [node, ...ancestors];
  return lineage.flatMap((one, depth) =>
    is(one, 'scrollable') ? { window, node: one, ancestors: lineage.slice(depth + 1) } : [],
  );
}

/** The scroller's own bar for an axis, if there is anything to scroll. */
export function scrollbarIn(scroller: RawNode, axis: Travel['axis']): Scrollbar | undefined {
  const near = scroller.children.flatMap((child) =>
    child.role === 'generic' && !is(child, 'scrollable') ? child.children : child,
  );
  for (const node of near) {
    const { role, frame, range, value } = node;
    if (role !== 'scrollbar' || !frame || !range || range.max <= range.min) continue;
    if (frame.height > frame.width === (axis === 'y')) return { node, value: Number(value), ...range };
  }
  return undefined;
}

/** Scrolls by the most exact route that the scroller offers: its actions, its scrollbar, or the wheel. */
export async function scrollBy(
  stage: Stage,
  scroller: Element,
  travel: Travel,
  method?: string,
): Promise<void> {
  const { axis, pages } = travel;
  const { window } = scroller;
  const view = viewOf(stage.place, scroller);
  const content =
    (await readTree(stage.place, window, 'visible', scroller.node.handle)).root ?? scroller.node;
  const action = pageActions[axis][pages < 0 ? 'back' : 'on'];
  const wheelRoute = routeFor(stage, 'wheel', method);
  const wheelOnly = method === 'global' || method === 'app_post';
  const hasAction = !wheelOnly && scroller.node.actions.includes(action);
  const bar = wheelOnly ? undefined : scrollbarIn(content, axis);

  const byActions = async (): Promise<void> => {
    for (let page = 0; page < Math.max(1, Math.round(Math.abs(pages))); page++) {
      await stage.perform(scroller, { type: 'invoke', action });
    }
  };
  const byBar = async ({ node, value, min, max }: Scrollbar): Promise<void> => {
    const wanted = value + pages * pageShare * pageLength(content, axis, max - min);
    await stage.perform(
      { window, node },
      { type: 'set_number', value: Math.min(max, Math.max(min, wanted)) },
    );
  };
  const byWheel =
    wheelRoute &&
    view &&
    ((): Promise<void> => {
      const spot = { window: view.window, point: calmPoint(view.area, content) };
      const rowsInView = rowsIn(content, axis)?.shown;
      return turnWheel(stage, wheelRoute, spot, view.area, { ...travel, rowsInView });
    });
  await firstRoute(
    [
      hasAction && Number.isInteger(pages) && byActions,
      bar && (() => byBar(bar)),
      byWheel,
      hasAction && byActions,
      !wheelOnly && view && stepping(stage, { ...scroller, node: content }, view.area, travel, pageShare),
    ],
    () => noQuietRoute(stage, 'wheel'),
  );
}

function rowsIn(scroller: RawNode, axis: Travel['axis']): { shown: number; total: number } | undefined {
  const rows = axis === 'y' ? nodesIn(scroller).find((node) => node.rows)?.rows : undefined;
  return rows && { shown: rows.last - rows.first + 1, total: rows.total };
}

/** One page in a scrollbar's own units, which may be pixels, rows or a share of the whole. */
function pageLength(scroller: RawNode, axis: Travel['axis'], span: number): number {
  const side = axis === 'y' ? 'height' : 'width';
  const port = scroller.frame?.[side] ?? 0;
  const inside = nodesIn(scroller);
  const { shown = 0, total = 0 } = rowsIn(scroller, axis) ?? {};
  // A sheet's bar covers only the rows in use.
  if (total > shown)
    return Math.max((span * shown) / (total - shown), span > 1 && span < total ? Math.min(shown, span) : 0);
  const whole = Math.max(...inside.slice(0, 50).map(({ frame }) => frame?.[side] ?? 0));
  if (whole > port + 1) return (span * port) / (whole - port);
  // A share of a length that is unknown: a tenth moves on without leaping to the end.
  return span > 1 ? port : span / 10;
}

/** The wheel would change a slider or a choice under it, or scroll an inner list instead. */
function calmPoint(area: Rect, scroller: RawNode): Point {
  // A sheet and the pane with its bars both claim to scroll.
  const isOwnView = (node: RawNode): boolean => node.role === 'document' && scroller.children.includes(node);
  const greedy = flatten(scroller.children).filter(
    (node) => valueRoles.has(node.role) || (is(node, 'scrollable') && !isOwnView(node)),
  );
  const { x, y } = center(area);
  const choices = [x, area.x + area.width * 0.9, area.x + 3].flatMap((across) =>
    [y, area.y + 3].map((down) => wholePixel({ x: across, y: down })),
  );
  const free = choices.find((point) => !greedy.some(({ frame }) => frame && contains(frame, point)));
  return free ?? wholePixel({ x, y });
}

export function notchesFor(
  { traits }: Stage,
  port: Rect,
  { axis, pages, nearest, rowsInView }: Travel,
): number {
  const side = axis === 'y' ? port.height : port.width;
  const byRows = traits.notchRows && rowsInView ? (side * traits.notchRows) / rowsInView : undefined;
  // GTK's rule, which is also a fair guess for toolkits that scroll by lines.
  const notch = traits.notchLength ?? byRows ?? side ** (2 / 3);
  const notches = (Math.abs(pages) * side) / notch;
  return Math.sign(pages) * (nearest ? Math.round(notches) : Math.max(1, Math.floor(notches)));
}

export async function turnWheel(
  stage: Stage,
  route: InputRoute,
  spot: Spot,
  port: Rect,
  travel: Travel,
  modifiers: Modifier[] = [],
): Promise<void> {
  const notches = notchesFor(stage, port, travel);
  if (Math.abs(notches) > mostNotches)
    throw new Failure('limit_exceeded', 'That is too far to scroll by the wheel.');
  const channel = { window: spot.window, route };
  await stage.post(channel, (hands) => [...hands.press(modifiers), hands.move(spot.point)]);
  // Chromium merges turns that come close together, and goes no more than a page for the lot.
  const onePage = notchesFor(stage, port, { axis: travel.axis, pages: 1 });
  const burst = stage.traits.notchLength ? Math.min(onePage, notchesPerBatch) : notchesPerBatch;
  const tracker = trackerOf(stage.place);
  for (let left = Math.abs(notches); left > 0; left -= burst) {
    const [turn, repaints] = [Math.sign(notches) * Math.min(left, burst), tracker.counts.any];
    await stage.post(channel, (hands) => [travel.axis === 'y' ? hands.wheel(0, turn) : hands.wheel(turn, 0)]);
    if (left <= burst || !stage.traits.notchLength) continue;
    await tracker.changes('any', repaints, 100, stage.call.signal);
    await tracker.calms('any', 20, 100, stage.call.signal);
  }
}

/** Scrolling is often animated, and announces nothing but repaints. */
export async function scrollingEnds({ place, call }: Stage): Promise<void> {
  await trackerOf(place).calms('any', 40, 600, call.signal);
}
