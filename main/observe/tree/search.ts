import type { RawNode } from '../../desktop/tree.ts';
import type { Snapshot } from '../../session/states.ts';
import { is, rowRoles } from './roles.ts';

/** A match comes with its row, or with what stands beside it, as long as that is this small. */
const contextNodes = { row: 60, group: 10 };

/** Whether a node's text has the query in it, or its role is the query. Case and spacing do not count. */
function matcherFor(query: string): (node: RawNode) => boolean {
  const fold = (text: string): string => text.replace(/\s+/g, ' ').toLowerCase();
  const wanted = fold(query).trim();
  return (node) =>
    node.role === wanted ||
    [node.name, is(node, 'password') ? '' : node.value, node.description, node.placeholder, node.testId].some(
      (text) => text && fold(text).includes(wanted),
    );
}

/** The snapshot cut down to the matches, their context and their ancestors. */
export function search(snapshot: Snapshot, query: string): Snapshot {
  const matches = matcherFor(query);
  const parts = snapshot.parts.flatMap((part) => {
    const root = part.root && narrow(part.root, matches);
    return root ? { ...part, root } : [];
  });
  return { ...snapshot, parts };
}

function narrow(node: RawNode, matches: (node: RawNode) => boolean): RawNode | undefined {
  const narrowed = node.children.map((child) => narrow(child, matches));
  const below = narrowed.some(Boolean);
  if (!below && !matches(node)) return undefined;

  const besideText = node.role === 'generic' && narrowed.some((child) => child?.role === 'text');
  const room = rowRoles.has(node.role) ? contextNodes.row : !below || besideText ? contextNodes.group : 0;
  if (fitsIn(node, room) >= 0) return node;

  const rows = new Set(narrowed.map((child) => child?.cell?.row));
  const children = node.children.flatMap(
    (child, position) => narrowed[position] ?? (child.cell && rows.has(child.cell.row) ? child : []),
  );
  return { ...node, children, omitted: undefined, rows: undefined };
}

/** The room left once the subtree is counted; negative as soon as there is none. */
function fitsIn(node: RawNode, room: number): number {
  let left = room - 1;
  for (const child of node.children) if (left >= 0) left = fitsIn(child, left);
  return left;
}
