// Scrolls a web page that offers no bar, no page actions and no wheel, by bringing into view what lies beyond its edge.
import { Failure, isFailure } from '../../base/failure.ts';
import { center, contains, type Point, type Rect } from '../../base/geometry.ts';
import { flatten } from '../../base/trees.ts';
import type { RawNode } from '../../desktop/tree.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import { inspect, viewOf, type Element } from '../../observe/tree/element.ts';
import { is } from '../../observe/tree/roles.ts';
import { readTree } from '../../observe/tree/snapshot.ts';
import type { Route } from '../pipeline/routes.ts';
import type { Stage } from '../pipeline/stage.ts';
import type { Travel } from './scrolling.ts';

const arrivalMs = 1_000;

/** The route, if the scroller is a page or holds one. A page counts as `share` of the area. */
export function stepping(stage: Stage, scroller: Element, area: Rect, travel: Travel, share: number): Route {
  const length = Math.abs(travel.pages) * share * (travel.axis === 'y' ? area.height : area.width);
  const isPage = [scroller.node, ...scroller.node.children].some(({ role }) => role === 'document');
  return isPage && (() => step(stage, scroller, travel.from ?? center(area), travel, length));
}

/** Browsers centre what they bring into view, so a step is half a view. None is taken that would go too far. */
async function step(
  stage: Stage,
  scroller: Element,
  from: Point,
  travel: Travel,
  length: number,
): Promise<void> {
  const { place, call } = stage;
  const { root } = await readTree(place, scroller.window, 'all', scroller.node.handle);
  const lead = ({ frame }: RawNode): number =>
    frame ? Math.sign(travel.pages) * (center(frame)[travel.axis] - from[travel.axis]) : 0;
  const look = ({ handle }: RawNode): Promise<Element | undefined> =>
    inspect(place, scroller.window, handle).catch((error: unknown) => {
      if (isFailure(error, 'stale_element')) return undefined;
      throw error;
    });
  const ahead = (root ? outOfView(root, from, travel) : []).filter((node) => !node.frame || lead(node) > 0);

  let [left, steps] = [length, 0];
  for (const node of ahead) {
    call.signal.throwIfAborted();
    const before = await look(node);
    if (!before || viewOf(place, before) || lead(before.node) <= 0) continue;
    await stage.perform(before, { type: 'scroll_into_view' });
    steps++;
    const after = await trackerOf(place).until(arrivalMs, call.signal, async () => {
      const now = await look(node);
      return now && viewOf(place, now) && now;
    });
    if (!after) return;
    const moved = lead(before.node) - lead(after.node);
    left -= moved;
    if (left < moved) return;
  }
  if (steps === 0) {
    throw new Failure(
      'background_unavailable',
      'The page lists nothing further that way, so it is probably at its end. It ignores the wheel in the background; try press_key page_down or page_up.',
    );
  }
}

/**
 * The leaves that are scrolled away, in the order of travel. As with the wheel, those of the list at the point
 * come first, and a list beside it is left alone. Their frames tell no distance: Chromium moves them to the edge.
 */
function outOfView(parent: RawNode, point: Point, travel: Travel): RawNode[] {
  const holder = parent.children.findLast(
    (child) => !is(child, 'offscreen') && child.frame && contains(child.frame, point),
  );
  const isInLine = ({ frame }: RawNode): boolean =>
    frame !== undefined && contains(frame, { ...point, [travel.axis]: frame[travel.axis] });
  const others = parent.children.filter(
    (child) => child !== holder && (is(child, 'offscreen') || isInLine(child)),
  );
  const leaves = flatten(others).filter((node) => node.children.length === 0 && is(node, 'offscreen'));
  return [
    ...(holder ? outOfView(holder, point, travel) : []),
    ...(travel.pages < 0 ? leaves.reverse() : leaves),
  ];
}
