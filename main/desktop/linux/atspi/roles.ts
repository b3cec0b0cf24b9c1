import { text } from './calls.ts';
import type { Element } from './element.ts';
import { embedded } from './text.ts';
import type { Flags, Kind } from './vocabulary.ts';

const kindsByRole: Record<string, Kind[]> = {
  alert: ['alert', 'notification', 'info bar'],
  article: ['article'],
  blockquote: ['block quote'],
  button: ['push button', 'toggle button', 'push button menu'],
  cell: ['table cell'],
  checkbox: ['check box'],
  columnheader: ['column header', 'table column header'],
  combobox: ['combo box'],
  dialog: ['dialog', 'file chooser', 'color chooser', 'font chooser'],
  document: [
    'document frame',
    'document spreadsheet',
    'document presentation',
    'document text',
    'document web',
    'document email',
  ],
  form: ['form'],
  group: ['grouping', 'date editor', 'calendar'],
  heading: ['heading'],
  img: ['image', 'icon', 'animation', 'image map', 'chart', 'canvas', 'drawing area'],
  link: ['link'],
  list: ['list', 'description list'],
  listbox: ['list box'],
  listitem: ['list item'],
  log: ['log'],
  menu: ['menu', 'popup menu'],
  menubar: ['menu bar'],
  menuitem: ['menu item', 'tearoff menu item'],
  menuitemcheckbox: ['check menu item'],
  menuitemradio: ['radio menu item'],
  paragraph: ['paragraph'],
  progressbar: ['progress bar', 'level bar'],
  radio: ['radio button'],
  region: ['landmark'],
  row: ['table row'],
  rowheader: ['row header', 'table row header'],
  scrollbar: ['scroll bar'],
  separator: ['separator'],
  slider: ['slider', 'dial'],
  spinbutton: ['spin button'],
  status: ['status bar'],
  switch: ['switch'],
  tab: ['page tab'],
  table: ['table', 'tree table'],
  tablist: ['page tab list'],
  text: ['label', 'static', 'accelerator label'],
  textbox: ['text', 'entry', 'password text', 'terminal', 'editbar'],
  toolbar: ['tool bar'],
  tooltip: ['tool tip'],
  tree: ['tree'],
  treeitem: ['tree item'],
  window: ['frame', 'window'],
};

const rolesByKind = new Map(
  Object.entries(kindsByRole).flatMap(([role, kinds]) => kinds.map((kind) => [kind, role] as const)),
);

function setOf(words: string): ReadonlySet<string> {
  return new Set(words.split(' '));
}

export const fields = setOf('textbox searchbox spinbutton');
export const ranges = setOf('slider spinbutton scrollbar progressbar');
export const menuItems = setOf('menuitem menuitemcheckbox menuitemradio');
export const collections = setOf('table list listbox tree');
export const clickables = new Set([
  ...menuItems,
  ...setOf('button checkbox radio switch link tab option treeitem'),
]);
export const controls = new Set([...clickables, ...fields, ...ranges, 'combobox']);

/** The ARIA roles that browsers give only as an attribute. */
const declaredRoles = setOf(
  'switch searchbox alertdialog status navigation main banner contentinfo complementary search',
);
const declaringKinds = new Set<Kind>([
  'toggle button',
  'entry',
  'alert',
  'dialog',
  'notification',
  'landmark',
]);

export interface Ancestry {
  /** Missing above a top-level window. */
  parentRole?: string;
  inCombo: boolean;
}

/** Chromium's plain text is its name. Markup such as <strong> or <abbr> has no name, or is named after its tooltip. */
export async function wordsOf(element: Element): Promise<string> {
  const isPlain = element.app.family === 'chromium' && (await element.about()).ChildCount === 0;
  return (!isPlain && (await element.askIfAble(text.whole))) || element.name();
}

async function webRole(element: Element, kind: Kind, flags: Flags): Promise<string | undefined> {
  if (kind === 'label') return 'generic';
  // Markup around a link is more than a run of text.
  if (kind === 'static' && (await wordsOf(element)).includes(embedded)) return 'generic';
  if (kind === 'scroll pane') return 'tabpanel';
  if (kind === 'section' && flags.has('editable') && flags.has('focusable')) return 'textbox';
  if (!declaringKinds.has(kind)) return undefined;
  const attributes = await element.attributes();
  if (attributes['text-input-type'] === 'search') return 'searchbox';
  const declared = attributes['xml-roles'] ?? '';
  return declaredRoles.has(declared) ? declared : undefined;
}

export async function roleOf(element: Element, { parentRole, inCombo }: Ancestry): Promise<string> {
  const [kind, flags] = await Promise.all([element.kind(), element.flags()]);
  const { family, isWeb } = element.app;
  const role =
    (isWeb ? await webRole(element, kind, flags) : undefined) ?? rolesByKind.get(kind) ?? 'generic';
  if (parentRole === undefined) return role === 'alert' ? 'alertdialog' : role === 'dialog' ? role : 'window';
  if (role === 'window' || (role === 'dialog' && kind !== 'dialog')) return 'generic';
  if (inCombo && (role === 'menu' || role === 'list')) return 'listbox';
  const isInList = parentRole === 'listbox' || (isWeb && inCombo);
  if ((role === 'menuitem' || role === 'listitem') && isInList) return 'option';
  // GTK and Firefox have no element for a submenu: its items hang under the entry that opens it.
  const opensMenu = family === 'gtk' || (family === 'gecko' && flags.has('expandable'));
  if (role === 'menu' && opensMenu && parentRole.startsWith('menu')) return 'menuitem';
  if (kind === 'icon' && flags.has('selectable')) return 'listitem';
  if (family === 'gtk4' && kind === 'filler' && parentRole === 'scrollbar') return 'scrollbar';
  return role;
}
