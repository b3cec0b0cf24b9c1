import type { ElementAction } from '../../tree.ts';
import { ownActions, sharedActions } from './actions.ts';
import { action, component, table, value } from './calls.ts';
import type { Call } from './dbus/call.ts';
import type { Element } from './element.ts';
import { isGrid, placeOf } from './grid.ts';
import { ancestry } from './lineage.ts';
import { type Ancestry, roleOf } from './roles.ts';
import { select } from './select.ts';
import { send, unable } from './send.ts';
import { insertText, selectText, setNumber, setText } from './write.ts';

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
  const what = `${name.replace('_', ' ')} this ${role}`;
  if (index < 0) throw unable(what);
  await send(element, action.perform(index), what);
}

/** A GTK table cannot scroll to a cell, but its rows lie evenly along the scroll bar beside it. */
async function scrollToRow(chain: Element[]): Promise<boolean> {
  const kinds = await Promise.all(chain.map((element) => element.kind()));
  const depth = kinds.indexOf('table cell');
  const [pane, grid, cell] = [chain[depth - 2], chain[depth - 1], chain[depth]];
  if (!pane || !grid || !cell || kinds[depth - 2] !== 'scroll pane' || !(await isGrid(grid))) return false;
  const [place, rowCount, parts] = await Promise.all([
    placeOf(grid, cell),
    grid.ask(table.rowCount),
    pane.children(),
  ]);
  for (const bar of parts) {
    if (!place || (await bar.kind()) !== 'scroll bar' || !(await bar.flags()).has('vertical')) continue;
    const [end, page] = [await bar.ask(value.maximum), (await grid.extents())?.height ?? 0];
    const centered = ((end + page) * (place.row + 0.5)) / rowCount - page / 2;
    await setNumber(bar, Math.min(end, Math.max(0, centered)));
    return true;
  }
  return false;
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
      if (element.app.family === 'gtk' && (await scrollToRow(chain))) return;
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
