import { z } from 'zod';
import { Rect } from '../base/geometry.ts';

export const State = z.enum([
  'checked',
  /** A button that stays pressed. */
  'checkable',
  'mixed',
  'pressed',
  'selected',
  'selectable',
  'expanded',
  'collapsed',
  'disabled',
  'focused',
  'editable',
  'multiline',
  'readonly',
  'required',
  'invalid',
  'modal',
  'busy',
  /** A secure field. Its text is never fetched. */
  'password',
  /** Clips its children and can scroll them. */
  'scrollable',
  /** Scrolled out of view, but there. */
  'offscreen',
  /** Not displayed at all: in a closed menu or list, or on another tab. */
  'hidden',
]);
export type State = z.infer<typeof State>;

export const RawNode = z.object({
  /** Names this element, and never another, for as long as the desktop is open. */
  handle: z.string(),
  /** An ARIA role. Wrappers are `generic`, static text is `text`, a top-level window is `window`. */
  role: z.string(),
  /** What labels it, a separate label element included. For `text`, the text. */
  name: z.string(),
  /** A field's text, a slider's number, a cell's content, a choice list's chosen option. */
  value: z.string().optional(),
  /** The full length of a value that was cut at `valueLimit`. */
  valueLength: z.number().optional(),
  /** Help text or tooltip. */
  description: z.string().optional(),
  placeholder: z.string().optional(),
  testId: z.string().optional(),
  /** A menu item's chord in `press_key` syntax. */
  shortcut: z.string().optional(),
  states: z.array(State),
  frame: Rect.optional(),
  /**
   * `press` is what a left click does. The other shared names are `show_menu`, `expand`, `collapse`,
   * `increment`, `decrement`, `confirm`, `cancel`, `open` and `scroll_up|down|left|right` (one page).
   */
  actions: z.array(z.string()),
  /** Present where `set_number` works. */
  range: z.object({ min: z.number(), max: z.number() }).optional(),
  /** A cell's place, from 0, in a table whose cells are its direct children. */
  cell: z.object({ row: z.number(), column: z.number() }).optional(),
  /** The rows that were read, from 1, of a table or list that has more. */
  rows: z.object({ first: z.number(), last: z.number(), total: z.number() }).optional(),
  /** How many children were left unread because they are out of view or over a budget. */
  omitted: z.number().optional(),
  get children() {
    return z.array(RawNode);
  },
});
export type RawNode = z.infer<typeof RawNode>;

/** Longer values are cut in a tree; `readText` gives them whole. */
export const valueLimit = 2_000;

export const TreeRequest = z.object({
  /**
   * `visible`: only what is in view.
   * `all`: also what is `offscreen` or `hidden`, where frames and actions may be left out.
   * `menus`: the menu bar that serves the window, closed menus and shortcuts included, without opening any.
   */
  scope: z.enum(['visible', 'all', 'menus']),
  /** Read below this element instead of the whole window. */
  root: z.string().optional(),
  maxNodes: z.number(),
  /**
   * What the caller has no use for, and a driver may therefore spare itself: `hidden` elements, and the `cells`
   * that cannot hold a control.
   */
  needless: z.array(z.enum(['hidden', 'cells'])).optional(),
});
export type TreeRequest = z.infer<typeof TreeRequest>;

export const Tree = z.object({
  /** Missing when the app publishes no tree; `problem` then says why. */
  root: RawNode.optional(),
  problem: z.string().optional(),
  /** The budget or the deadline ended the walk, so absence proves nothing. */
  truncated: z.boolean(),
});
export type Tree = z.infer<typeof Tree>;

/** Offsets are UTF-16 units, as in JavaScript strings. A caret is an empty selection. */
export const TextRange = z.object({ start: z.number(), end: z.number() });
export type TextRange = z.infer<typeof TextRange>;

export const ElementText = z.object({ text: z.string(), selection: TextRange.optional() });
export type ElementText = z.infer<typeof ElementText>;

export const ElementAction = z.discriminatedUnion('type', [
  /** One of the node's `actions`. */
  z.object({ type: z.literal('invoke'), action: z.string() }),
  /** Moves the focus inside the window. Asked only where `Traits.quietFocus` holds. */
  z.object({ type: z.literal('focus') }),
  z.object({ type: z.literal('scroll_into_view') }),
  /** Makes it the selected row, tab, cell or option of its container. */
  z.object({ type: z.literal('select') }),
  z.object({ type: z.literal('set_number'), value: z.number() }),
  z.object({ type: z.literal('set_text'), text: z.string() }),
  /** Replaces the selection, or inserts at the caret, and leaves the caret after the text. */
  z.object({ type: z.literal('insert_text'), text: z.string() }),
  z.object({ type: z.literal('select_text'), ...TextRange.shape }),
]);
export type ElementAction = z.infer<typeof ElementAction>;
