import { z } from 'zod';
import { Rect } from '../base/geometry.ts';

export const App = z.object({
  pid: z.number(),
  /** As people know it: "Mousepad". */
  name: z.string(),
  /** The bundle id on macOS, the window class on Linux. Approvals are remembered by it. */
  id: z.string(),
  /** Other names that it answers to, such as its program's. */
  aliases: z.array(z.string()),
});
export type App = z.infer<typeof App>;

export const Window = z.object({
  /** The system's own number. */
  id: z.number(),
  pid: z.number(),
  title: z.string(),
  /** Exactly the area that a capture of the window shows. */
  frame: Rect,
  /** A popup is a menu or a choice list in a window of its own. Tooltips are not listed. */
  kind: z.enum(['normal', 'dialog', 'popup']),
  /** The window that a dialog, sheet or popup belongs to. */
  owner: z.number().optional(),
  modal: z.boolean(),
  /** A covered window is `shown`. */
  visibility: z.enum(['shown', 'minimized', 'hidden', 'other_space', 'thumbnail']),
});
export type Window = z.infer<typeof Window>;

export const Display = z.object({ id: z.number(), name: z.string(), frame: Rect, scale: z.number() });
export type Display = z.infer<typeof Display>;

export const Scene = z.object({
  apps: z.array(App),
  /** Front to back. */
  windows: z.array(Window),
  /** The primary display first. */
  displays: z.array(Display),
  /** The window that has the person's keyboard. */
  activeWindow: z.number().optional(),
  locked: z.boolean(),
});
export type Scene = z.infer<typeof Scene>;

export const InstalledApp = App.omit({ pid: true });
export type InstalledApp = z.infer<typeof InstalledApp>;

export const Launch = z.object({
  /** An installed app's id, or a program's absolute path. */
  app: z.string(),
  args: z.array(z.string()),
  /** Absolute paths and URLs for the app to open. */
  documents: z.array(z.string()),
  newInstance: z.boolean(),
});
export type Launch = z.infer<typeof Launch>;

export const WindowChange = z.discriminatedUnion('type', [
  z.object({ type: z.literal('frame'), frame: Rect }),
  z.object({ type: z.enum(['maximize', 'minimize', 'close']) }),
  /** Un-minimizes or unhides it, and brings it to the current Space. */
  z.object({ type: z.literal('restore') }),
  /** Raises it and gives it the real focus. Also how the person's window gets the focus back. */
  z.object({ type: z.literal('activate') }),
]);
export type WindowChange = z.infer<typeof WindowChange>;
