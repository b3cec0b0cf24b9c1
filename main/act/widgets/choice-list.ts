import { Failure } from '../../base/failure.ts';
import { nodesIn } from '../../base/trees.ts';
import type { Scene, Window } from '../../desktop/scene.ts';
import type { RawNode } from '../../desktop/tree.ts';
import { trackerOf, untilScene } from '../../observe/changes/tracker.ts';
import { inspect, viewOf } from '../../observe/tree/element.ts';
import { identityOf, is, menuItemRoles, nearestWith } from '../../observe/tree/roles.ts';
import { readSnapshot, readTree } from '../../observe/tree/snapshot.ts';
import { groupOf, revisit, windowClosed } from '../../observe/windows/place.ts';
import { requireRoute } from '../pipeline/routes.ts';
import type { Stage } from '../pipeline/stage.ts';
import { spotOf, type Target } from '../pipeline/target.ts';
import { postClick, sendClick } from '../pointer/click.ts';
import { scrollingEnds } from '../scroll/scrolling.ts';
import { chooseEnabled } from './choices.ts';

const openingMs = 3_000;
const closingMs = 1_000;
const quietMs = 100;
const highlightRounds = 6;
const keysAtOnce = 20;
const entryRoles = new Set([...menuItemRoles, 'option']);

interface OpenList {
  popup: Window;
  /** The window in whose tree the entries hang. */
  window: Window;
  /** The handle of their parent. */
  holder: string;
}

async function entriesIn({ place }: Stage, window: Window, holder: string): Promise<RawNode[]> {
  const { root } = await readTree(place, window, 'all', holder);
  return root ? nearestWith(entryRoles, root) : [];
}

async function findOpenList(stage: Stage): Promise<OpenList | undefined> {
  const place = await revisit(stage.place);
  if (!place) throw windowClosed(stage.place);
  stage.place = place;
  const popup = groupOf(place).find(({ kind }) => kind === 'popup');
  if (!popup) return undefined;
  for (const { root, window } of (await readSnapshot(place)).parts) {
    for (const node of nodesIn(root)) {
      // A list may hold its entries in groups.
      const below = node.role === 'listbox' ? nearestWith(entryRoles, node) : node.children;
      const entry = below.find(({ role }) => entryRoles.has(role));
      const view = entry && viewOf(place, { window, node: entry, ancestors: [] });
      if (view?.window.id === popup.id) return { popup, window, holder: node.handle };
    }
  }
  return undefined;
}

function tap(stage: Stage, window: Window, key: string, times = 1): Promise<void> {
  const channel = { window, route: requireRoute(stage, 'keys') };
  return stage.post(channel, (hands) => Array.from({ length: times }, () => hands.tap(key)).flat());
}

/** Arrow keys move the highlight of an open list and choose nothing. They skip separators, hence the rounds. */
async function highlight(stage: Stage, { popup, window, holder }: OpenList, rank: number): Promise<void> {
  for (let round = 0; round < highlightRounds; round++) {
    const entries = await entriesIn(stage, window, holder);
    const now = entries.findIndex((entry) => is(entry, 'focused'));
    if (now === rank) return;
    if (now < 0) await tap(stage, popup, 'home');
    const steps = rank - Math.max(0, now);
    for (let left = Math.abs(steps); left > 0; left -= keysAtOnce)
      await tap(stage, popup, steps < 0 ? 'up' : 'down', Math.min(left, keysAtOnce));
    await scrollingEnds(stage);
  }
  throw new Failure(
    'background_unavailable',
    'The list does not go to that entry. Open it, and click the entry.',
  );
}

/** Firefox can crash when a list is read while it is being taken down. */
async function listCloses({ place, call }: Stage, { popup }: OpenList): Promise<void> {
  const isGone = async ({ windows }: Scene): Promise<true | undefined> =>
    windows.every(({ id }) => id !== popup.id) || undefined;
  await untilScene(place.desk, closingMs, call.signal, isGone);
  await trackerOf(place).calms('any', quietMs, closingMs, call.signal);
}

/** For a choice list that takes no choice while it is closed, or has no entries until it opens. Gives the label. */
export async function openAndChoose(stage: Stage, control: Target, value: string): Promise<string> {
  const wasOpen = control.element && is(control.element.node, 'expanded');
  if (!wasOpen) await stage.prepare(() => sendClick(stage, control));
  const list = await trackerOf(stage.place).until(openingMs, stage.call.signal, () => findOpenList(stage));
  try {
    if (!list)
      throw new Failure(
        'background_unavailable',
        `${control.label} lists no entries. Click it, take a screenshot, then click the entry.`,
      );
    const entries = await entriesIn(stage, list.window, list.holder);
    const node = chooseEnabled(entries, value, control.label);
    if ((await inspect(stage.place, list.window, node.handle)).node.actions.includes('press')) {
      await stage.perform({ window: list.window, node }, { type: 'invoke', action: 'press' });
    } else {
      await stage.prepare(() => highlight(stage, list, entries.indexOf(node)));
      const entry = await inspect(stage.place, list.window, node.handle);
      const spot = spotOf(stage, entry);
      // In GTK 4 a row that scrolls under a pointer takes the selection, and Return would choose that one.
      if (spot && !is(entry.node, 'selected')) await postClick(stage, spot, requireRoute(stage, 'click'));
      else await tap(stage, list.popup, 'return');
    }
    await listCloses(stage, list);
    return identityOf(node).trim();
  } catch (error) {
    const popup = groupOf(stage.place).find(({ kind }) => kind === 'popup');
    if (popup && !wasOpen && !stage.call.trace.sent) await stage.prepare(() => tap(stage, popup, 'escape'));
    throw error;
  }
}
