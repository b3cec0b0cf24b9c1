import type { RawNode } from '../../desktop/tree.ts';
import type { Snapshot } from '../../session/states.ts';
import { is, rowRoles } from './roles.ts';
import { sentencesIn, textOfRuns } from './sentences.ts';

/** A match comes with its row, or with what stands beside it, as long as that is this small. */
const contextNodes = { row: 60, group: 10 };

/** Text as it is compared: case and spacing do not count. */
export function foldText(text: string): string {
  return text.replace(/\s+/g, ' ').trim().toLowerCase();
}

/** Whether the node's text has the folded query in it, or its role is the query. */
function matches(node: RawNode, wanted: string): boolean {
  const texts = [
    node.name,
    is(node, 'password') ? '' : node.value,
    node.description,
    node.placeholder,
    node.testId,
  ];
  return node.role === wanted || texts.some((text) => text && foldText(text).includes(wanted));
}

/** The snapshot cut down to the matches, their context and their ancestors. */
export function search(snapshot: Snapshot, query: string): Snapshot {
  const wanted = foldText(query);
  const parts = snapshot.parts.flatMap((part) => {
    const root = part.root && narrow(part.root, wanted);
    return root ? { ...part, root } : [];
  });
  return { ...snapshot, parts };
}

function narrow(node: RawNode, wanted: string): RawNode | undefined {
  const runs = new Set(
    sentencesIn(node)
      .filter((sentence) => foldText(textOfRuns(sentence)).includes(wanted))
      .flat(),
  );
  const narrowed = node.children.map((child) => (runs.has(child) ? child : narrow(child, wanted)));
  const below = narrowed.some(Boolean);
  if (!below && !matches(node, wanted)) return undefined;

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
