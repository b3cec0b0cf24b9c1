import { limits } from '../../base/limits.ts';
import { quoteCut } from '../../base/quote.ts';
import type { Session } from '../../session/session.ts';
import type { StoredState } from '../../session/states.ts';
import { search } from '../tree/search.ts';
import { isLoading, unlistedMenuNote } from '../tree/snapshot.ts';
import { windowHeading } from '../windows/place.ts';
import { outlineOf } from './outline.ts';
import { pruneAhead } from './prune.ts';
import { describe, fitLines, indexFor, rowsOf, type Style } from './render.ts';

export interface ListingOptions extends Style {
  query?: string;
  offset?: number;
  maxLines?: number;
  maxDepth?: number;
}

const defaultLines = { window: 1_200, query: 80 };
/** Room for the heading, the notes and the line about an image. */
const characters = limits.resultCharacters - 2_000;

export function stateHeading({ id, snapshot }: StoredState): string {
  return `${windowHeading(snapshot)} state ${id}`;
}

/** A state as text: a heading, one line per item, and notes on whatever is left out. */
export async function listing(
  session: Session,
  state: StoredState,
  options: ListingOptions = {},
): Promise<string> {
  const { snapshot } = state;
  const { query = state.query, offset = 0, maxDepth = Infinity } = options;
  const listed = query === undefined ? snapshot : search(snapshot, query);
  for (const { root, window } of listed.parts) if (root) await pruneAhead(root, window.id);
  const outline = outlineOf(listed);
  const allRows = rowsOf(outline.items);
  const rows = allRows.filter(({ depth }) => depth < maxDepth);
  const maxLines = options.maxLines ?? defaultLines[query === undefined ? 'window' : 'query'];
  // Escapes can make a character six long.
  const style = { ...options, textLimit: options.textLimit && Math.min(options.textLimit, characters / 12) };

  const lines = fitLines(rows.slice(offset), { lines: maxLines, characters }, ({ item, depth }) => ({
    prefix: ' '.repeat(depth),
    index: () => indexFor(session, snapshot.desk, item),
    text: describe(item, style),
  }));

  const next = offset + lines.length;
  const searchedInView = query !== undefined && state.query === undefined;
  const notes = [
    query !== undefined && rows.length === 0 && `Nothing matches ${quoteCut(query, 80)}.`,
    isLoading(snapshot) && 'The page is still loading. wait_for can wait for it.',
    searchedInView && 'This state holds what was in view. Leave out state_id to search everything.',
    offset > 0 && offset >= rows.length && `There are only ${rows.length} lines.`,
    next < rows.length && `${rows.length - next} more lines: pass state_id "${state.id}" and offset ${next}.`,
    rows.length < allRows.length && `${allRows.length - rows.length} lines lie below max_tree_depth.`,
    outline.omitted > 0 && `${outline.omitted} more out of view: use query or scroll.`,
    snapshot.parts.some(({ truncated }) => truncated) &&
      'The read was cut short, so what is missing may exist. Read a part with element_index.',
    ...snapshot.parts.map(({ root, problem, window }) => !root && window.kind !== 'popup' && problem),
    unlistedMenuNote(snapshot),
  ];
  return [stateHeading(state), ...lines, ...notes.filter(Boolean)].join('\n');
}
