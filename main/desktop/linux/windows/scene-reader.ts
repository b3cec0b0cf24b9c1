import x11, { type XEvent } from 'x11';
import { Emitter } from '../../../base/emitter.ts';
import { intersect, type Rect } from '../../../base/geometry.ts';
import type { App, Scene, Window } from '../../scene.ts';
import type { Catalog } from '../apps/catalog.ts';
import { type Connection, ignoreRefusal } from '../x11/connection.ts';
import { readNumbers } from '../x11/properties.ts';
import { activeWindow, attributesOf, familyOf, isViewable } from '../x11/queries.ts';
import { describe, type Described, describingProperties } from './describe.ts';
import { readMonitors } from './monitors.ts';

const { PropertyChange, StructureNotify, SubstructureNotify } = x11.eventMask;
/** A connection has one event mask for each window, so all who listen to an app's window on it use this. */
export const windowEvents = PropertyChange | StructureNotify;
const rootProperties = [
  '_NET_CLIENT_LIST',
  '_NET_CLIENT_LIST_STACKING',
  '_NET_ACTIVE_WINDOW',
  '_NET_CURRENT_DESKTOP',
];
const structureEvents = new Set(['ConfigureNotify', 'MapNotify', 'UnmapNotify', 'DestroyNotify']);
/** X has no notion of a locked screen: a locker is an unmanaged window on top of the others. */
const screenLocker = /screensaver|screenlocker|^(i3|xsecure|x)lock$|^light-locker$/i;

/** A submenu names its menu, a dialog may name a hidden leader, and some popups name nothing. */
function ownerOf(window: Window, windows: Window[]): number | undefined {
  let named = windows.find(({ id }) => id === window.owner);
  for (let depth = 0; named?.kind === 'popup' && depth < windows.length; depth++) {
    const { owner } = named;
    named = windows.find(({ id }) => id === owner);
  }
  if (named && named.kind !== 'popup' && named !== window) return named.id;
  if (window.kind === 'normal') return undefined;
  const kinds = window.kind === 'popup' ? ['normal', 'dialog'] : ['normal'];
  const siblings = windows.filter(
    ({ pid, kind, visibility }) => pid === window.pid && kinds.includes(kind) && visibility === 'shown',
  );
  return (siblings.find(({ frame }) => intersect(frame, window.frame)) ?? siblings[0])?.id;
}

function withOwners(windows: Window[]): Window[] {
  // Toolkits keep tiny unmanaged windows for grabs and drags.
  const isMenu = ({ owner, frame }: Window): boolean => owner !== undefined && frame.height > 10;
  return windows
    .map((window) => ({ ...window, owner: ownerOf(window, windows) }))
    .filter((window) => window.kind !== 'popup' || isMenu(window));
}

/** Keeps the last scene until the server reports a change, so that most reads cost one round trip. */
export class SceneReader {
  readonly changed = new Emitter();
  /** Where Offhand's cursor was when the scene was last read. */
  cursor: Rect | undefined;
  readonly #x: Connection;
  readonly #catalog: Catalog;
  #scene: Promise<Scene> | undefined;

  static async open(x: Connection, catalog: Catalog): Promise<SceneReader> {
    const atoms = await Promise.all([...rootProperties, ...describingProperties].map((name) => x.atom(name)));
    return new SceneReader(x, catalog, new Set(atoms));
  }

  private constructor(x: Connection, catalog: Catalog, properties: Set<number>) {
    this.#x = x;
    this.#catalog = catalog;
    const isChange = (event: XEvent): boolean =>
      event.name === 'PropertyNotify' ? properties.has(event.atom) : structureEvents.has(event.name);
    x.client.ChangeWindowAttributes(x.root, {
      eventMask: PropertyChange | StructureNotify | SubstructureNotify,
    });
    x.events.subscribe((event) => {
      if (!isChange(event)) return;
      this.#scene = undefined;
      this.changed.emit();
    });
  }

  async read(): Promise<Scene> {
    await this.#x.sync();
    this.#scene ??= this.#build().catch((error: unknown) => {
      this.#scene = undefined;
      throw error;
    });
    return this.#scene;
  }

  async #build(): Promise<Scene> {
    const x = this.#x;
    const [stacked, managed, [workspace], active, displays] = await Promise.all([
      readNumbers(x, x.root, '_NET_CLIENT_LIST_STACKING'),
      readNumbers(x, x.root, '_NET_CLIENT_LIST'),
      readNumbers(x, x.root, '_NET_CURRENT_DESKTOP'),
      activeWindow(x),
      readMonitors(x),
    ]);
    // xfwm4 leaves a lone window out of the stacking order.
    const ids = [...new Set([...stacked, ...managed, ...(await this.#unmanaged())])].toReversed();
    // Listening starts before reading, so that no change falls in between.
    for (const id of ids) x.client.ChangeWindowAttributes(id, { eventMask: windowEvents });
    const found = await Promise.all(ids.map((id) => describe(x, id, workspace).catch(ignoreRefusal)));
    const all = found.filter((described) => described !== undefined);
    this.cursor = all.find(({ isCursor }) => isCursor)?.window.frame;
    const listed = all.filter(({ isListed }) => isListed);
    return {
      apps: this.#appsOf(listed.filter(({ window }) => window.kind !== 'popup')),
      windows: withOwners(listed.map(({ window }) => window)),
      displays,
      activeWindow: active,
      locked: all.some(
        ({ window, windowClass }) => window.kind === 'popup' && screenLocker.test(windowClass),
      ),
    };
  }

  async #unmanaged(): Promise<number[]> {
    const { children } = await familyOf(this.#x, this.#x.root);
    const all = await Promise.all(children.map((id) => attributesOf(this.#x, id).catch(ignoreRefusal)));
    return children.filter((_, index) => all[index]?.overrideRedirect && isViewable(all[index]));
  }

  #appsOf(described: Described[]): App[] {
    const oldestFirst = described.toSorted((a, b) => a.window.id - b.window.id);
    return [...new Set(described.map(({ window }) => window.pid))].map((pid) => {
      const classes = oldestFirst.filter(({ window }) => window.pid === pid).map((own) => own.windowClass);
      return this.#catalog.identify(pid, classes.filter(Boolean));
    });
  }
}
