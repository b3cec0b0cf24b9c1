import { z } from 'zod';
import type { Source, Unsubscribe } from '../base/emitter.ts';
import { Point, Rect } from '../base/geometry.ts';
import type { InputEvent, InputRoute, Traits } from './input.ts';
import type { Display, InstalledApp, Launch, Scene, Window, WindowChange } from './scene.ts';
import type { ElementAction, ElementText, RawNode, Tree, TreeRequest } from './tree.ts';

/** Tight BGRA rows at the screen's full sharpness, with alpha ignored. The receiver owns `data`. */
export const Bitmap = z.object({
  width: z.number(),
  height: z.number(),
  /** The part of the desktop that it shows. */
  area: Rect,
  data: z.instanceof(Uint8Array),
});
export type Bitmap = z.infer<typeof Bitmap>;

/** A run of words on one line. `box` is in the bitmap's pixels and `confidence` runs from 0 to 1. */
export const TextRun = z.object({ text: z.string(), box: Rect, confidence: z.number() });
export type TextRun = z.infer<typeof TextRun>;

export const Clipboard = z.object({
  text: z.string().optional(),
  png: z.instanceof(Uint8Array).optional(),
  /** A password manager marked the entry, so its content was not read. */
  concealed: z.boolean().optional(),
});
export type Clipboard = z.infer<typeof Clipboard>;

export const Check = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warning', 'failed']),
  /** What was found and, unless it is ok, how to mend it. */
  detail: z.string(),
});
export type Check = z.infer<typeof Check>;

export const DesktopEvent = z.discriminatedUnion('type', [
  /** A watched app's accessibility tree changed. */
  z.object({ type: z.literal('tree'), pid: z.number() }),
  /** A watched window was repainted. Not every platform can tell. */
  z.object({ type: z.literal('pixels'), window: z.number() }),
  /** Some window opened, closed, moved, was resized, retitled or restacked, or the focus moved. */
  z.object({ type: z.literal('scene') }),
  /** The person, never Offhand, pressed Escape or moved the pointer. Only while `watchPerson` is on. */
  z.object({ type: z.literal('escape') }),
  z.object({ type: z.literal('pointer'), point: Point }),
  /** Likewise, they did what people do to switch windows: a shortcut such as Alt+Tab, or a click at `point`. */
  z.object({ type: z.literal('switch'), point: Point.optional() }),
]);
export type DesktopEvent = z.infer<typeof DesktopEvent>;

/**
 * One desktop's primitives, with no policy. All geometry is in desktop units: on X11 pixels from the top
 * left of all displays, on macOS points from the top left of the primary one.
 *
 * Methods reject with a `Failure`: `stale_element` for a handle whose element is gone,
 * `window_unavailable` for a window that is gone, `unsupported` when the element lacks the ability,
 * `app_not_responding` after `limits.appSilenceMs` without an answer. `maybeSent` is set unless it is
 * certain that nothing reached the app. A driver never retries an action, and one app never delays another.
 */
export interface Desktop {
  readonly platform: 'macos' | 'linux' | 'page';
  readonly events: Source<DesktopEvent>;

  /** Always current, and asks no app anything: every call begins with it. */
  scene(): Promise<Scene>;
  pointer(): Promise<Point>;
  traits(window: Window): Promise<Traits>;

  installedApps(): Promise<InstalledApp[]>;
  /** The app that opens an absolute path or a URL by default. */
  handlerFor(document: string): Promise<InstalledApp | undefined>;
  /** Starts it without activating it and without a shell, and gives the process that it started. */
  launch(request: Launch): Promise<{ pid: number }>;
  /** The process's parent, grandparent and so on. */
  ancestry(pid: number): Promise<number[]>;
  arrange(window: Window, change: WindowChange): Promise<void>;

  /** Wakes a tree that is asleep. A popup whose items already hang in its owner's tree may give no root. */
  readTree(window: Window, request: TreeRequest): Promise<Tree>;
  /** The element as it is now, then its ancestors up to the window, all without children. */
  lineage(window: Window, handle: string): Promise<RawNode[]>;
  /** The deepest element of this window at the point, whatever covers the window. */
  hitTest(window: Window, point: Point): Promise<string | undefined>;
  /** An element's own whole text. Refuses a password field with `access_denied`. */
  readText(window: Window, handle: string): Promise<ElementText>;
  /**
   * Resolves once the app has taken the action, even if the action then blocks in a modal dialog. A driver
   * that first waits for the app to be ready sends nothing if `signal` has aborted by then.
   */
  perform(window: Window, handle: string, action: ElementAction, signal?: AbortSignal): Promise<void>;

  /**
   * Sends each event once, in order, at a pace that the app can take. `signal` counts only until the first
   * has gone, so callers keep batches short.
   */
  sendInput(window: Window, route: InputRoute, events: InputEvent[], signal?: AbortSignal): Promise<void>;

  /** The window's own pixels, covered or not, or `capture_failed`. `area` lies inside its frame. */
  captureWindow(window: Window, area: Rect): Promise<Bitmap>;
  /** What the person sees in `area` of the display, without Offhand's cursor. */
  captureDisplay(display: Display, area: Rect): Promise<Bitmap>;
  recognizeText(bitmap: Bitmap): Promise<TextRun[]>;

  readClipboard(): Promise<Clipboard>;
  writeClipboard(content: Clipboard): Promise<void>;

  /** Reports `tree` and `pixels` events for the window from when it resolves. Watches may overlap. */
  watch(window: Window): Promise<Unsubscribe>;
  watchPerson(on: boolean): Promise<void>;

  checks(): Promise<Check[]>;
  close(): Promise<void>;
}
