import { action } from './calls.ts';
import type { Element } from './element.ts';
import { clickables, fields } from './roles.ts';

const sharedNames = new Map(
  Object.entries({
    click: 'press',
    press: 'press',
    jump: 'press',
    check: 'press',
    uncheck: 'press',
    toggle: 'press',
    select: 'press',
    switch: 'press',
    open: 'press',
    close: 'press',
    cycle: 'press',
    showmenu: 'show_menu',
    menu: 'show_menu',
    expand: 'expand',
    collapse: 'collapse',
    increment: 'increment',
    increase: 'increment',
    decrement: 'decrement',
    decrease: 'decrement',
    scrollup: 'scroll_up',
    scrolldown: 'scroll_down',
    scrollleft: 'scroll_left',
    scrollright: 'scroll_right',
  }),
);

async function countActions(element: Element): Promise<number> {
  return ((await element.can('Action')) && (await element.askIfAble(action.count))) || 0;
}

/** The toolkit's own names of the element's actions, in their order. */
export async function ownActions(element: Element): Promise<string[]> {
  const count = await countActions(element);
  const names = await Promise.all(action.names.slice(0, count).map((name) => element.askIfAble(name)));
  return names.map((name = '') => name.toLowerCase());
}

/** The shared name for each of the toolkit's own, or nothing where it is noise or would mislead. */
export async function sharedActions(
  element: Element,
  role: string,
  own: string[],
): Promise<(string | undefined)[]> {
  const flags = await element.flags();
  const { family, isWeb } = element.app;
  const isItem = ['cell', 'listitem', 'option', 'treeitem'].includes(role);
  return own.map((name) => {
    if (name === 'activate' && fields.has(role)) return isWeb ? undefined : 'confirm';
    if (name === 'activate' && isItem && !isWeb) return 'open';
    if (name === 'activate' || name === 'dodefault') return clickables.has(role) ? 'press' : undefined;
    if (name === 'showmenu' && role === 'menuitem') return 'press';
    // Qt's toggle adds a row to the selection or takes it out, which a click does not do.
    if (name === 'toggle' && isItem && family === 'qt') return undefined;
    if (name === 'expand or contract' && flags.has('expandable'))
      return flags.has('expanded') ? 'collapse' : 'expand';
    const shared = sharedNames.get(name);
    return shared === 'press' && fields.has(role) ? undefined : shared;
  });
}

/** Asks again only when something that decides an element's actions has changed. */
export async function actionsOf(element: Element, role: string): Promise<string[]> {
  const { memory } = element;
  const { family } = element.app;
  // A box gains Chromium's scroll actions when its content outgrows it, and Firefox's come a moment late.
  const mayGain = family === 'chromium' ? ['generic', 'list', 'document'].includes(role) : family === 'gecko';
  const [flags, count] = await Promise.all([element.flags(), mayGain && countActions(element)]);
  const condition = `${role} ${flags.toString()} ${count}`;
  if (memory.actions?.condition !== condition) {
    const names = await sharedActions(element, role, await ownActions(element));
    memory.actions = { condition, names: [...new Set(names.filter((name) => name !== undefined))] };
  }
  return [...memory.actions.names];
}

const keyNames = new Map(
  Object.entries({
    primary: 'ctrl',
    control: 'ctrl',
    mod1: 'alt',
    meta: 'super',
    delete: 'forward_delete',
    del: 'forward_delete',
    pgdown: 'page_down',
    '+': 'plus',
  }),
);

/** GTK gives "mnemonic;path;<Primary><Shift>s", and Qt "Ctrl+Shift+S". */
export function chordOf(binding: string): string | undefined {
  const accelerator = /^[^;]*;[^;]*;(.*)$/.exec(binding)?.[1] ?? binding;
  // A sequence of several chords, or GTK 4's mark for none.
  if (/, |<VoidSymbol>/.test(accelerator)) return undefined;
  const keys = accelerator.toLowerCase().match(/(?<=<)\w+(?=>)|\w+|(?<=^|[+>])\S$/g);
  return keys?.map((key) => keyNames.get(key) ?? key).join('+');
}
