import { Failure, isFailure } from '../../base/failure.ts';
import { center, contains, intersect, type Rect } from '../../base/geometry.ts';
import { quoteCut } from '../../base/quote.ts';
import { flatten, nodesIn } from '../../base/trees.ts';
import type { Window } from '../../desktop/scene.ts';
import type { RawNode } from '../../desktop/tree.ts';
import type { Call } from '../../session/call.ts';
import type { Place } from '../../session/desk.ts';
import type { Snapshot } from '../../session/states.ts';
import { trackerOf } from '../changes/tracker.ts';
import type { Spot } from '../images/points.ts';
import { matchLocator, needlessFor } from '../locator/match.ts';
import { parseLocator, type Locator } from '../locator/syntax.ts';
import { indexFor, titleOf, titleOfNode } from '../outline/render.ts';
import { blockerOf, groupOf } from '../windows/place.ts';
import { contentRoles, identityOf, is, menuItemRoles, opensList } from './roles.ts';
import { isIncomplete, readSnapshot, readTree, recentSnapshot, rootsOf } from './snapshot.ts';

/** An element as it is now. */
export interface Element {
  window: Window;
  node: RawNode;
  /** Its parent first. */
  ancestors: RawNode[];
}

export interface Match {
  window: Window;
  node: RawNode;
}

/** A read that has only just ended is as good as another. */
const freshMs = 30;

export async function inspect(place: Place, window: Window, handle: string): Promise<Element> {
  const [node, ...ancestors] = await place.desk.desktop.lineage(window, handle);
  if (!node) throw new Failure('stale_element', 'The element is gone. Read the window again.');
  return { window, node, ancestors };
}

/** The element behind an index, provided that it is still what the client saw. */
export async function elementByIndex({ session }: Call, place: Place, index: number): Promise<Element> {
  const seen = session.references.get(index);
  if (seen.sight)
    throw new Failure(
      'unsupported',
      `[${index}] was seen in pixels and has no tree. Click it, or type at it.`,
    );
  const stale = (why: string): Failure =>
    new Failure(
      'stale_element',
      `[${index}] ${titleOf(seen)} ${why}. Read the window again with get_app_state.`,
    );
  const window = seen.desk === place.desk && groupOf(place).find(({ id }) => id === seen.windowId);
  if (!window) throw stale(`is not in window ${place.window.id}`);
  const element = await inspectWithContent(place, window, seen.handle).catch((error: unknown) => {
    throw isFailure(error, 'stale_element') ? stale('is gone') : error;
  });
  const { node } = element;
  if (node.role !== seen.role || identityOf(node) !== seen.name)
    throw stale(`has become ${titleOfNode(node)}`);
  return element;
}

/** With its children, if it takes its name from them. */
async function inspectWithContent(place: Place, window: Window, handle: string): Promise<Element> {
  const element = await inspect(place, window, handle);
  const namedByContent = !element.node.name && contentRoles.has(element.node.role);
  const whole = namedByContent ? (await readTree(place, window, 'all', handle)).root : undefined;
  return { ...element, node: { ...element.node, children: whole?.children ?? [] } };
}

export function matchesIn(snapshot: Snapshot, locator: Locator, parts = snapshot.parts): Match[] {
  const roots = rootsOf({ parts });
  const found = new Map(matchLocator(locator, roots).map((node) => [node.handle, node]));
  if (found.size === 0 || parts.length === 1)
    return [...found.values()].map((node) => ({ node, window: parts[0]?.window ?? snapshot.window }));
  return parts.flatMap(({ root, window }) =>
    nodesIn(root)
      .filter(({ handle }) => found.delete(handle))
      .map((node) => ({ node, window })),
  );
}

/** The one element that a locator means. What lies behind a modal dialog cannot be meant. */
export async function elementByLocator(call: Call, place: Place, source: string): Promise<Element> {
  const locator = parseLocator(source);
  const reachable = ({ parts }: Snapshot): Snapshot['parts'] =>
    parts.filter(
      ({ window }) => !blockerOf(place, place.scene.windows.find(({ id }) => id === window.id) ?? window),
    );
  const search = (snapshot: Snapshot): Match[] => matchesIn(snapshot, locator, reachable(snapshot));
  const snapshot = await snapshotToSearch(place, locator, (one) => search(one).length > 0);
  const matches = search(snapshot);
  const [match] = matches;
  if (!match) {
    const problem = rootsOf(snapshot).length === 0 && snapshot.parts.at(-1)?.problem;
    if (problem) throw new Failure('element_not_found', problem);
    const why = reachable(snapshot).length < snapshot.parts.length ? ' in the open modal dialog' : '';
    const doubt = isIncomplete(snapshot) ? ', though the tree could not be read whole' : '';
    throw new Failure(
      'element_not_found',
      `Nothing matches ${quoteCut(source, 200)}${why}${doubt}. Look with get_app_state and its query.`,
    );
  }
  if (matches.length > 1) {
    const lines = matches.slice(0, 10).map(({ node, window }) => {
      const index = indexFor(call.session, place.desk, { node, windowId: window.id });
      return `[${index}] ${titleOfNode(node)}`;
    });
    const advice = `${matches.length} elements match. Pass one as element_index, or narrow the locator:`;
    throw new Failure('ambiguous_target', [advice, ...lines].join('\n'));
  }
  const element = await inspect(place, match.window, match.node.handle);
  return { ...element, node: { ...element.node, children: match.node.children } };
}

async function snapshotToSearch(
  place: Place,
  locator: Locator,
  hasMatch: (snapshot: Snapshot) => boolean,
): Promise<Snapshot> {
  const tracker = trackerOf(place);
  // Only a window with nothing out of view can prove from what is in view that there is one match.
  const last = tracker.lastRead?.snapshot;
  const inView = last && hasMoreOutOfView(last) ? undefined : await recentSnapshot(place, freshMs);
  if (inView && !hasMoreOutOfView(inView) && hasMatch(inView)) return inView;
  const readAll = (): Promise<Snapshot> => readSnapshot(place, 'all', needlessFor(locator));
  const events = tracker.counts.structure;
  const whole = await readAll();
  // An element that the app replaced in the middle of the read is missing from it.
  return tracker.counts.structure === events || hasMatch(whole) ? whole : readAll();
}

function hasMoreOutOfView(snapshot: Snapshot): boolean {
  const nodes = flatten(rootsOf(snapshot));
  return isIncomplete(snapshot) || nodes.some((node) => node.rows || (node.omitted && !opensList(node)));
}

export async function elementAt(place: Place, { window, point }: Spot): Promise<Element | undefined> {
  try {
    const handle = await place.desk.desktop.hitTest(window, point);
    return handle === undefined ? undefined : await inspect(place, window, handle);
  } catch (error) {
    if (isFailure(error, 'stale_element', 'unsupported')) return undefined;
    throw error;
  }
}

/** The part of the element that is in view, and the window that shows it. */
export function viewOf(
  place: Place,
  { window, node, ancestors }: Element,
): { area: Rect; window: Window } | undefined {
  const { frame } = node;
  if (!frame || is(node, 'offscreen') || is(node, 'hidden')) return undefined;
  const inMenu =
    [node, ...ancestors].some(({ role }) => role === 'menu' || role === 'listbox' || role === 'option') ||
    menuItemRoles.has(node.role);
  const popup =
    inMenu && groupOf(place).find((one) => one.kind === 'popup' && contains(one.frame, center(frame)));
  const clips = popup ? [] : ancestors.filter((ancestor) => is(ancestor, 'scrollable'));
  const shownIn = popup || window;
  const area = clips.reduce(
    (left, clip) => (left && clip.frame ? intersect(left, clip.frame) : left),
    intersect(frame, shownIn.frame),
  );
  return area && { area, window: shownIn };
}

/** How a receipt names an element: `[2] button "Save"`. */
export function labelOf({ session }: Call, place: Place, { node }: Element): string {
  const index = session.references.indexOf(place.desk, node.handle);
  const title = titleOfNode(node);
  return index === undefined ? title : `[${index}] ${title}`;
}
