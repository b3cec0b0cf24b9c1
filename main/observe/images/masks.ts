import { intersect, subtract, type Rect } from '../../base/geometry.ts';
import type { Scene, Window } from '../../desktop/scene.ts';
import type { Call } from '../../session/call.ts';
import type { Desk } from '../../session/desk.ts';
import { standingOf } from '../windows/app-access.ts';

/** A window manager draws the title, which may be as private as the content, above the frame. */
const titleBarHeight = 48;

export function shownWindows(scene: Scene): Window[] {
  return scene.windows.filter(({ visibility }) => visibility === 'shown');
}

/** The shown windows that the call may see without asking anybody, front to back. */
export async function allowedWindows(call: Call, desk: Desk, scene: Scene): Promise<Window[]> {
  const standings = await Promise.all(scene.apps.map((app) => standingOf(call, desk, app)));
  const pids = new Set(scene.apps.filter((_, at) => standings[at] === 'allowed').map(({ pid }) => pid));
  return shownWindows(scene).filter(({ pid }) => pids.has(pid));
}

/** What an image of `area` must hide. */
export async function masksFor(call: Call, desk: Desk, scene: Scene, area: Rect): Promise<Rect[]> {
  const allowed = new Set(await allowedWindows(call, desk, scene));
  // Notifications, panels and the desktop's own icons are in no listed window, and nobody approved them.
  const asksFirst = desk.kind === 'person' && call.host.settings.current.appAccess !== 'all';
  let masks = asksFirst ? [area] : [];
  for (const window of shownWindows(scene).reverse()) {
    const { frame } = window;
    const above = window.kind === 'popup' ? 0 : titleBarHeight;
    if (allowed.has(window)) masks = subtract(masks, frame);
    else masks.push({ ...frame, y: frame.y - above, height: frame.height + above });
  }
  return masks;
}

/** Whether any of the window shows in `area` of the displays. */
export function peeksOut(scene: Scene, window: Window, area: Rect): boolean {
  const windows = shownWindows(scene);
  const covers = windows.slice(0, windows.indexOf(window)).map(({ frame }) => frame);
  return covers.reduce(subtract, [window.frame]).some((part) => intersect(part, area));
}
