import { attached } from '../../base/attached.ts';
import type { RawNode } from '../../desktop/tree.ts';
import type { Snapshot } from '../../session/states.ts';
import { pruneTree, type Item } from './prune.ts';

/** What is worth showing of a snapshot. */
export interface Outline {
  /** Dialogs and popups first, each under a line of its own, then the window's content. */
  items: Item[];
  /** Elements out of view that no line accounts for. */
  omitted: number;
}

export const outlineOf = attached<Snapshot, Outline>(({ parts, partial, window: main }) => {
  // An open menu can hang both in its popup and in its owner's tree.
  const seen = new Set<string>();
  const outline: Outline = { items: [], omitted: 0 };
  for (const { root, window } of parts) {
    if (!root && (window === main || window.kind === 'popup')) continue;
    const node: RawNode = root ?? {
      handle: `window ${window.id}`,
      role: 'window',
      name: '',
      states: [],
      actions: [],
      children: [],
    };
    const item = pruneTree(node, window.id, seen);
    if (partial || (window === main && node.role === 'document')) {
      outline.items.push(item);
    } else if (window === main) {
      outline.items.push(...item.children);
      outline.omitted += item.omitted;
    } else if (window.kind === 'popup') {
      outline.items.push(...(item.children.length > 1 ? [{ ...item, role: 'menu' }] : item.children));
    } else {
      const role = item.role === 'alertdialog' ? item.role : 'dialog';
      outline.items.push({ ...item, role, name: window.title || item.name });
    }
  }
  return outline;
});
