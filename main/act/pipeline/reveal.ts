import { Failure, isFailure } from '../../base/failure.ts';
import { center, type Rect } from '../../base/geometry.ts';
import { flatten } from '../../base/trees.ts';
import type { RawNode } from '../../desktop/tree.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import { inspect, labelOf, viewOf, type Element } from '../../observe/tree/element.ts';
import { identityOf, is, menuItemRoles } from '../../observe/tree/roles.ts';
import { readTree } from '../../observe/tree/snapshot.ts';
import { scrollBy, scrollersOf, type Travel } from '../scroll/scrolling.ts';
import type { Stage } from './stage.ts';

const ancestorsTried = 6;
const pagingRounds = 8;
/** Movement lags the reply, the more so where scrolling is animated. */
const lagMs = 500;

/** Brings the element into view, or refuses: input never goes to a place where the element is not. */
export async function reveal(stage: Stage, element: Element): Promise<Element> {
  const { call, place } = stage;
  const { node } = element;
  const refuse = (why: string): Failure =>
    new Failure('out_of_view', `${labelOf(call, place, element)} ${why}`);
  if (viewOf(place, element)) return element;
  // These take their action while their menu or list is closed.
  if (
    menuItemRoles.has(node.role) ||
    (node.role === 'option' && element.ancestors.some(({ role }) => role === 'combobox'))
  )
    return element;
  if (is(node, 'hidden'))
    throw refuse('is not displayed. Open the tab, section or list that holds it first.');
  if (!is(node, 'offscreen') && !(node.frame && node.frame.width > 0 && node.frame.height > 0))
    return element;
  if (!call.host.settings.current.scrollIntoView) throw refuse('is out of view. Scroll to it first.');

  const shown = await stage.prepare(async () => (await byAction(stage, element)) ?? byPaging(stage, element));
  if (!shown) throw refuse('could not be scrolled into view. Scroll to it, then read the window again.');
  // A virtualized list hands its elements to other rows as it scrolls.
  if (shown.node.name !== node.name) {
    throw new Failure(
      'stale_element',
      `The element that was ${JSON.stringify(identityOf(node))} changed while scrolling. Read the window again.`,
    );
  }
  return { ...shown, node: { ...shown.node, children: node.children } };
}

async function byAction(stage: Stage, element: Element): Promise<Element | undefined> {
  const { window } = element;
  const lineage = [element.node, ...element.ancestors];
  for (const [depth, node] of lineage.slice(0, 1 + ancestorsTried).entries()) {
    if (depth > 0 && viewOf(stage.place, { window, node, ancestors: lineage.slice(depth + 1) })) break;
    try {
      await stage.perform({ window, node }, { type: 'scroll_into_view' });
    } catch (error) {
      if (isFailure(error, 'unsupported')) continue;
      throw error;
    }
    const now = await comeToRest(stage, element);
    if (viewOf(stage.place, now)) return now;
  }
  return undefined;
}

async function byPaging(stage: Stage, start: Element): Promise<Element | undefined> {
  let element = await inspect(stage.place, start.window, start.node.handle);
  for (let round = 0; round < pagingRounds && !viewOf(stage.place, element); round++) {
    const step = await nextStep(stage, element);
    if (!step) return undefined;
    try {
      await scrollBy(stage, step.scroller, step.travel);
    } catch (error) {
      if (isFailure(error, 'background_unavailable')) return undefined;
      throw error;
    }
    element = await comeToRest(stage, element);
  }
  return viewOf(stage.place, element) && element;
}

/** The element once it has come into view or moved, and then stopped. */
async function comeToRest({ place, call, traits }: Stage, element: Element): Promise<Element> {
  const tracker = trackerOf(place);
  const where = ({ node }: Element): string => JSON.stringify(node.frame);
  let last = element;
  await tracker.until(lagMs + (traits.geometryLagMs ?? 0), call.signal, async () => {
    const previous = last;
    last = await inspect(place, element.window, element.node.handle);
    const arrived = viewOf(place, last) !== undefined || where(last) !== where(element);
    if (!arrived) return undefined;
    return (
      (previous !== element && where(last) === where(previous)) ||
      (await tracker.calms('any', 20, 0, call.signal)) ||
      undefined
    );
  });
  return inspect(place, element.window, element.node.handle);
}

/** The scroller that hides the element, and how many of its pages away the element is. */
async function nextStep(
  stage: Stage,
  element: Element,
): Promise<{ scroller: Element; travel: Travel } | undefined> {
  const { frame } = element.node;
  const scrollers = scrollersOf(element).filter(({ node }) => node !== element.node);
  for (const scroller of scrollers) {
    const port = scroller.node.frame;
    if (!port) continue;
    const travel = frame && frame.height > 0 ? travelTo(frame, port) : await travelByRank(stage, element);
    if (travel) return { scroller, travel };
  }
  return undefined;
}

function travelTo(frame: Rect, port: Rect): Travel | undefined {
  const [to, from] = [center(frame), center(port)];
  const [across, down] = [(to.x - from.x) / port.width, (to.y - from.y) / port.height];
  if (Math.abs(down) >= 0.5) return { axis: 'y', pages: down };
  return Math.abs(across) >= 0.5 ? { axis: 'x', pages: across } : undefined;
}

/** Rows out of view often have no frame, but their rank among their siblings tells how far they are. */
async function travelByRank(
  { place }: Stage,
  { window, node, ancestors }: Element,
): Promise<Travel | undefined> {
  const lineage = [node, ...ancestors];
  const depth = lineage.findIndex((one) => !is(one, 'offscreen'));
  const [container, member] = [lineage[depth], lineage[depth - 1]];
  if (!container || !member) return undefined;
  const { root } = await readTree(place, window, member.cell ? 'visible' : 'all', container.handle);
  const siblings = member.cell
    ? flatten(root?.children ?? []).filter(({ cell }) => cell)
    : (root?.children ?? []);
  const rankOf = (one: RawNode): number =>
    one.cell?.row ?? siblings.findIndex(({ handle }) => handle === one.handle);
  const inView = siblings.filter((one) => !is(one, 'offscreen') && !is(one, 'hidden')).map(rankOf);
  if (inView.length === 0) return undefined;
  const [first, last, rank] = [Math.min(...inView), Math.max(...inView), rankOf(member)];
  if (rank >= first && rank <= last && member.cell) {
    const leftmost = Math.min(...siblings.map(({ cell }) => cell?.column ?? Infinity));
    return { axis: 'x', pages: member.cell.column < leftmost ? -0.9 : 0.9 };
  }
  return { axis: 'y', pages: (rank - (first + last) / 2) / (last - first + 1) };
}
