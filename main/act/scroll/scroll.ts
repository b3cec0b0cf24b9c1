import { areaOf, center, wholePixel } from '../../base/geometry.ts';
import { count } from '../../base/quote.ts';
import { flatten, nodesIn } from '../../base/trees.ts';
import type { Modifier } from '../../desktop/input.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import { inspect, viewOf, type Element } from '../../observe/tree/element.ts';
import { is } from '../../observe/tree/roles.ts';
import { readSnapshot, recentSnapshot, rootsOf } from '../../observe/tree/snapshot.ts';
import type { Place } from '../../session/desk.ts';
import type { Session } from '../../session/session.ts';
import type { Snapshot } from '../../session/states.ts';
import { keyWindowOf } from '../focus/key-window.ts';
import type { Done } from '../pipeline/pipeline.ts';
import { noQuietRoute, routeFor } from '../pipeline/routes.ts';
import type { Stage } from '../pipeline/stage.ts';
import { aim, announce, hasTarget, type TargetArgs } from '../pipeline/target.ts';
import { scrollbarIn, scrollBy, scrollersOf, scrollingEnds, turnWheel, type Travel } from './scrolling.ts';

export interface ScrollArgs extends TargetArgs {
  direction: 'up' | 'down' | 'left' | 'right';
  pages?: number;
  modifiers?: Modifier[];
  input_method?: string;
}

export async function scroll(stage: Stage, args: ScrollArgs): Promise<Done> {
  const { direction, pages = 1, modifiers = [], input_method: method } = args;
  const axis = direction === 'up' || direction === 'down' ? 'y' : 'x';
  const travel: Travel = { axis, pages: direction === 'up' || direction === 'left' ? -pages : pages };
  const target = hasTarget(args) ? await aim(stage, args, { evenDisabled: true }) : undefined;
  const summary = announce(
    stage,
    `scroll ${target ? `${target.label} ` : ''}${direction} ${count(pages, 'page')}`,
  );
  const scroller = target
    ? await nearestScroller(stage.place, target.element, axis)
    : await mainScroller(stage.call.session, stage.place, axis);

  // At a point, and with modifiers, it is the wheel that is meant: a map zooms by it.
  const route = routeFor(stage, 'wheel', method);
  if (scroller && modifiers.length === 0 && !(target?.byPoint && route))
    await scrollBy(stage, scroller, { ...travel, from: target?.spot?.point }, method);
  else {
    if (!route) throw noQuietRoute(stage, 'wheel');
    const window = keyWindowOf(stage.call.session, stage.place);
    const port = (scroller && viewOf(stage.place, scroller)?.area) ?? window.frame;
    const spot = target?.spot ?? { window, point: wholePixel(center(port)) };
    await turnWheel(stage, route, spot, port, travel, modifiers);
  }
  await scrollingEnds(stage);
  await geometryCatchesUp(stage, pages);
  const before = stage.before && layoutOf(stage.before.snapshot);
  return { summary, verify: (after) => (layoutOf(after) === before ? undefined : 'applied') };
}

/** Frames from before or during the scroll would send the next click astray. */
async function geometryCatchesUp({ place, call, traits, before }: Stage, pages: number): Promise<void> {
  if (!traits.geometryLagMs || !before) return;
  const layout = async (): Promise<string> => layoutOf(await readSnapshot(place));
  let known = call.trace.route === 'accessibility' ? layoutOf(before.snapshot) : await layout();
  // Several pages can arrive in several updates, so then only a quiet spell shows that the last has come.
  for (let updates = pages > 1 ? 3 : 1; updates > 0; updates--) {
    const newer = await trackerOf(place).until(traits.geometryLagMs, call.signal, async () => {
      const now = await layout();
      return now === known ? undefined : now;
    });
    if (newer === undefined) return;
    known = newer;
  }
}

/** Where everything is, since scrolling a little changes nothing else. */
function layoutOf(snapshot: Snapshot): string {
  const places = flatten(rootsOf(snapshot)).map(({ frame, role, value }) =>
    role === 'scrollbar'
      ? value
      : frame && [frame.x - snapshot.window.frame.x, frame.y - snapshot.window.frame.y],
  );
  return JSON.stringify(places);
}

/** A view and the pane around it may both claim to scroll. The one with the scrollbar does. */
export async function nearestScroller(
  place: Place,
  element: Element | undefined,
  axis: Travel['axis'],
): Promise<Element | undefined> {
  const scrollers = element ? scrollersOf(element) : [];
  const inView = flatten(rootsOf(await recentSnapshot(place)));
  const [nearest, outer] = scrollers;
  const hasBar = (one?: Element): boolean =>
    inView.some((node) => node.handle === one?.node.handle && scrollbarIn(node, axis));
  return !hasBar(nearest) && hasBar(outer) ? outer : nearest;
}

/** The largest scroller of the window that has the keys. */
export async function mainScroller(
  session: Session,
  place: Place,
  axis: Travel['axis'],
): Promise<Element | undefined> {
  const window = keyWindowOf(session, place);
  const { root } = (await recentSnapshot(place)).parts.find((part) => part.window.id === window.id) ?? {};
  const all = nodesIn(root).filter((node) => is(node, 'scrollable'));
  const movable = all.filter((node) => scrollbarIn(node, axis));
  const [largest] = (movable.length > 0 ? movable : all).sort((a, b) => areaOf(b.frame) - areaOf(a.frame));
  return largest && inspect(place, window, largest.handle);
}
