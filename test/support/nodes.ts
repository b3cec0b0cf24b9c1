import type { RawNode } from '../../main/desktop/tree.ts';

/** A node and everything below it, in reading order. */
export function flatten(node: RawNode | undefined): RawNode[] {
  return node ? [node, ...node.children.flatMap(flatten)] : [];
}

/** The one node with the role and the name. */
export function only(nodes: RawNode[], role: string, name: string): RawNode {
  const found = nodes.filter((node) => node.role === role && node.name === name);
  if (found.length === 1) return found[0]!;
  const present = nodes.filter((node) => node.name).map((node) => `${node.role} "${node.name}"`);
  throw new Error(`${found.length} of ${role} "${name}" among: ${present.slice(0, 150).join(', ')}`);
}
