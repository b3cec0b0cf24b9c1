import { z } from 'zod';
import { Point } from '../base/geometry.ts';

/** `meta` is Command on macOS and Super on Linux. */
export const Modifier = z.enum(['control', 'alt', 'shift', 'meta']);
export type Modifier = z.infer<typeof Modifier>;

export const MouseButton = z.enum(['left', 'right', 'middle']);
export type MouseButton = z.infer<typeof MouseButton>;

/** Keys that are no character. Any other key is the one character that it types. */
// prettier-ignore
export const namedKeys = [
  ...Modifier.options,
  'return', 'tab', 'space', 'escape', 'backspace', 'forward_delete', 'insert', 'caps_lock', 'menu',
  'left', 'right', 'up', 'down', 'home', 'end', 'page_up', 'page_down',
  'f1', 'f2', 'f3', 'f4', 'f5', 'f6', 'f7', 'f8', 'f9', 'f10',
  'f11', 'f12', 'f13', 'f14', 'f15', 'f16', 'f17', 'f18', 'f19', 'f20',
  'kp_0', 'kp_1', 'kp_2', 'kp_3', 'kp_4', 'kp_5', 'kp_6', 'kp_7', 'kp_8', 'kp_9',
  'kp_add', 'kp_subtract', 'kp_multiply', 'kp_divide', 'kp_decimal', 'kp_equal', 'kp_enter',
] as const;
export type NamedKey = (typeof namedKeys)[number];

/** What is held once the event has happened, so that drivers need remember nothing between events. */
const held = { modifiers: z.array(Modifier), buttons: z.array(MouseButton) };

export const InputEvent = z.discriminatedUnion('type', [
  /**
   * Tells the window, and only the window, that it has gained or lost the focus, and waits until it
   * is ready for input. Does nothing while it has the real focus. Safe to repeat.
   */
  z.object({ type: z.literal('focus'), on: z.boolean() }),
  z.object({ type: z.literal('move'), point: Point, ...held }),
  z.object({
    type: z.literal('button'),
    button: MouseButton,
    down: z.boolean(),
    /** 2 on the second press and release of a double click. */
    count: z.number(),
    point: Point,
    ...held,
  }),
  /** Whole notches. Positive reveals what lies below or to the right. */
  z.object({ type: z.literal('wheel'), point: Point, dx: z.number(), dy: z.number(), ...held }),
  /** Modifiers come as key events of their own too. A driver adds Shift where the layout needs it. */
  z.object({ type: z.literal('key'), key: z.string(), down: z.boolean(), ...held }),
  /** Any Unicode, without line breaks or tabs: those come as keys. */
  z.object({ type: z.literal('text'), text: z.string() }),
]);
export type InputEvent = z.infer<typeof InputEvent>;

/** `app_post` and `sky_click` go to the window alone. `global` is the real pointer and keyboard. */
export const InputRoute = z.enum(['app_post', 'sky_click', 'global']);
export type InputRoute = z.infer<typeof InputRoute>;

export const Gesture = z.enum(['click', 'other_click', 'move', 'wheel', 'drag', 'keys', 'text']);
export type Gesture = z.infer<typeof Gesture>;

/** What is known of the toolkit behind a window. The pipeline chooses routes from these facts. */
export const Traits = z.object({
  /** For messages: "GTK 4". */
  toolkit: z.string(),
  /** What it accepts when posted. `other_click` is a right, middle or modified click. */
  posted: z.array(Gesture),
  skyClick: z.boolean(),
  /** Whether `set_text` and `insert_text` reach the app, as opposed to failing or being echoed. */
  textWrites: z.boolean(),
  /** Whether the `focus` element action leaves the person alone once the window thinks it is focused. */
  quietFocus: z.boolean(),
  /** Whether a menu's shortcut works as posted keys. If not, its menu item is pressed. */
  postedShortcuts: z.boolean(),
  /** Whether an item of an open menu must be clicked, because pressing it leaves the menu open and waiting. */
  clicksMenus: z.boolean().optional(),
  /** Whether an open menu takes the keyboard from the person. */
  menusGrab: z.boolean().optional(),
  /** How far one notch of the wheel scrolls, where that is a fixed length. */
  notchLength: z.number().optional(),
  /** How many rows of a table or list one notch scrolls, where it goes by rows. */
  notchRows: z.number().optional(),
  /** How long the frames in its tree can trail what it shows, where it holds their updates back. */
  geometryLagMs: z.number().optional(),
});
export type Traits = z.infer<typeof Traits>;

export function isPress(event: InputEvent): boolean {
  return 'down' in event && event.down;
}

export function isRelease(event: InputEvent): boolean {
  return ('down' in event && !event.down) || (event.type === 'focus' && !event.on);
}
