import type { RawNode, State } from '../../tree.ts';
import { actionsOf, chordOf } from './actions.ts';
import { accessible, action } from './calls.ts';
import type { Element } from './element.ts';
import { nameOf, partsOf, tidy } from './names.ts';
import { type Placement, type Position, type Presence, toDesktop } from './position.ts';
import { collections, controls, fields, menuItems } from './roles.ts';
import { valueOf } from './values.ts';
import type { Flags, Kind } from './vocabulary.ts';

const sameStates = ['selected', 'focused', 'required', 'invalid', 'modal', 'busy'] as const;
const choosable = new Set(['cell', 'row', 'listitem', 'option', 'treeitem', 'tab']);

function scrolls(element: Element, kind: Kind, flags: Flags, role: string): boolean {
  const { family, isWeb } = element.app;
  if (role === 'document' || (kind === 'scroll pane' && !isWeb)) return true;
  // Qt's views scroll by themselves, without a pane around them.
  return family === 'qt' && (collections.has(role) || (role === 'textbox' && flags.has('multiline')));
}

export function statesOf(element: Element, kind: Kind, flags: Flags, { role, presence }: Position): State[] {
  const states = new Set<State>(sameStates.filter((state) => flags.has(state)));
  const add = (state: State, holds: boolean): unknown => holds && states.add(state);
  // Qt shows a button as pressed for a moment before it acts. That is an echo of the press, and no state.
  const isOn = flags.has('checked') || (flags.has('pressed') && element.app.family !== 'qt');
  const isMixed = flags.has('indeterminate') && role !== 'progressbar';
  if (role === 'button') add('pressed', isOn);
  else add(isMixed ? 'mixed' : 'checked', isMixed || flags.has('checked'));
  add('checkable', role === 'button' && kind === 'toggle button');
  add('selectable', choosable.has(role) && (flags.has('selectable') || role === 'tab'));
  add('expanded', flags.has('expanded'));
  add('collapsed', flags.has('expandable') && !flags.has('expanded'));
  add('disabled', !flags.isEnabled && (controls.has(role) || choosable.has(role)));
  const isEditable = flags.has('editable') && !flags.has('readonly');
  const takesText = fields.has(role) || role === 'combobox' || (!element.app.isWeb && role === 'paragraph');
  add('editable', isEditable && (takesText || element.isSheetCell));
  add('readonly', role === 'textbox' && !isEditable);
  add('multiline', role === 'textbox' && flags.has('multiline'));
  add('password', kind === 'password text');
  add('scrollable', scrolls(element, kind, flags, role));
  // Qt marks the current tab as focused, wherever the focus is.
  if (element.app.family === 'qt' && role === 'tab') add('selected', states.delete('focused'));
  if (presence !== 'shown') states.add(presence);
  return [...states];
}

/** Qt gives the chain of the object's and its ancestors' names, with a class for each that has none. */
async function qtTestId(element: Element): Promise<string> {
  const chain = (element.memory.testId ??= (await element.askIfAble(accessible.id)) ?? '');
  return chain.slice(chain.lastIndexOf('.') + 1).replace(/^(Q[A-Z]|qt_).*/, '');
}

/** Qt gives a tooltip in rich text as it was written. */
function withoutMarkup(tooltip: string): string {
  return /^<(html|qt|p|b|center)\b/.test(tooltip) ? tooltip.replace(/<[^>]*>/g, '') : tooltip;
}

type Notes = Pick<RawNode, 'description' | 'placeholder' | 'testId'>;

async function notesOf(element: Element, { role, presence }: Position): Promise<Notes> {
  const { family, isWeb } = element.app;
  const isControl = controls.has(role);
  const hasAttributes = isWeb ? isControl || presence === 'shown' : fields.has(role) && family !== 'qt';
  const [about, attributes, qtId] = await Promise.all([
    element.about(),
    hasAttributes ? element.attributes() : undefined,
    family === 'qt' && isControl ? qtTestId(element) : undefined,
  ]);
  const notes: Notes = {};
  const description = tidy(family === 'qt' ? withoutMarkup(about.Description) : about.Description);
  const placeholder = attributes?.placeholder ?? attributes?.['placeholder-text'];
  const testId = attributes?.id ?? qtId ?? about.AccessibleId;
  // GTK 4 fills in a missing description, and GTK 3 describes a slider by its number.
  if (
    description &&
    description !== 'No description' &&
    !(role === 'slider' && /^[-\d.,]+$/.test(description))
  )
    notes.description = description;
  if (placeholder) notes.placeholder = placeholder;
  // Chromium numbers the parts of its own frame.
  if (testId && !/^view_\d+$/.test(testId)) notes.testId = testId;
  return notes;
}

function mayAct(element: Element, role: string): boolean {
  if (role === 'text') return false;
  return element.app.isWeb || controls.has(role) || choosable.has(role) || role === 'columnheader';
}

/**
 * The element without its children. Only what its role can have is asked for. Actions are left out of what is
 * not shown, unless the description is to be `thorough`.
 */
export async function describe(
  element: Element,
  position: Position,
  placement: Placement,
  thorough: boolean,
): Promise<RawNode> {
  const { role, presence, extents } = position;
  const [kind, flags] = await Promise.all([element.kind(), element.flags()]);
  const states = statesOf(element, kind, flags, position);
  const node: RawNode = { handle: element.handle, role, name: '', states, actions: [], children: [] };
  if (extents) node.frame = toDesktop(extents, placement);
  if (element.isSheetCell)
    return Object.assign(node, await valueOf(element, role), { name: await element.name() });
  if (role === 'separator' || (role === 'generic' && kind === 'filler' && element.app.family !== 'qt'))
    return node;

  const isDetailed = thorough || presence === 'shown';
  const isBare = role === 'text' || (role === 'generic' && element.app.family === 'qt');
  const asked = isBare ? undefined : notesOf(element, position);
  const value = valueOf(element, role);
  const [notes, content, name, actions, binding] = await Promise.all([
    asked,
    value,
    nameOf(element, role, value),
    isDetailed && mayAct(element, role) ? actionsOf(element, role) : node.actions,
    isDetailed && menuItems.has(role) ? keyBindingOf(element) : undefined,
  ]);
  Object.assign(node, notes, content, { name, actions });
  const shortcut = binding && chordOf(binding);
  if (shortcut) node.shortcut = shortcut;
  if (actions.includes('scroll_down') && !states.includes('scrollable')) states.push('scrollable');
  return node;
}

export async function describeUnseenCell(
  element: Element,
  role: string,
  presence: Presence,
): Promise<RawNode> {
  const [flags, own] = await Promise.all([element.flags(), element.name()]);
  const name = own || element.app.family !== 'gtk' ? tidy(own) : await partsOf(element);
  const states = statesOf(element, 'table cell', flags, { role, presence });
  return { handle: element.handle, role, name, states, actions: [], children: [] };
}

async function keyBindingOf(element: Element): Promise<string | undefined> {
  return (await element.can('Action')) ? element.askIfAble(action.keyBinding) : undefined;
}
