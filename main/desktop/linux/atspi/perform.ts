import { Failure } from '../../../base/failure.ts';
import type { ElementAction, TextRange } from '../../tree.ts';
import { ownActions, sharedActions } from './actions.ts';
import { accessible, action, component, selection, table, text, value } from './calls.ts';
import type { Call } from './dbus/call.ts';
import type { Element } from './element.ts';
import { isGrid, placeOf } from './grid.ts';
import { ancestry } from './lineage.ts';
import { type Ancestry, roleOf } from './roles.ts';
import { passageOf, selectionOf } from './text.ts';

function unable(what: string): Failure {
  return new Failure('unsupported', `The app offers no way to ${what} through accessibility.`);
}

async function send(element: Element, call: Call<unknown>, what: string): Promise<void> {
  if (!(await element.app.change(element.path, call))) throw unable(what);
}

/** For the steps after the first: by then, something has reached the app. */
async function continuing(steps: () => Promise<void>): Promise<void> {
  try {
    await steps();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.code !== 'unsupported') throw new Failure(error.code, error.message, { maybeSent: true });
    const message = 'The app took only part of the change. Read the window again.';
    throw new Failure('internal_error', message, { maybeSent: true });
  }
}

async function roleAtEnd(chain: Element[]): Promise<string> {
  let above: Ancestry = { inCombo: false };
  await Promise.all(chain.flatMap((element) => [element.flags(), element.kind()]));
  for (const element of chain) {
    const parentRole = await roleOf(element, above);
    above = { parentRole, inCombo: above.inCombo || parentRole === 'combobox' };
  }
  return above.parentRole ?? 'window';
}

async function invoke(element: Element, chain: Element[], name: string): Promise<void> {
  const [role, own] = await Promise.all([roleAtEnd(chain), ownActions(element)]);
  const index = (await sharedActions(element, role, own)).indexOf(name);
  if (index < 0) throw unable(`${name.replace('_', ' ')} this ${role}`);
  await send(element, action.perform(index), `${name.replace('_', ' ')} this ${role}`);
}

async function select(element: Element, chain: Element[]): Promise<void> {
  const what = 'select this';
  const { family, isWeb } = element.app;
  const [kind, own] = await Promise.all([element.kind(), ownActions(element)]);
  const [parent, grandparent] = [chain.at(-2), chain.at(-3)];
  const isOption = (await grandparent?.kind()) === 'combo box';
  // Qt would move the highlight in the closed list, and leave the choice as it was.
  if (!parent || (isOption && family === 'qt')) throw unable(what);
  const isClicked = isWeb || (family === 'qt' && kind === 'page tab');
  const index = own.findIndex((name) => ['select', 'switch', 'press', 'dodefault'].includes(name));
  if (isClicked && index >= 0) return send(element, action.perform(index), what);

  // GTK's cell for an icon with a text holds one for each.
  const [container, member] =
    (await parent.kind()) === 'table cell' ? [grandparent, parent] : [parent, element];
  const owner = isOption && !isWeb ? grandparent : container;
  if (!owner) throw unable(what);
  if (element.isSheetCell) return send(element, component.grabFocus, what);
  const place = (await isGrid(owner)) ? await placeOf(owner, member) : undefined;
  if (!place && !(await owner.can('Selection'))) throw unable(what);
  const choose = place ? table.selectRow(place.row) : selection.add(await member.ask(accessible.index));
  const addsToOthers = (await owner.flags()).has('multiselectable') || (place && family === 'gtk');
  if (!addsToOthers || !(await owner.can('Selection'))) return send(owner, choose, what);
  await owner.app.change(owner.path, selection.clear);
  await continuing(() => send(owner, choose, what));
}

async function requireEditable(element: Element): Promise<void> {
  const [flags, isWritable] = await Promise.all([element.flags(), element.can('EditableText')]);
  if (!isWritable || !flags.has('editable') || flags.has('readonly')) throw unable('write to this');
}

async function setText(element: Element, content: string): Promise<void> {
  // A spreadsheet's cell takes only numbers, and only those that it would show as they were typed.
  const isNumber = content !== '' && String(Number(content)) === content && Number.isFinite(Number(content));
  if (element.isSheetCell && isNumber) return setNumber(element, Number(content));
  await requireEditable(element);
  await send(element, text.replace(content), 'write to this');
}

async function setNumber(element: Element, number: number): Promise<void> {
  if (!(await element.can('Value'))) throw unable('set a number here');
  await send(element, value.set(number), 'set a number here');
}

async function insertText(element: Element, content: string): Promise<void> {
  await requireEditable(element);
  const [range, before] = await Promise.all([selectionOf(element), element.ask(text.length)]);
  const { start, end } = range ?? { start: before, end: before };
  // ATK takes the length in bytes, and Qt in UTF-16 units.
  const length = element.app.family === 'qt' ? content.length : Buffer.byteLength(content);
  const insert = (): Promise<void> => send(element, text.insert(start, content, length), 'write to this');
  if (end > start) await send(element, text.delete(start, end), 'write to this');
  await (end > start ? continuing(insert) : insert());
  await continuing(async () => {
    const added = (await element.ask(text.length)) - before + (end - start);
    if ((await element.ask(text.caret)) !== start + added)
      await element.app.change(element.path, text.moveCaret(start + added));
  });
}

async function selectText(element: Element, range: TextRange): Promise<void> {
  const what = 'select that text';
  if ((await element.kind()) === 'password text' || !(await element.can('Text'))) throw unable(what);
  const [passage, count] = await Promise.all([passageOf(element), element.ask(text.selectionCount)]);
  const [start, end] = [passage.fromUtf16(range.start), passage.fromUtf16(range.end)];
  if (start === undefined || end === undefined) throw unable(what);
  if (start === end) return send(element, text.moveCaret(start), what);
  await send(element, count > 0 ? text.setSelection(start, end) : text.addSelection(start, end), what);
}

async function viaComponent(element: Element, call: Call<boolean>, what: string): Promise<void> {
  if (!(await element.can('Component'))) throw unable(what);
  await send(element, call, what);
}

export async function perform(element: Element, request: ElementAction): Promise<void> {
  // Also proves that the element is still in a window.
  const chain = await ancestry(element);
  switch (request.type) {
    case 'invoke':
      return invoke(element, chain, request.action);
    case 'focus':
      return viaComponent(element, component.grabFocus, 'focus this');
    case 'scroll_into_view':
      return viaComponent(element, component.scrollIntoView, 'scroll to this');
    case 'select':
      return select(element, chain);
    case 'set_number':
      return setNumber(element, request.value);
    case 'set_text':
      return setText(element, request.text);
    case 'insert_text':
      return insertText(element, request.text);
    case 'select_text':
      return selectText(element, request);
  }
}
