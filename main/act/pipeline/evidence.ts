import { diff } from '../../observe/outline/diff.ts';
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
 * between `seen` and `before`, like a clock or a progress bar, proves nothing.
 */
export function showsEffect(
  seen: Snapshot,
  before: Snapshot,
  after: Snapshot,
  expected: Expectation,
): boolean {
  const windows = ({ parts }: Snapshot): string => parts.map(({ window }) => window.id).join();
  if (windows(before) !== windows(after)) return true;
  if (before.window.title !== after.window.title && seen.window.title === before.window.title) return true;

  const restless = new Set(
    diff(seen, before).flatMap(({ sign, row, focusOnly }) =>
      sign === '~' && !focusOnly ? row.item.node.handle : [],
    ),
  );
  return diff(before, after).some(({ row: { item }, focusOnly }) => {
    const isSubject = item.node.handle === expected.subject?.node.handle;
    if (focusOnly) return expected.movesFocus === true || (isSubject && isTextField(item.node));
    return item.role !== 'progressbar' && (isSubject || !restless.has(item.node.handle));
  });
}
