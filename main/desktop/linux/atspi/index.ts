import type { Unsubscribe } from '../../../base/emitter.ts';
import { Failure, isFailure, messageOf } from '../../../base/failure.ts';
import { contains, type Point } from '../../../base/geometry.ts';
import { count } from '../../../base/quote.ts';
import { RecentMap } from '../../../base/recent-map.ts';
import { poll } from '../../../base/waiting.ts';
import type { Check, Desktop } from '../../port.ts';
import { processFile } from '../../processes.ts';
import type { Window } from '../../scene.ts';
import type { ElementAction, ElementText, RawNode, Tree, TreeRequest } from '../../tree.ts';
import type { Application } from './application.ts';
import { Bus, enableAccessibility } from './bus.ts';
import { Element, staleElement } from './element.ts';
import { isGrid, placeOf } from './grid.ts';
import { ancestry, descend, resolve } from './lineage.ts';
import { perform } from './perform.ts';
import { aboveWindow } from './position.ts';
import { Exposures, type Screen } from './screen.ts';
import { elementAt, findMenuBar } from './search.ts';
import { holdsLittle, takeSnapshot } from './snapshot.ts';
import { wholeText } from './text.ts';
import { isTextRun, textRuns } from './text-runs.ts';
import { byPixels, hasAccessibleToolkit, isStarting, sleeperIn, whyNoTree } from './waking.ts';
import { walk } from './walk.ts';
import { Watches } from './watches.ts';
import { findTopLevel, type TopLevel, withPopovers } from './windows.ts';

const wakingMs = 2_000;
const newWindowMs = 500;
const lookGapMs = 40;

function windowGone(): Failure {
  return new Failure('window_unavailable', 'That window has closed. List the apps again.');
}

type Primitives = Pick<
  Desktop,
  'readTree' | 'lineage' | 'hitTest' | 'readText' | 'perform' | 'checks' | 'close'
>;

/** One desktop's accessibility trees, over AT-SPI. It connects when first used. */
export class Accessibility implements Primitives {
  readonly #env: NodeJS.ProcessEnv;
  readonly #screen: Screen;
  readonly #exposures: Exposures;
  readonly #watches = new Watches();
  /** For each browser, the page that did not wake when it was last waited for. */
  readonly #sleepers = new WeakMap<Application, string>();
  /** The windows whose tree did not come when it was waited for. */
  readonly #treeless = new RecentMap<string, true>(100);
  #opening?: Promise<Bus>;
  #isClosed = false;

  constructor(env: NodeJS.ProcessEnv, screen: Screen) {
    this.#env = env;
    this.#screen = screen;
    this.#exposures = new Exposures(screen);
  }

  async readTree(window: Window, request: TreeRequest): Promise<Tree> {
    const key = `${window.pid} ${window.id}`;
    const top = await this.#topLevel(window, window.kind !== 'popup' && !this.#treeless.has(key));
    if (typeof top === 'string') {
      this.#treeless.set(key, true);
      return { problem: top, truncated: false };
    }
    const tree = await this.#read(top, request);
    const isWholePage = top.element.app.isWeb && request.scope !== 'menus' && !request.root;
    return isWholePage && sleeperIn(tree.root) ? this.#wake(window, top, request, tree) : tree;
  }

  async lineage(window: Window, handle: string): Promise<RawNode[]> {
    const element = await this.#resolve(window, handle);
    const [top, chain] = await Promise.all([this.#topLevel(window), ancestry(element)]);
    const { nodes } = await descend(chain, await this.#placementFor(top, window));
    const [parent, own] = [chain.at(-2), nodes.at(-1)];
    if (!own) throw staleElement();
    if (isTextRun(handle)) {
      const run = [...(await textRuns(element, own)).values()].find((node) => node.handle === handle);
      if (!run) throw staleElement();
      nodes.push(run);
    } else if (own.role === 'cell' && parent && (await isGrid(parent))) {
      own.cell = await placeOf(parent, element);
    }
    return nodes.reverse();
  }

  async hitTest(window: Window, point: Point): Promise<string | undefined> {
    const top = await this.#topLevel(window);
    return typeof top === 'string' || !contains(window.frame, point) ? undefined : elementAt(top, point);
  }

  async readText(window: Window, handle: string): Promise<ElementText> {
    const element = await this.#resolve(window, handle);
    if ((await element.kind()) === 'password text') {
      throw new Failure('access_denied', 'That is a password field, and Offhand never reads those.');
    }
    if (!isTextRun(handle) && (await element.can('Text'))) return wholeText(element);
    const [node] = await this.lineage(window, handle);
    if (node?.role === 'text' || node?.role === 'cell') return { text: node.name };
    throw new Failure('unsupported', 'That element has no text of its own.');
  }

  async perform(window: Window, handle: string, action: ElementAction): Promise<void> {
    await perform(await this.#resolve(window, handle), action);
  }

  async watch(pid: number, onChange: () => void): Promise<Unsubscribe> {
    return this.#watches.add(pid, await this.#applicationsOf(pid), onChange);
  }

  async checks(): Promise<Check[]> {
    const name = 'Accessibility bus';
    try {
      const { length } = await (await this.#bus()).names();
      return [{ name, status: 'ok', detail: `Running, with ${count(length, 'app')} on it.` }];
    } catch (error) {
      return [{ name, status: 'failed', detail: messageOf(error) }];
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#exposures.close();
    (await this.#opening?.catch(() => undefined))?.close();
  }

  async #bus(): Promise<Bus> {
    const earlier = this.#opening;
    const bus = await earlier?.catch(() => undefined);
    if (this.#isClosed) throw new Failure('desktop_unavailable', 'This desktop has been closed.');
    if (bus?.isOpen) return bus;
    if (!this.#opening || this.#opening === earlier) this.#opening = Bus.open(this.#env, this.#screen);
    return this.#opening;
  }

  async #resolve(window: Window, handle: string): Promise<Element> {
    const bus = await this.#bus();
    const element = await resolve(bus, handle);
    if (element.app.family !== 'chromium') return element;
    await this.#exposures.keep(window);
    return resolve(bus, handle);
  }

  /** Without a bus there are no apps on it, and the desktop's other routes still work. */
  async #applicationsOf(pid: number): Promise<Application[]> {
    try {
      return await (await this.#bus()).applicationsOf(pid);
    } catch (error) {
      if (isFailure(error, 'desktop_unavailable')) return [];
      throw error;
    }
  }

  /** The window's accessible top-level, or why it has none. A patient search waits for a new app or window. */
  async #topLevel(window: Window, isPatient = false): Promise<TopLevel | string> {
    const { pid } = window;
    const registered = async (): Promise<Application[] | undefined> => {
      const apps = await this.#applicationsOf(pid);
      return apps.length > 0 ? apps : undefined;
    };
    let apps = await registered();
    if (!apps && isPatient && hasAccessibleToolkit(pid)) {
      const isWoken = await enableAccessibility(this.#env).catch(() => false);
      if (isWoken || isStarting(pid)) apps = await poll(registered, wakingMs, lookGapMs);
    }
    if (!apps) {
      if (pid > 0 && !processFile(pid, 'cmdline')) throw windowGone();
      const [bus] = await this.checks();
      return bus?.status === 'failed' ? `${bus.detail} Until then, ${byPixels}` : whyNoTree(pid);
    }

    await this.#watches.extend(pid, apps);
    const { listWindows } = this.#screen;
    const find = async (): Promise<TopLevel | undefined> => {
      const found = await Promise.all(apps.map((app) => findTopLevel(app, window, listWindows)));
      const top = found.find((candidate) => candidate !== undefined);
      if (!top && apps.some((app) => app.windows.has(window.id))) throw windowGone();
      return top;
    };
    const top = await poll(find, isPatient ? (isStarting(pid) ? wakingMs : newWindowMs) : 0, lookGapMs);
    if (top?.element.app.family === 'chromium') await this.#exposures.keep(window);
    if (top) return withPopovers(top, window, listWindows);
    if (!(await listWindows()).some(({ id }) => id === window.id)) throw windowGone();
    return `The app publishes no accessibility tree for this window, so ${byPixels}`;
  }

  /** A popup's items may hang in its owner's tree. */
  async #placementFor(top: TopLevel | string, window: Window): Promise<TopLevel['placement']> {
    if (typeof top !== 'string') return top.placement;
    const owner = (await this.#screen.listWindows()).find(({ id }) => id === window.owner);
    if (owner) return this.#placementFor(await this.#topLevel(owner), owner);
    return { own: window.frame, desktop: window.frame };
  }

  /** Waits for a browser to build its tree, though only once for a page that never gets one. */
  async #wake(
    window: Window,
    { element, placement }: TopLevel,
    request: TreeRequest,
    first: Tree,
  ): Promise<Tree> {
    let tree = first;
    const readAgain = async (): Promise<boolean> => {
      tree = await this.#read({ element: element.afresh(), placement }, request);
      return !sleeperIn(tree.root);
    };
    if (this.#sleepers.get(element.app) !== sleeperIn(tree.root)) await poll(readAgain, wakingMs, lookGapMs);
    const sleeper = sleeperIn(tree.root);
    if (!sleeper) return tree;
    this.#sleepers.set(element.app, sleeper);
    if (tree.root?.children.length === 0) return { problem: whyNoTree(window.pid), truncated: false };
    const problem = `The page has no accessibility tree yet. Read it again once it has loaded, or ${byPixels}`;
    return { ...tree, problem, truncated: true };
  }

  async #read({ element, placement }: TopLevel, request: TreeRequest): Promise<Tree> {
    const isMenus = request.scope === 'menus';
    const handle = isMenus ? (await findMenuBar([element]))?.handle : request.root;
    if (isMenus && !handle) return { problem: 'This window has no menu bar.', truncated: false };
    // In a native app, most of a snapshot is closed menus.
    const isBulky = request.scope === 'all' && (element.app.isWeb || !request.needless?.includes('hidden'));
    const isSmall = isBulky && handle && (await holdsLittle(await resolve(await this.#bus(), handle)));
    const snapshot = isBulky && !isSmall ? await takeSnapshot(element.app) : undefined;
    if (!handle) {
      return walk(
        snapshot ? new Element(element.app, element.path, snapshot) : element,
        aboveWindow(placement),
        request,
      );
    }
    const root = await resolve(await this.#bus(), handle, snapshot);
    const { surroundings } = await descend(await ancestry(root), placement);
    return walk(root, surroundings.at(-1) ?? aboveWindow(placement), request);
  }
}
