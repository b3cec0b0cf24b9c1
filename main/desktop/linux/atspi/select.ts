import { ownActions } from './actions.ts';
import { accessible, action, component, selection, table } from './calls.ts';
import type { Call } from './dbus/call.ts';
import type { Element } from './element.ts';
import { isGrid, placeOf } from './grid.ts';
import { continuing, send, unable } from './send.ts';

const what = 'select this';
const clicks = ['switch', 'press', 'click', 'dodefault'];

async function selectByAction(element: Element, ...names: string[]): Promise<void> {
  const index = (await ownActions(element)).findIndex((name) => names.includes(name));
  if (index < 0) throw unable(what);
  await send(element, action.perform(index), what);
}

/** Qt adds to the selection, and refuses a whole row where only one cell can be selected. */
async function selectQtRow(grid: Element, member: Element, row: number): Promise<void> {
  const others = (await grid.ask(table.selectedRows)).filter((other) => other !== row);
  if (!(await grid.app.change(grid.path, table.selectRow(row)))) {
    return (await member.flags()).has('selected') ? undefined : selectByAction(member, 'toggle');
  }
  await continuing(async () => {
    for (const other of others) await grid.app.change(grid.path, table.unselectRow(other));
  });
}

async function replaceSelection(owner: Element, choose: Call<boolean>): Promise<void> {
  const hasOthers = (await owner.can('Selection')) && Boolean(await owner.askIfAble(selection.count));
  if (!hasOthers) return send(owner, choose, what);
  await owner.app.change(owner.path, selection.clear);
  await continuing(() => send(owner, choose, what));
}

/** `chain` runs from the window down to the element. */
export async function select(element: Element, chain: Element[]): Promise<void> {
  const { family } = element.app;
  const [parent, grandparent] = [chain.at(-2), chain.at(-3)];
  // In a page, an option may lie one level deeper, in a group.
  const owners = element.app.isWeb ? [grandparent, chain.at(-4)] : [grandparent];
  const isOption = (await Promise.all(owners.map(async (one) => one?.kind()))).includes('combo box');
  // Qt would only move the highlight in the closed list, and Firefox would not tell the page.
  if (!parent || (isOption && (family === 'qt' || family === 'gecko'))) throw unable(what);
  if (element.isSheetCell) return send(element, component.grabFocus, what);
  if (element.app.isWeb)
    return selectByAction(element, 'select', ...((await isChoice(element)) ? clicks : []));
  if (family === 'qt' && (await element.kind()) === 'page tab') return selectByAction(element, ...clicks);

  // GTK's cell for an icon with a text holds a cell for each.
  const isPart = (await parent.kind()) === 'table cell';
  const member = isPart ? parent : element;
  const owner = isPart || (isOption && family === 'gtk') ? grandparent : parent;
  if (!owner) throw unable(what);
  const place = (await isGrid(owner)) ? await placeOf(owner, member) : undefined;
  if (place && family === 'qt') return selectQtRow(owner, member, place.row);
  if (place) return replaceSelection(owner, table.selectRow(place.row));
  if (!(await owner.can('Selection'))) throw unable(what);
  const choose = selection.add(await member.ask(accessible.index));
  return (await owner.flags()).has('multiselectable')
    ? replaceSelection(owner, choose)
    : send(owner, choose, what);
}

async function isChoice(element: Element): Promise<boolean> {
  return (await element.flags()).has('selectable');
}
