import type { Snapshot } from './protocol.ts';

/** Each ARIA role, with the macOS roles and subroles that map to it. All others are `generic`. */
const macNames = {
  alert: 'ApplicationAlert',
  alertdialog: 'ApplicationAlertDialog',
  article: 'DocumentArticle',
  banner: 'LandmarkBanner',
  button: 'Button MenuButton DisclosureTriangle ColorWell ToggleButton',
  cell: 'Cell',
  checkbox: 'CheckBox',
  columnheader: 'SortButton',
  combobox: 'ComboBox PopUpButton',
  complementary: 'LandmarkComplementary',
  contentinfo: 'LandmarkContentInfo',
  dialog: 'Sheet Popover Drawer Dialog SystemDialog ApplicationDialog',
  document: 'WebArea',
  form: 'LandmarkForm',
  grid: 'Grid',
  group: 'Fieldset ApplicationGroup Browser',
  heading: 'Heading',
  img: 'Image',
  link: 'Link',
  list: 'List',
  log: 'ApplicationLog',
  main: 'LandmarkMain',
  menu: 'Menu',
  menubar: 'MenuBar',
  menuitem: 'MenuItem MenuBarItem',
  meter: 'LevelIndicator RelevanceIndicator Meter',
  navigation: 'LandmarkNavigation',
  progressbar: 'ProgressIndicator BusyIndicator',
  radio: 'RadioButton',
  radiogroup: 'RadioGroup',
  region: 'LandmarkRegion',
  row: 'Row',
  scrollbar: 'ScrollBar',
  search: 'LandmarkSearch',
  searchbox: 'SearchField',
  separator: 'Splitter',
  slider: 'Slider',
  spinbutton: 'Incrementor',
  status: 'ApplicationStatus',
  switch: 'Switch',
  tab: 'TabButton',
  table: 'Table',
  tablist: 'TabGroup',
  tabpanel: 'TabPanel',
  text: 'StaticText ListMarker',
  textbox: 'TextField TextArea SecureTextField DateField TimeField',
  toolbar: 'Toolbar',
  tooltip: 'HelpTag UserInterfaceTooltip',
  tree: 'Outline',
  treeitem: 'OutlineRow',
  window: 'Window',
};

const ariaRoles = new Map(
  Object.entries(macNames).flatMap(([role, names]) => names.split(' ').map((name) => [`AX${name}`, role])),
);

export function roleOf({ texts }: Snapshot): string {
  return ariaRoles.get(texts.AXSubrole ?? '') ?? ariaRoles.get(texts.AXRole ?? '') ?? 'generic';
}

export function isSecure({ texts }: Snapshot): boolean {
  return [texts.AXRole, texts.AXSubrole].includes('AXSecureTextField');
}

const stepping = ['AXIncrement', 'AXDecrement'];

/**
 * A node gets two calls, and for these roles the second reads the value. Their actions are the ones that
 * Apple prescribes for the role.
 */
export const valueRoles: Record<string, string[]> = {
  AXStaticText: [],
  AXListMarker: [],
  AXCell: [],
  AXTextField: ['AXConfirm'],
  AXTextArea: [],
  AXDateField: stepping,
  AXTimeField: stepping,
  AXComboBox: ['AXShowMenu', 'AXConfirm'],
  AXPopUpButton: ['AXPress'],
  AXCheckBox: ['AXPress'],
  AXRadioButton: ['AXPress'],
  AXDisclosureTriangle: ['AXPress'],
  AXColorWell: ['AXPress'],
  AXSlider: stepping,
  AXIncrementor: stepping,
  AXScrollBar: [],
  AXProgressIndicator: [],
  AXLevelIndicator: [],
};

/** Roles that need no second call, with their actions. */
export const plainRoles: Record<string, string[]> = {
  AXWindow: [],
  AXSheet: [],
  AXWebArea: [],
  AXSecureTextField: [],
  AXMenuBar: [],
  // Pressing one would open its menu over the person's work.
  AXMenuBarItem: [],
  AXMenu: ['AXCancel'],
  AXMenuItem: ['AXPress'],
};

/** `AXRaise` is missing on purpose: it would put the window over the person's. */
const actionNames = new Map([
  ['AXPress', 'press'],
  ['AXShowMenu', 'show_menu'],
  ['AXIncrement', 'increment'],
  ['AXDecrement', 'decrement'],
  ['AXConfirm', 'confirm'],
  ['AXCancel', 'cancel'],
  ['AXOpen', 'open'],
  ['AXPick', 'pick'],
  ['AXDelete', 'delete'],
  ['AXScrollUpByPage', 'scroll_up'],
  ['AXScrollDownByPage', 'scroll_down'],
  ['AXScrollLeftByPage', 'scroll_left'],
  ['AXScrollRightByPage', 'scroll_right'],
]);

/** An app's own action arrives as "Name:Mark as Read\nTarget:0x0\nSelector:(null)". */
function nameOf(action: string): string | undefined {
  return actionNames.get(action) ?? /^Name:(.+)/.exec(action)?.[1]?.toLowerCase().replaceAll(' ', '_');
}

/** The element's actions, from our name to macOS's. */
export function actionsOf(element: Snapshot, reported: string[] | undefined): Map<string, string> {
  const role = element.texts.AXRole ?? '';
  const actions = new Map(
    (reported ?? valueRoles[role] ?? plainRoles[role] ?? []).flatMap((action) => {
      const name = nameOf(action);
      return name ? [[name, action]] : [];
    }),
  );
  // Browsers offer a context menu on every wrapper of a page.
  if (roleOf(element) === 'generic') actions.delete('show_menu');
  if (role === 'AXDisclosureTriangle')
    actions.set(element.numbers.AXValue ? 'collapse' : 'expand', 'AXPress');
  return actions;
}
