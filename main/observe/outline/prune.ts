import { setImmediate as nextTurn } from 'node:timers/promises';
import { nodesIn } from '../../base/trees.ts';
import type { RawNode, State } from '../../desktop/tree.ts';
import { dateParts, dateValue } from '../tree/date-parts.ts';
import {
  cellRoles,
  contentRoles,
  is,
  isTextField,
  opensList,
  pressRoles,
  valueRoles,
} from '../tree/roles.ts';
import { flowsInto, isSpan, textOfRuns } from '../tree/sentences.ts';
import { inReadingOrder } from './reading-order.ts';

/** One line of an outline. It stands for `node`, but may speak for the text below it too. */
export interface Item {
  node: RawNode;
  windowId: number;
  role: string;
  name: string;
  value?: string;
  states: State[];
  omitted: number;
  children: Item[];
}

const decorations = new Set(['separator', 'scrollbar']);
/** Roles that say nothing unless they have a name. */
// prettier-ignore
const wrappers = new Set([
  'generic', 'group', 'window', 'text', 'paragraph', 'img', 'tabpanel', 'toolbar', 'tablist', 'rowgroup', 'row',
  'list', 'listitem', 'form', 'region', 'main', 'article', 'status', 'heading', 'figure', ...cellRoles,
]);
const textRoles = new Set(['text', 'paragraph']);
const telling: State[] = ['checked', 'selected', 'expanded', 'collapsed'];
const sheetAddress = /^[A-Z]{1,3}\d+$/;

/** How many siblings are pruned in one turn of the event loop. */
const slice = 200;
const prunedAhead = new WeakMap<RawNode, Item>();

/** Does most of the next `pruneTree` of a very long page, in slices, so that a stop never waits for it. */
export async function pruneAhead(node: RawNode, windowId: number, inDocument = false): Promise<void> {
  const isWeb = inDocument || node.role === 'document';
  const isLong = isWeb && node.children.length > slice;
  for (const [position, child] of node.children.entries()) {
    if (isLong && position % slice === 0) await nextTurn();
    if (isLong) prunedAhead.set(child, pruneTree(child, windowId, new Set(), true));
    else if (child.children.length > 0) await pruneAhead(child, windowId, isWeb);
  }
}

/** Drops wrappers, repeats and empty nodes below `node`, which itself always stays. */
export function pruneTree(node: RawNode, windowId: number, seen: Set<string>, inDocument = false): Item {
  const item: Item = {
    node,
    windowId,
    role: node.role,
    name: node.name.trim(),
    value: is(node, 'password') ? undefined : node.value,
    states: node.states,
    omitted: opensList(node) ? 0 : (node.omitted ?? 0),
    children: [],
  };
  if (is(node, 'password')) return item;
  const date = dateParts(node);
  if (date) return { ...item, role: 'date', value: dateValue(date) };
  const isWeb = inDocument || node.role === 'document';
  for (const child of isWeb ? node.children : inReadingOrder(node.children)) {
    if (seen.has(child.handle) || decorations.has(child.role)) continue;
    seen.add(child.handle);
    const pruned = prunedAhead.get(child) ?? pruneTree(child, windowId, seen, isWeb);
    prunedAhead.delete(child);
    const isNeedless = isWrapper(pruned) || (!isWeb && isLayoutPart(pruned)) || isBlankSheetCell(pruned);
    if (!isNeedless || (node.role === 'row' && isGap(pruned))) item.children.push(pruned);
    else {
      item.omitted += pruned.omitted;
      for (const lifted of pruned.children) item.children.push(lifted);
    }
  }
  if (item.children.length > 0) for (const pass of [joinRuns, gatherRows, foldRow, dropRepeats]) pass(item);
  takeName(item);
  return item;
}

function isWrapper(item: Item): boolean {
  if (item.role === 'toolbar' && item.children.length === 1 && item.children[0]?.name === item.name)
    return true;
  if (!wrappers.has(item.role) || item.name || item.value || item.node.rows) return false;
  if (isTextField(item.node) && !item.node.cell) return false;
  if (telling.some((state) => is(item, state))) return false;
  // Unnamed but clickable, like a web page's hand-made buttons.
  return !(item.node.actions.includes('press') && item.children.length === 0 && item.role !== 'text');
}

/** Native toolkits name their layout widgets, in words that are nowhere on screen. */
function isLayoutPart({ role, children, value, node }: Item): boolean {
  return (
    (role === 'generic' || role === 'dialog') &&
    children.length > 0 &&
    !value &&
    !node.rows &&
    !is(node, 'modal')
  );
}

function isSheetCell({ node }: Item): boolean {
  return node.cell !== undefined && is(node, 'editable') && sheetAddress.test(node.name);
}

function isBlankSheetCell(item: Item): boolean {
  return isSheetCell(item) && !item.value && !is(item, 'selected') && !is(item, 'focused');
}

/** A cell with nothing in it. Without it, the cells after it would seem to be in other columns. */
function isGap(item: Item): boolean {
  return cellRoles.has(item.role) && item.children.length === 0 && item.omitted === 0 && isWrapper(item);
}

function isPlainText(item: Item): boolean {
  if (item.children.length > 0 || isSheetCell(item)) return false;
  if (cellRoles.has(item.role))
    return !is(item, 'checked') && !is(item, 'expanded') && !is(item, 'collapsed');
  return textRoles.has(item.role);
}

function textOf(item: Item): string {
  return item.name || (item.value ?? '');
}

/** A sentence reads as one line again, above its links. */
function joinRuns(parent: Item): void {
  if (parent.children.length < 2) return;
  const own = new Map<RawNode | undefined, number>();
  for (const [at, child] of parent.node.children.entries())
    for (const node of isSpan(parent.node, child) ? nodesIn(child) : [child]) own.set(node, at);
  const isRun = (item: Item): boolean =>
    own.has(item.node) && (item.role === 'link' || (item.node.role === 'text' && item.children.length === 0));
  const sentences: Item[][] = [];
  for (const child of parent.children) {
    const last = sentences.at(-1)?.at(-1);
    const flows = last && isRun(last) && isRun(child) && flowsInto(parent.node, last.node, child.node);
    if (flows) sentences.at(-1)?.push(child);
    else sentences.push([child]);
  }
  parent.children = sentences.flatMap((runs) => {
    const first = runs.find(({ role }) => role === 'text');
    if (!first || runs.length === 1) return runs;
    // Taken from the nodes, since a run that is only a space has been dropped.
    const spanned = parent.node.children.slice(own.get(runs[0]?.node), (own.get(runs.at(-1)?.node) ?? 0) + 1);
    return { ...first, name: textOfRuns(spanned), children: runs.filter(({ role }) => role === 'link') };
  });
}

/** Where cells hang directly in their table, each run with one row number becomes a row. */
function gatherRows(table: Item): void {
  if (table.role === 'row' || !table.children.some(({ node }) => node.cell)) return;
  const rows = new Map<number, Item>();
  table.children = table.children.flatMap((child) => {
    const number = child.node.cell?.row;
    if (number === undefined || isSheetCell(child) || child.role === 'columnheader') return child;
    const row = rows.get(number);
    if (row) {
      row.children.push(child);
      return [];
    }
    const states = child.states.filter((state) => state === 'selected' || state === 'offscreen');
    const first = { ...child, role: 'row', name: '', value: undefined, states, children: [child] };
    rows.set(number, first);
    return first;
  });
  for (const row of rows.values()) foldRow(row);
  // A row whose first cell is a control of its own would share that control's index.
  table.children = table.children.flatMap((row) =>
    row.children[0]?.node === row.node ? ownLines(row) : row,
  );
}

function ownLines(row: Item): Item[] {
  const [first, ...rest] = row.children;
  return first
    ? [{ ...first, name: [textOf(first), row.name].filter(Boolean).join(' | '), children: rest }]
    : [];
}

/** A row's plain cells read as one line. Its controls keep lines of their own. */
function foldRow(row: Item): void {
  if (row.role !== 'row') return;
  const parts = row.children.flatMap((cell) =>
    cellRoles.has(cell.role) && cell.children.length > 0 && repeats(cell, cell.children)
      ? cell.children
      : cell,
  );
  const texts = parts.filter(isPlainText);
  const filled = texts.slice(
    texts.findIndex((text) => !isGap(text)),
    texts.findLastIndex((text) => !isGap(text)) + 1,
  );
  if (texts.length === 0) return;
  if (filled.length > 0) row.name = filled.map(textOf).join(' | ');
  row.children = parts.filter((part) => !isPlainText(part));
}

/** Whether the item's name only spells out what the others say. */
function repeats(item: Item, others: Item[]): boolean {
  const squeeze = (text: string): string => text.replace(/\s+/g, '');
  return !item.name || squeeze(item.name) === squeeze(others.map(textOf).join(''));
}

function speaksForText({ role }: Item): boolean {
  return contentRoles.has(role) || valueRoles.has(role) || textRoles.has(role);
}

/** Whether some of what shows in the item is in its own line alone, as a row's plain cells are. */
export function hasOwnText(item: Item): boolean {
  return (
    item.children.length === 0 ||
    (speaksForText(item) && (Boolean(item.value) || !repeats(item, item.children)))
  );
}

/** Text that its parent, or the control that it labels, already says. */
function dropRepeats(parent: Item): void {
  const label = (text: string): string => text.replace(/\s*:$/, '');
  const controls = parent.children.filter(
    ({ role }) => valueRoles.has(role) || pressRoles.has(role) || role === 'date',
  );
  const labels = new Set(controls.map(({ name }) => label(name)));
  parent.children = parent.children.flatMap((child) => {
    if (!textRoles.has(child.role) && child.role !== 'img') return child;
    const text = textOf(child);
    if (child.children.length > 0)
      return parent.role === 'heading' && text === parent.name ? child.children : child;
    if (labels.has(label(text)) || text === parent.name) return [];
    return speaksForText(parent) && (parent.name.includes(text) || parent.value?.includes(text)) ? [] : child;
  });
}

/** An unnamed control is called after the text inside it or, failing that, its tooltip. */
function takeName(item: Item): void {
  if (item.name) return;
  const clickable = item.role === 'generic' && item.node.actions.includes('press');
  const allText =
    item.children.length > 0 && item.children.every((child) => isPlainText(child) || child.role === 'img');
  if (allText && (contentRoles.has(item.role) || item.role === 'paragraph' || clickable)) {
    item.name = item.children.map(textOf).join(' ');
    item.children = [];
    if (item.role === 'paragraph') item.role = 'text';
  } else if (pressRoles.has(item.role) || valueRoles.has(item.role)) {
    item.name = item.node.description ?? '';
  }
}
