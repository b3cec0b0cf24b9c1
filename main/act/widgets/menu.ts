import { Failure, isFailure } from '../../base/failure.ts';
import { quoteCut } from '../../base/quote.ts';
import { nodesIn } from '../../base/trees.ts';
import type { RawNode } from '../../desktop/tree.ts';
import { inspect, type Match } from '../../observe/tree/element.ts';
import { is, menuItemRoles, nearestWith, toggleRoles } from '../../observe/tree/roles.ts';
import { readSnapshot, readTree } from '../../observe/tree/snapshot.ts';
import { groupOf, requireUnblocked } from '../../observe/windows/place.ts';
import { parseChord } from '../keyboard/keys.ts';
import type { Done } from '../pipeline/pipeline.ts';
import { firstRoute } from '../pipeline/routes.ts';
import type { Stage } from '../pipeline/stage.ts';
import { announce, spotOf } from '../pipeline/target.ts';
import { needsPointer, postClick, promisesDialog } from '../pointer/click.ts';
import { choose, labelled } from './choices.ts';

/** Presses the last item of a path, and opens no menu on the way. */
export async function selectMenu(stage: Stage, { path }: { path: string[] }): Promise<Done> {
  const { place } = stage;
  const summary = announce(stage, `select menu ${path.map((label) => quoteCut(label, 80)).join(' > ')}`);
  const start = (await openMenuWith(stage, path[0] ?? '')) ?? (await menuBar(stage));
  if (!start) throw await noMenuBar(stage);

  let { node } = start;
  for (const [depth, label] of path.entries()) {
    node = choose(
      nearestWith(menuItemRoles, node),
      label,
      depth === 0 ? 'The menu' : `Menu ${quoteCut(node.name.trim(), 80)}`,
    );
    if (is(node, 'disabled'))
      throw new Failure('element_disabled', `Menu item ${quoteCut(node.name.trim(), 80)} is disabled.`);
  }
  const below = nearestWith(menuItemRoles, node).map(({ name }) => quoteCut(name.trim(), 60));
  if (below.length > 0)
    throw new Failure('invalid_arguments', `That path ends at a menu. Add one of ${below.join(', ')}.`);

  const item = { window: start.window, node };
  const spot = spotOf(stage, { ...item, ancestors: [] });
  await (spot && needsPointer(stage, spot) ? postClick(stage, spot, 'app_post') : pressMenuItem(stage, item));
  const toggled = async (): Promise<'applied' | undefined> =>
    is((await inspect(place, item.window, node.handle)).node, 'checked') === is(node, 'checked')
      ? undefined
      : 'applied';
  return {
    summary,
    opensWindow: promisesDialog(node),
    verify: toggleRoles.has(node.role) ? toggled : undefined,
  };
}

export function pressMenuItem(stage: Stage, item: Match): Promise<void> {
  return firstRoute(
    [() => stage.perform(item, { type: 'invoke', action: 'press' })],
    () =>
      new Failure(
        'background_unavailable',
        'That menu item cannot be pressed while its menu is closed. Click the menu, then the item.',
      ),
  );
}

async function menuBar(stage: Stage): Promise<Match | undefined> {
  const { place } = stage;
  requireUnblocked(place, place.window);
  // Apps enable their items for the window that has the focus.
  await stage.lendFocus(place.window);
  const { root } = await readTree(place, place.window, 'menus');
  return root && nearestWith(menuItemRoles, root).length > 0
    ? { window: place.window, node: root }
    : undefined;
}

/** A window without a tree may well have a menu bar. */
async function noMenuBar({ place }: Stage): Promise<Failure> {
  const { root, problem } = await readTree(place, place.window, 'visible');
  return !root && problem
    ? new Failure('unsupported', problem)
    : new Failure('element_not_found', 'This window has no menu bar. Click the button that opens its menu.');
}

/** An open context menu comes before the menu bar. */
async function openMenuWith({ place }: Stage, label: string): Promise<Match | undefined> {
  if (!groupOf(place).some(({ kind }) => kind === 'popup')) return undefined;
  for (const { root, window } of (await readSnapshot(place)).parts) {
    const menu = nodesIn(root).find(
      (node) => node.role === 'menu' && labelled(nearestWith(menuItemRoles, node), label).length > 0,
    );
    const whole = menu && (await readTree(place, window, 'all', menu.handle)).root;
    if (whole) return { window, node: whole };
  }
  return undefined;
}

/** The menu item that a chord stands for, for apps that take no shortcuts in the background. */
export async function menuItemFor(
  stage: Stage,
  chord: ReturnType<typeof parseChord>,
): Promise<Match | undefined> {
  const { platform } = stage.place.desk.desktop;
  const spell = ({ modifiers, key }: typeof chord): string => [...modifiers.toSorted(), key].join('+');
  const matches = ({ shortcut }: RawNode): boolean => {
    try {
      return shortcut !== undefined && spell(parseChord(shortcut, platform)) === spell(chord);
    } catch (error) {
      if (isFailure(error, 'invalid_arguments')) return false;
      throw error;
    }
  };
  await stage.lendFocus(stage.place.window);
  const { window } = stage.place;
  const { root } = await readTree(stage.place, window, 'menus');
  const items = nodesIn(root).filter(matches);
  const node = items.find((item) => !is(item, 'disabled')) ?? items[0];
  return node && { window, node };
}
