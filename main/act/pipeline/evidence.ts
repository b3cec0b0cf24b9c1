import { diff, type Change } from '../../observe/outline/diff.ts';
import type { Item } from '../../observe/outline/prune.ts';
import type { Element } from '../../observe/tree/element.ts';
import { isTextField } from '../../observe/tree/roles.ts';
import type { Snapshot } from '../../session/states.ts';

export interface Expectation {
  /** The element acted on. */
  subject?: Element;
  /** Keys move the focus on purpose. After anything else, it moves whether or not the app reacted. */
  movesFocus?: boolean;
}

/**
 * Whether the window differs in a way that the action explains. What was already changing by itself
 * between a view in `seen` and `before`, like a clock or a progress bar, proves nothing.
 */
export function showsEffect(
  seen: Snapshot[],
  before: Snapshot,
  after: Snapshot,
  expected: Expectation,
): boolean {
  const windows = ({ parts }: Snapshot): string => parts.map(({ window }) => window.id).join();
  if (windows(before) !== windows(after)) return true;
  const keepsTitle = ({ window }: Snapshot): boolean => window.title === before.window.title;
  if (!keepsTitle(after) && seen.every(keepsTitle)) return true;

  // Each view is held against each later one, since any may have caught a text while it was being replaced.
  const views = [...seen, before];
  const isRestless = restlessIn(
    views.flatMap((view, at) => views.slice(at + 1).flatMap((later) => diff(view, later))),
  );
  return diff(before, after).some(({ row: { item }, focusOnly }) => {
    const isSubject = item.node.handle === expected.subject?.node.handle;
    if (focusOnly) return expected.movesFocus === true || (isSubject && isTextField(item.node));
    return item.role !== 'progressbar' && (isSubject || !isRestless(item));
  });
}

/** An element that changed, or a text that was replaced by another in its place, as a page does on each tick. */
function restlessIn(changes: Change[]): (item: Item) => boolean {
  const placeOf = ({ role, node: { frame, handle } }: Item): string =>
    role === 'text' && frame ? `${frame.x},${frame.y}` : handle;
  const signed = (wanted: Change['sign']): Item[] =>
    changes.flatMap(({ sign, row, focusOnly }) => (sign === wanted && !focusOnly ? row.item : []));
  const changed = new Set(signed('~').map(({ node }) => node.handle));
  const vacated = new Set(signed('-').map(placeOf));
  const refilled = new Set(
    signed('+')
      .map(placeOf)
      .filter((place) => vacated.has(place)),
  );
  return (item) => changed.has(item.node.handle) || refilled.has(placeOf(item));
}
