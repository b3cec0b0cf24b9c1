/** AT-SPI's roles in the order of their numbers. They are called kinds here, and roles are ARIA's. */
// prettier-ignore
export const kinds = [
  'invalid', 'accelerator label', 'alert', 'animation', 'arrow', 'calendar', 'canvas', 'check box',
  'check menu item', 'color chooser', 'column header', 'combo box', 'date editor', 'desktop icon',
  'desktop frame', 'dial', 'dialog', 'directory pane', 'drawing area', 'file chooser', 'filler',
  'focus traversable', 'font chooser', 'frame', 'glass pane', 'html container', 'icon', 'image',
  'internal frame', 'label', 'layered pane', 'list', 'list item', 'menu', 'menu bar', 'menu item',
  'option pane', 'page tab', 'page tab list', 'panel', 'password text', 'popup menu', 'progress bar',
  'push button', 'radio button', 'radio menu item', 'root pane', 'row header', 'scroll bar', 'scroll pane',
  'separator', 'slider', 'spin button', 'split pane', 'status bar', 'table', 'table cell',
  'table column header', 'table row header', 'tearoff menu item', 'terminal', 'text', 'toggle button',
  'tool bar', 'tool tip', 'tree', 'tree table', 'unknown', 'viewport', 'window', 'extended', 'header',
  'footer', 'paragraph', 'ruler', 'application', 'autocomplete', 'editbar', 'embedded', 'entry', 'chart',
  'caption', 'document frame', 'heading', 'page', 'section', 'redundant object', 'form', 'link',
  'input method window', 'table row', 'tree item', 'document spreadsheet', 'document presentation',
  'document text', 'document web', 'document email', 'comment', 'list box', 'grouping', 'image map',
  'notification', 'info bar', 'level bar', 'title bar', 'block quote', 'audio', 'video', 'definition',
  'article', 'landmark', 'log', 'marquee', 'math', 'rating', 'timer', 'static', 'math fraction', 'math root',
  'subscript', 'superscript', 'description list', 'description term', 'description value', 'footnote',
  'content deletion', 'content insertion', 'mark', 'suggestion', 'push button menu', 'switch',
] as const;
export type Kind = (typeof kinds)[number];

// prettier-ignore
const flagBits = {
  busy: 3, checked: 4, defunct: 6, editable: 7, enabled: 8, expandable: 9, expanded: 10,
  focusable: 11, focused: 12, modal: 16, multiline: 17, multiselectable: 18, pressed: 20, selectable: 22,
  selected: 23, sensitive: 24, showing: 25, vertical: 29, visible: 30, managesDescendants: 31, indeterminate: 32,
  required: 33, invalid: 36, readonly: 43,
};
export type Flag = keyof typeof flagBits;

/** AT-SPI's state set. */
export class Flags {
  readonly #words: number[];

  constructor(words: number[]) {
    this.#words = words;
  }

  static of(...flags: Flag[]): Flags {
    const words = [0, 0];
    for (const bit of flags.map((flag) => flagBits[flag]))
      words[bit >> 5] = (words[bit >> 5] ?? 0) | (1 << bit);
    return new Flags(words);
  }

  has(flag: Flag): boolean {
    const bit = flagBits[flag];
    return (((this.#words[bit >> 5] ?? 0) >>> (bit & 31)) & 1) === 1;
  }

  /** GTK 4 sets only one of the two, and LibreOffice's documents only the other. */
  get isEnabled(): boolean {
    return this.has('enabled') || this.has('sensitive');
  }

  toString(): string {
    return this.#words.join();
  }
}

export interface Toolkit {
  name: string;
  version: string;
}

/** Whose habits an app has. `gtk` is GTK 2 and 3, LibreOffice, and whatever else goes through ATK. */
export type Family = 'gtk' | 'gtk4' | 'qt' | 'chromium' | 'gecko';

export function familyOf({ name, version }: Toolkit): Family {
  if (name === 'Chromium') return 'chromium';
  if (name === 'Gecko') return 'gecko';
  if (name === 'Qt') return 'qt';
  return name === 'GTK' && Number.parseInt(version) >= 4 ? 'gtk4' : 'gtk';
}
