import { quoteCut } from '../../base/quote.ts';
import type { RawNode, State } from '../../desktop/tree.ts';
import type { Desk } from '../../session/desk.ts';
import type { Session } from '../../session/session.ts';
import { identityOf, is } from '../tree/roles.ts';
import type { Item } from './prune.ts';

export const defaultTextLimit = 500;

// prettier-ignore
export const shownStates: State[] = [
  'checked', 'mixed', 'pressed', 'selected', 'expanded', 'disabled', 'required', 'invalid', 'busy', 'password',
  'offscreen', 'hidden',
];

export interface Style {
  textLimit?: number;
  /** Also tooltips, test ids, shortcuts and secondary actions, which a whole window is better without. */
  detailed?: boolean;
}

export function titleOf({ role, name }: Pick<Item, 'role' | 'name'>, textLimit = 80): string {
  return name ? `${role} ${quoteCut(name, textLimit)}` : role;
}

export function titleOfNode(node: RawNode): string {
  return titleOf({ role: node.role, name: identityOf(node) });
}

/** An item's line without its index. */
export function describe(item: Item, { textLimit = defaultTextLimit, detailed }: Style = {}): string {
  const { node, value } = item;
  const words = [titleOf(item, textLimit), ...shownStates.filter((state) => is(item, state))];
  if (is(item, 'collapsed') && item.role !== 'combobox' && item.role !== 'menuitem') words.push('collapsed');
  if (is(item, 'focused') && item.role !== 'document') words.push('focused');
  if (value && value !== item.name) words.push(`value=${quoteCut(value, textLimit, node.valueLength)}`);
  else if (node.placeholder && node.placeholder !== item.name)
    words.push(`placeholder=${quoteCut(node.placeholder, 80)}`);
  if (node.range && (detailed || item.role === 'slider'))
    words.push(`range=${node.range.min}..${node.range.max}`);
  if (detailed) words.push(...details(item));

  const line = words.join(' ');
  if (node.rows && item.role === node.role)
    return `${line}, rows ${node.rows.first}-${node.rows.last} of ${node.rows.total}`;
  return item.omitted > 0 ? `${line}, ${item.omitted} more out of view` : line;
}

function details({ node, name }: Item): string[] {
  const actions = node.actions.filter((action) => action !== 'press').join(', ');
  const facts = {
    help: node.description === name ? '' : node.description,
    id: node.testId,
    shortcut: node.shortcut,
    actions,
  };
  return Object.entries(facts).flatMap(([key, fact]) => (fact ? `${key}=${quoteCut(fact, 200)}` : []));
}

/** Gives the element its index, because the client is about to see it. */
export function indexFor(
  session: Session,
  desk: Desk,
  { node, windowId }: { node: RawNode; windowId: number },
): number {
  return session.references.show({
    desk,
    windowId,
    handle: node.handle,
    role: node.role,
    name: identityOf(node),
  });
}

export interface Row {
  item: Item;
  depth: number;
  parent?: Row;
}

export function rowsOf(items: Item[], parent?: Row, into: Row[] = []): Row[] {
  for (const item of items) {
    const row = { item, depth: parent ? parent.depth + 1 : 0, parent };
    into.push(row);
    rowsOf(item.children, row, into);
  }
  return into;
}

/** As many of the lines as fit. Each is made only if it is kept, since making one hands out an index. */
export function fitLines<T>(
  entries: T[],
  budget: { lines: number; characters: number },
  draft: (entry: T) => { prefix: string; index: () => number | undefined; text: string },
): string[] {
  const lines: string[] = [];
  let room = budget.characters;
  for (const entry of entries.slice(0, budget.lines)) {
    const { prefix, index, text } = draft(entry);
    room -= prefix.length + text.length + 12;
    if (room < 0 && lines.length > 0) break;
    const number = index();
    lines.push(number === undefined ? prefix + text : `${prefix}[${number}] ${text}`);
  }
  return lines;
}
