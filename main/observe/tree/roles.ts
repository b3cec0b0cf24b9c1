import type { RawNode, State } from '../../desktop/tree.ts';

export const toggleRoles = new Set(['checkbox', 'switch', 'radio', 'menuitemcheckbox', 'menuitemradio']);
export const menuItemRoles = new Set(['menuitem', 'menuitemcheckbox', 'menuitemradio']);
export const cellRoles = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);
export const rowRoles = new Set(['row', 'listitem', 'treeitem', 'option']);

/** Controls for which a click does the same wherever it lands. */
export const pressRoles = new Set([...toggleRoles, ...menuItemRoles, 'button', 'link', 'tab', 'option']);

/** Controls that hold a value, which the wheel or a stray key could change. */
export const valueRoles = new Set(['textbox', 'searchbox', 'combobox', 'slider', 'spinbutton']);

/** Roles that take their name from the text inside them when they have none. */
export const contentRoles = new Set([...pressRoles, ...cellRoles, ...rowRoles, 'heading', 'status', 'alert']);

export function is(node: Pick<RawNode, 'states'>, state: State): boolean {
  return node.states.includes(state);
}

export function isTextField(node: RawNode): boolean {
  return is(node, 'editable') || is(node, 'password') || node.role === 'textbox' || node.role === 'searchbox';
}

/** It has children even while it is closed, but they are not what is out of view. */
export function opensList({ role }: RawNode): boolean {
  return menuItemRoles.has(role) || role === 'combobox';
}

/** The name by which a client knows an element. Only the first inner text counts, as the rest may be out of view. */
export function identityOf(node: RawNode): string {
  return node.name || (contentRoles.has(node.role) ? firstText(node) : '');
}

function firstText(node: RawNode): string {
  for (const child of node.children) {
    const text = child.name || firstText(child);
    if (text) return text;
  }
  return '';
}

/** The nearest nodes with one of the roles, looking through whatever wraps them. */
export function nearestWith(roles: Set<string>, parent: RawNode): RawNode[] {
  return parent.children.flatMap((child) => (roles.has(child.role) ? child : nearestWith(roles, child)));
}
