import { Failure, isFailure } from '../../base/failure.ts';
import { limits } from '../../base/limits.ts';
import { fittingStart, quote } from '../../base/quote.ts';
import { flatten, nodesIn } from '../../base/trees.ts';
import type { Window } from '../../desktop/scene.ts';
import type { RawNode, TreeRequest } from '../../desktop/tree.ts';
import type { Place } from '../../session/desk.ts';
import type { Snapshot } from '../../session/states.ts';
import { hasOwnText, pruneAhead, pruneTree, type Item } from '../outline/prune.ts';
import { is, isTextField } from './roles.ts';
import { readSnapshot } from './snapshot.ts';

/** A line of text, with the element that it comes from. */
export interface TextLine {
  text: string;
  node: RawNode;
}

/** The text below `root` in reading order: a line for each paragraph, row or control. Values come whole. */
export async function linesOf(place: Place, window: Window, root: RawNode): Promise<TextLine[]> {
  await pruneAhead(root, window.id);
  const top = pruneTree(root, window.id, new Set());
  // A sentence or a heading already holds the words of its links.
  const links = new Set(
    nodesIn(top).flatMap(({ role, name, children }) =>
      role === 'text' || role === 'heading'
        ? children.filter((child) => child.role === 'link' && name.includes(child.name))
        : [],
    ),
  );
  const items = flatten(
    hasOwnText(top) || top.children.some((child) => links.has(child)) ? [top] : top.children,
  ).filter((item) => !is(item, 'hidden') && !links.has(item));
  const lines = await Promise.all(
    items.map(async (item) => ({ node: item.node, text: await textOfItem(place, window, item) })),
  );
  return lines.filter(({ text }) => text !== '');
}

async function textOfItem(
  { desk }: Place,
  window: Window,
  { node, name, value, role, children }: Item,
): Promise<string> {
  const cut = value !== undefined && (node.valueLength ?? 0) > value.length;
  const whole = cut ? (await desk.desktop.readText(window, node.handle)).text : value;
  if (role === 'document' && children.length > 0) return '';
  return whole && name && whole !== name ? `${name}: ${whole}` : whole || name;
}

/** The window with all that is out of view, and long values whole, so that what a search misses is absent. */
export async function readEverything(place: Place, needless?: TreeRequest['needless']): Promise<Snapshot> {
  const snapshot = await readSnapshot(place, 'all', needless);
  const reads = snapshot.parts.flatMap((part) =>
    nodesIn(part.root)
      .filter(({ valueLength }) => valueLength !== undefined)
      .map(async (node) => {
        try {
          node.value = (await place.desk.desktop.readText(part.window, node.handle)).text;
          node.valueLength = node.value.length;
        } catch (error) {
          if (!isFailure(error, 'stale_element', 'unsupported')) throw error;
          part.truncated = true;
        }
      }),
  );
  await Promise.all(reads);
  return snapshot;
}

export function refusePassword(node: RawNode): void {
  if (is(node, 'password')) throw new Failure('access_denied', 'A password field is never read.');
}

/** An element's own text, exactly, if it keeps one. */
export async function ownText({ desk }: Place, window: Window, node: RawNode): Promise<string | undefined> {
  refusePassword(node);
  if (!isTextField(node) && node.role !== 'text' && node.role !== 'terminal') return undefined;
  try {
    return (await desk.desktop.readText(window, node.handle)).text;
  } catch (error) {
    if (isFailure(error, 'unsupported')) return undefined;
    throw error;
  }
}

/** What is selected in these elements, or anywhere in view. The clipboard plays no part. */
export async function selectedText(
  place: Place,
  within?: { window: Window; root: RawNode },
): Promise<string> {
  const parts = within ? [within] : (await readSnapshot(place)).parts;
  const selections = parts.flatMap(({ root, window }) =>
    nodesIn(root)
      .filter(
        (node) =>
          !is(node, 'password') &&
          (isTextField(node) || ['text', 'paragraph', 'heading', 'terminal'].includes(node.role)),
      )
      .map(async (node) => {
        const { text, selection } = await place.desk.desktop
          .readText(window, node.handle)
          .catch(() => ({ text: '', selection: undefined }));
        return { node, text: selection ? text.slice(selection.start, selection.end) : '' };
      }),
  );
  const found = (await Promise.all(selections)).filter(({ text }) => text !== '');
  // A paragraph and the runs inside it can both report the same selection.
  const inner = new Set(found.flatMap(({ node }) => flatten(node.children)));
  return found.flatMap(({ node, text }) => (inner.has(node) ? [] : text)).join('\n');
}

/** As much of the text from `offset` as fits a result, quoted, with the way to the rest. */
export function textPage(text: string, offset = 0): string {
  const shown = fittingStart(text.slice(offset), limits.pageCharacters);
  const [page, end] = [quote(shown), offset + shown.length];
  return end < text.length ? `${page}\n${text.length - end} more characters: pass offset ${end}.` : page;
}
