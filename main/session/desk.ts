import type { Desktop } from '../desktop/port.ts';
import type { App, Scene, Window } from '../desktop/scene.ts';

/**
 * `person`: their own desktop. `private`: the host's, where it has no display.
 * `sandbox` and `pages`: a private desktop or a browser that one client opened.
 */
export type DeskKind = 'person' | 'private' | 'sandbox' | 'pages';

/** A desktop as clients address it. Every index, state and frame knows its own. */
export interface Desk {
  readonly serial: number;
  readonly kind: DeskKind;
  /** The prefix in `<name>/<app>`. The host's own desktop has none. */
  readonly name?: string;
  readonly desktop: Desktop;
  /** For pages: the desktop that shows the browser's windows. A headless browser has none. */
  readonly shownIn?: Desk;
}

/** The window that a call works in, and the desktop around it at that moment. */
export interface Place {
  desk: Desk;
  scene: Scene;
  app: App;
  window: Window;
}

let serial = 0;

export function createDesk(kind: DeskKind, desktop: Desktop, name?: string): Desk {
  return { serial: ++serial, kind, name, desktop };
}

/** A key for a window or an element that no other desktop shares. */
export function keyOn(desk: Desk, id: number | string): string {
  return `${desk.serial}:${id}`;
}

/** X hands a closed window's number to the next app that starts, so the number alone names no window. */
export function windowKey({ desk, window }: Pick<Place, 'desk' | 'window'>): string {
  return keyOn(desk, `${window.pid}:${window.id}`);
}

export function isSameWindow(a: Window, b: Window): boolean {
  return a.id === b.id && a.pid === b.pid;
}
