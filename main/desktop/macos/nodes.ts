import { steadyName } from '../steady-name.ts';
import type { RawNode, State } from '../tree.ts';
import { shortcutOf } from './keys.ts';
import type { Snapshot, Walk, WalkedNode } from './protocol.ts';
import { actionsOf, isSecure, roleOf } from './roles.ts';

/** Read in one call for every node. The value is not among them: it waits for the role. */
// prettier-ignore
export const nodeAttributes = [
  'AXRole', 'AXSubrole', 'AXTitle', 'AXDescription', 'AXTitleUIElement', 'AXHelp', 'AXPlaceholderValue',
  'AXIdentifier', 'AXDOMIdentifier', 'AXPosition', 'AXSize', 'AXEnabled', 'AXFocused', 'AXSelected',
  'AXExpanded', 'AXDisclosing', 'AXModal', 'AXRequired', 'AXInvalid', 'AXElementBusy', 'AXIndex',
  'AXMinValue', 'AXMaxValue', 'AXMenuItemMarkChar',
];
export const shortcutAttributes = ['AXMenuItemCmdChar', 'AXMenuItemCmdModifiers', 'AXMenuItemCmdVirtualKey'];

const titleBarButtons: Record<string, string> = {
  AXCloseButton: 'Close',
  AXMinimizeButton: 'Minimize',
  AXZoomButton: 'Zoom',
  AXFullScreenButton: 'Full Screen',
};
const checkable = ['checkbox', 'radio', 'switch'];
const editable = ['AXTextField', 'AXTextArea', 'AXSecureTextField', 'AXComboBox'];
/** AppKit calls many containers disabled that merely have no such notion. */
const neverDisabled = [
  'generic',
  'group',
  'text',
  'img',
  'window',
  'dialog',
  'document',
  'row',
  'cell',
  'menu',
];

function nameOf(element: Snapshot, role: string, label: Snapshot | undefined): string {
  const { AXValue, AXTitle, AXDescription, AXSubrole = '' } = element.texts;
  const labelText = label?.texts.AXRole === 'AXStaticText' ? label.texts.AXValue : label?.texts.AXTitle;
  return (
    (role === 'text' && AXValue) || AXTitle || labelText || AXDescription || titleBarButtons[AXSubrole] || ''
  );
}

function valueOf({ texts, numbers }: Snapshot, role: string): string | undefined {
  if (['text', 'tab', ...checkable].includes(role)) return undefined;
  return texts.AXValue ?? (role === 'button' ? undefined : numbers.AXValue?.toString());
}

function rangeOf({ numbers }: Snapshot, role: string): RawNode['range'] {
  // A scroll bar is disabled when there is nothing to scroll.
  if (role === 'scrollbar') return { min: 0, max: numbers.AXEnabled === 0 ? 0 : 1 };
  const { AXMinValue: min, AXMaxValue: max } = numbers;
  return ['slider', 'spinbutton'].includes(role) && min !== undefined && max !== undefined
    ? { min, max }
    : undefined;
}

function statesOf({ element, offscreen }: WalkedNode, role: string): State[] {
  const { texts, numbers } = element;
  const on = numbers.AXValue === 1;
  const isTriangle = texts.AXRole === 'AXDisclosureTriangle';
  const expanded = isTriangle ? on : Boolean(numbers.AXExpanded || numbers.AXDisclosing);
  const facts: [State, unknown][] = [
    ['checked', checkable.includes(role) ? on : texts.AXMenuItemMarkChar && texts.AXMenuItemMarkChar !== '-'],
    ['mixed', checkable.includes(role) ? numbers.AXValue === 2 : texts.AXMenuItemMarkChar === '-'],
    ['checkable', texts.AXSubrole === 'AXToggleButton'],
    ['pressed', texts.AXSubrole === 'AXToggleButton' && on],
    ['selected', role === 'tab' ? on : numbers.AXSelected],
    ['selectable', ['row', 'treeitem', 'tab', 'option'].includes(role)],
    ['expanded', expanded],
    ['collapsed', isTriangle && !expanded],
    ['disabled', numbers.AXEnabled === 0 && !neverDisabled.includes(role)],
    ['focused', numbers.AXFocused],
    ['editable', editable.includes(texts.AXRole ?? '')],
    ['multiline', texts.AXRole === 'AXTextArea'],
    ['required', numbers.AXRequired],
    ['invalid', texts.AXInvalid && texts.AXInvalid !== 'false'],
    ['modal', numbers.AXModal || texts.AXRole === 'AXSheet'],
    ['busy', numbers.AXElementBusy],
    ['password', isSecure(element)],
    ['scrollable', texts.AXRole === 'AXScrollArea'],
    ['offscreen', offscreen],
  ];
  return facts.filter(([, holds]) => holds).map(([state]) => state);
}

function toNode(walked: WalkedNode, role: string, label: Snapshot | undefined): RawNode {
  const { element } = walked;
  const { texts } = element;
  const name = steadyName(role, nameOf(element, role, label));
  const value = valueOf(element, role);
  return {
    handle: String(element.handle),
    role,
    name,
    value,
    valueLength: value === undefined ? undefined : element.valueLength,
    description: [texts.AXHelp, texts.AXDescription].find((text) => text && steadyName(role, text) !== name),
    placeholder: texts.AXPlaceholderValue || undefined,
    // AppKit makes up identifiers that begin with an underscore.
    testId: [texts.AXDOMIdentifier, texts.AXIdentifier].find((id) => id && !id.startsWith('_')),
    shortcut: shortcutOf(element),
    states: statesOf(walked, role),
    frame: element.frame,
    actions: [...actionsOf(element, walked.actions).keys()],
    range: rangeOf(element, role),
    omitted: walked.omitted || undefined,
    children: [],
  };
}

/** Some roles depend on where the element stands. `above` runs from its parent up. */
function roleInPlace(element: Snapshot, above: Snapshot[]): string {
  const role = roleOf(element);
  if (role !== 'menuitem') return role;
  if (!element.texts.AXTitle && element.numbers.AXEnabled === 0) return 'separator';
  return above[1] && roleOf(above[1]) === 'combobox' ? 'option' : role;
}

function rowsOf({ total, omitted }: WalkedNode, children: WalkedNode[]): RawNode['rows'] {
  const indices = children.flatMap(({ element }) => element.numbers.AXIndex ?? []);
  const [first, last] = [indices[0], indices.at(-1)];
  if (!total || !omitted || first === undefined || last === undefined) return undefined;
  return { first: first + 1, last: last + 1, total };
}

/** The walk's nodes in its order, each holding its children. */
export function toNodes({ nodes, labels }: Walk): RawNode[] {
  const elements = new Map(
    [...labels, ...nodes.map(({ element }) => element)].map((one) => [one.handle, one]),
  );
  const built: { walked: WalkedNode; node: RawNode; above: Snapshot[]; below: WalkedNode[] }[] = [];
  for (const walked of nodes) {
    const { element } = walked;
    const parent = built[walked.parent ?? -1];
    const above = parent ? [parent.walked.element, ...parent.above.slice(0, 1)] : [];
    const node = toNode(
      walked,
      roleInPlace(element, above),
      elements.get(element.links.AXTitleUIElement ?? -1),
    );
    // Safari's page lies in a scroll area, while Chromium's may do its own scrolling.
    if (node.role === 'document' && above[0]?.texts.AXRole !== 'AXScrollArea') node.states.push('scrollable');
    // A closed menu has no size.
    const isClosed = node.role === 'menu' && !(element.frame?.width && element.frame.height);
    if (isClosed || parent?.node.states.includes('hidden')) {
      node.states.push('hidden');
      node.frame = undefined;
    }
    parent?.node.children.push(node);
    parent?.below.push(walked);
    built.push({ walked, node, above, below: [] });
  }
  for (const { walked, node, below } of built) node.rows = rowsOf(walked, below);
  return built.map(({ node }) => node);
}
