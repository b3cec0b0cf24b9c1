/** The nodes and all below them, in document order. */
export function flatten<T extends { children: T[] }>(roots: T[], into: T[] = []): T[] {
  for (const node of roots) {
    into.push(node);
    flatten(node.children, into);
  }
  return into;
}

/** The same for one root, which may be missing. */
export function nodesIn<T extends { children: T[] }>(root: T | undefined): T[] {
  return root ? flatten([root]) : [];
}
