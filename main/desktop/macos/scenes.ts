import path from 'node:path';
import { center, contains, type Rect } from '../../base/geometry.ts';
import type { App, Display, Scene, Window } from '../scene.ts';
import { familyOf, type Family } from './families.ts';
import { windowGone } from './faults.ts';
import type { Helper } from './helper.ts';
import type { RunningApp, ServerScene } from './protocol.ts';
import { WindowFacts, type Fact } from './window-facts.ts';
import { activeAmong, candidates, describeWindows } from './windows.ts';

export function otherNames(name: string, names: (string | undefined)[]): string[] {
  return [...new Set(names.flatMap((other) => (other && other !== name ? other : [])))];
}

function toApp({ pid, name, id, bundlePath, executable }: RunningApp): App {
  const shown = name ?? executable ?? `pid ${pid}`;
  const aliases = otherNames(shown, [bundlePath && path.basename(bundlePath, '.app'), executable]);
  return { pid, name: shown, id: id ?? executable ?? shown, aliases };
}

/** The primary display is the one at the origin. A mirror shares its frame with the one that it copies. */
function toDisplays({ displays }: ServerScene): Display[] {
  const place = ({ frame }: { frame: Rect }): string => `${frame.x},${frame.y}`;
  return displays
    .filter((display) => displays.find((other) => place(other) === place(display)) === display)
    .map(({ id, name = `Display ${id}`, frame, pixelWidth = frame.width }) => {
      return { id, name, frame, scale: pixelWidth / frame.width };
    })
    .toSorted((a, b) => Number(place(b) === '0,0') - Number(place(a) === '0,0'));
}

/** What is running and where its windows are. */
export class Scenes {
  readonly facts: WindowFacts;
  readonly #helper: Helper;
  readonly #families = new Map<number, Promise<Family>>();
  #apps: RunningApp[] = [];

  constructor(helper: Helper) {
    this.#helper = helper;
    this.facts = new WindowFacts(helper);
  }

  async current(): Promise<Scene> {
    const raw = await this.#read();
    await this.facts.update(candidates(raw));
    const windows = describeWindows(raw, (pid) => this.facts.of(pid));
    return {
      apps: raw.apps.filter((app) => app.regular || windows.some(({ pid }) => pid === app.pid)).map(toApp),
      windows,
      displays: toDisplays(raw),
      activeWindow: activeAmong(windows, raw),
      locked: raw.locked,
    };
  }

  /** The window's accessibility element, if its app publishes one. */
  async factOf(window: Window): Promise<Fact | undefined> {
    return this.facts.of(window.pid)?.windows.get(window.id) ?? this.freshFactOf(window);
  }

  async freshFactOf(window: Window): Promise<Fact | undefined> {
    const own = candidates(await this.#read()).filter(({ pid }) => pid === window.pid);
    if (!own.some(({ id }) => id === window.id)) throw windowGone();
    return (await this.facts.demand(window.pid, own)).windows.get(window.id);
  }

  async exists(window: Window): Promise<boolean> {
    return (await this.current()).windows.some(({ id }) => id === window.id);
  }

  /** Whether input for the window ends up at an Open or Save panel: it is one, or one is attached or modal. */
  facesFilePanel({ id, pid, owner }: Window): boolean {
    return [...(this.facts.of(pid)?.windows.values() ?? [])].some((panel) => {
      const { texts, numbers } = panel.element;
      if (panel.remembered || !/^(open|save)-panel$/.test(texts.AXIdentifier ?? '')) return false;
      if (panel.id === id || panel.id === owner) return true;
      return panel.owner === undefined
        ? texts.AXRole === 'AXSheet' || numbers.AXModal === 1
        : panel.owner === id;
    });
  }

  async familyOf({ pid }: Window): Promise<Family> {
    const app = this.#apps.find((running) => running.pid === pid);
    if (!app) throw windowGone();
    const family = this.#families.get(pid) ?? familyOf(app, this.#helper);
    this.#families.set(pid, family);
    family.catch(() => this.#families.delete(pid));
    return family;
  }

  /** What the menu bar and the Dock leave free on the window's display. */
  async usableArea(window: Window): Promise<Rect> {
    const raw = await this.#read();
    const [primary] = toDisplays(raw);
    const display =
      raw.displays.find(({ frame }) => contains(frame, center(window.frame))) ?? raw.displays[0];
    if (!primary || !display?.usable) return display?.frame ?? window.frame;
    // AppKit counts up from the primary display's bottom edge.
    return { ...display.usable, y: primary.frame.height - display.usable.y - display.usable.height };
  }

  async #read(): Promise<ServerScene> {
    const raw = await this.#helper.call('scene', undefined);
    this.#apps = raw.apps;
    for (const pid of this.#families.keys()) {
      if (!raw.apps.some((app) => app.pid === pid)) this.#families.delete(pid);
    }
    return raw;
  }
}
