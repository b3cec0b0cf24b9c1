import { Failure } from '../base/failure.ts';
import type { Window } from '../desktop/scene.ts';
import type { RawNode } from '../desktop/tree.ts';
import { inspect, viewOf, type Element } from '../observe/element.ts';
import { groupOf, revisit, windowClosed } from '../observe/place.ts';
import { identityOf, is, menuItemRoles, nearestWith } from '../observe/roles.ts';
import { flatten, readSnapshot, readTree } from '../observe/snapshot.ts';
import { trackerOf } from '../observe/tracker.ts';
import { chooseEnabled } from './choices.ts';
import { sendClick } from './click.ts';
import { requireRoute } from './routes.ts';
import { scrollingEnds } from './scrolling.ts';
import type { Stage } from './stage.ts';
import { spotOf, type Target } from './target.ts';

const openingMs = 3_000;
const mostPages = 200;
const entryRoles = new Set([...menuItemRoles, 'option']);

interface OpenList {
  popup: Window;
  /** The window in whose tree the entries hang. */
  window: Window;
  entries: RawNode[];
}

async function findOpenList(stage: Stage): Promise<OpenList | undefined> {
  const place = await revisit(stage.place);
  if (!place) throw windowClosed(stage.place);
  stage.place = place;
  const popup = groupOf(place).find(({ kind }) => kind === 'popup');
  if (!popup) return undefined;
  for (const { root, window } of (await readSnapshot(place)).parts) {
    for (const node of flatten(root ? [root] : [])) {
      const entry = node.children.find(({ role }) => entryRoles.has(role));
      if (!entry || viewOf(place, { window, node: entry, ancestors: [] })?.window.id !== popup.id) continue;
      const whole = (await readTree(place, window, 'all', node.handle)).root ?? node;
      return { popup, window, entries: nearestWith(entryRoles, whole) };
    }
  }
  return undefined;
}

function tap(stage: Stage, window: Window, key: string): Promise<void> {
  return stage.post({ window, route: requireRoute(stage, 'keys') }, (hands) => hands.tap(key));
}

/** Keys move the highlight of an open list, and choose nothing. */
async function leafTo(stage: Stage, { popup, window }: OpenList, { handle }: RawNode): Promise<Element> {
  for (let page = 0; ; page++) {
    const entry = await inspect(stage.place, window, handle);
    const isReachable =
      entry.node.actions.includes('press') || viewOf(stage.place, entry)?.window.id === popup.id;
    if (isReachable) return entry;
    if (page === mostPages) throw new Failure('out_of_view', 'The list does not scroll to that entry.');
    await tap(stage, popup, page === 0 ? 'home' : 'page_down');
    await scrollingEnds(stage);
  }
}

/** For a choice list that takes no choice while it is closed, or has no entries until it opens. Gives the label. */
export async function openAndChoose(stage: Stage, control: Target, value: string): Promise<string> {
  const { entry, name } = await stage.prepare(async () => {
    const isOpen = control.element && is(control.element.node, 'expanded');
    if (!isOpen) await sendClick(stage, control);
    const list = await trackerOf(stage.place).until(openingMs, stage.call.signal, () => findOpenList(stage));
    try {
      if (!list)
        throw new Failure(
          'background_unavailable',
          `${control.label} lists no entries. Click it, take a screenshot, then click the entry.`,
        );
      const choice = chooseEnabled(list.entries, value, control.label);
      return { entry: await leafTo(stage, list, choice), name: identityOf(choice).trim() };
    } catch (error) {
      const popup = groupOf(stage.place).find(({ kind }) => kind === 'popup');
      if (popup && !isOpen) await tap(stage, popup, 'escape');
      throw error;
    }
  });
  const target = { element: entry, spot: spotOf(stage, entry), window: entry.window, label: control.label };
  // Selecting an entry of an open list only highlights it.
  await sendClick(stage, { ...target, byPoint: !entry.node.actions.includes('press') });
  return name;
}
