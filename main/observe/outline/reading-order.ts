import type { RawNode } from '../../desktop/tree.ts';

/** Native toolkits list widgets as they were made. People read them by lines, from the left. */
export function inReadingOrder(siblings: RawNode[]): RawNode[] {
  const placed = siblings.flatMap((node) => (node.frame && !node.cell ? { node, ...node.frame } : []));
  if (placed.length < 2 || placed.length < siblings.length) return siblings;
  const lines: (typeof placed)[] = [];
  for (const box of placed.sort((a, b) => a.y - b.y)) {
    const line = lines.at(-1);
    const first = line?.[0];
    if (line && first && box.y - first.y < Math.min(first.height, box.height) / 2) line.push(box);
    else lines.push([box]);
  }
  return lines.flatMap((line) => line.sort((a, b) => a.x - b.x).map(({ node }) => node));
}
