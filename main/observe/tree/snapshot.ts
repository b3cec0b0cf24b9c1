import { isFailure } from '../../base/failure.ts';
import { center, contains } from '../../base/geometry.ts';
import { flatten } from '../../base/trees.ts';
import type { Window } from '../../desktop/scene.ts';
import type { RawNode, Tree, TreeRequest } from '../../desktop/tree.ts';
import type { Place } from '../../session/desk.ts';
import type { Snapshot } from '../../session/states.ts';
import { trackerOf } from '../changes/tracker.ts';
import { groupOf } from '../windows/place.ts';
import { menuItemRoles } from './roles.ts';

const nodeBudgets: Record<TreeRequest['scope'], number> = { visible: 6_000, all: 150_000, menus: 5_000 };

export function readTree(
  place: Place,
  window: Window,
  scope: TreeRequest['scope'],
  root?: string,
  needless?: TreeRequest['needless'],
): Promise<Tree> {
  return place.desk.desktop.readTree(window, { scope, root, needless, maxNodes: nodeBudgets[scope] });
}

/** Reads the window and its dialogs and popups afresh. */
export async function readSnapshot(
  place: Place,
  scope: 'visible' | 'all' = 'visible',
  needless?: TreeRequest['needless'],
): Promise<Snapshot> {
  const { desk, app, window } = place;
  const tracker = trackerOf(place);
  const [events, watched] = [tracker.counts.any, tracker.watching];
  const reads = groupOf(place).map(async (part) => {
    try {
      return [{ ...(await readTree(place, part, scope, undefined, needless)), window: part }];
    } catch (error) {
      if (part !== window && isFailure(error, 'window_unavailable', 'stale_element')) return [];
      throw error;
    }
  });
  const snapshot = { desk, app, window, parts: (await Promise.all(reads)).flat() };
  if (scope === 'visible' && watched) tracker.lastRead = { snapshot, events, at: performance.now() };
  return snapshot;
}

/** The last read, if the window has announced nothing since. Never for what a client asked to see. */
export async function recentSnapshot(place: Place, maxAgeMs = Infinity): Promise<Snapshot> {
  const { lastRead, counts } = trackerOf(place);
  const good = lastRead?.events === counts.any && performance.now() - lastRead.at < maxAgeMs;
  return good ? lastRead.snapshot : readSnapshot(place);
}

export function rootsOf({ parts }: Pick<Snapshot, 'parts'>): RawNode[] {
  return parts.flatMap(({ root }) => root ?? []);
}

export function isLoading(snapshot: Snapshot): boolean {
  const loading = (node: RawNode): boolean =>
    node.role === 'document' ? node.states.includes('busy') : node.children.some(loading);
  return rootsOf(snapshot).some(loading);
}

/** Whether something may exist that this read did not reach. */
export function isIncomplete(snapshot: Snapshot): boolean {
  const cutShort = snapshot.parts.some(
    ({ truncated, root, window }) => truncated || (!root && window.kind !== 'popup'),
  );
  return cutShort || isLoading(snapshot);
}

/** What to say of an open menu that is in neither its own tree nor its owner's. */
export function unlistedMenuNote(snapshot: Snapshot): string | undefined {
  const isListed = ({ frame: area }: Window): boolean =>
    flatten(rootsOf(snapshot)).some(
      ({ role, frame }) =>
        (role === 'menu' || role === 'option' || menuItemRoles.has(role)) &&
        frame &&
        contains(area, center(frame)),
    );
  return snapshot.parts.some(({ root, window }) => window.kind === 'popup' && !root && !isListed(window))
    ? 'A menu is open that lists no items. Take a screenshot and click a point, or use the arrow keys, Return and Escape.'
    : undefined;
}
