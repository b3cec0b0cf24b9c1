import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, isFailure } from '../../base/failure.ts';
import { center, contains, type Point } from '../../base/geometry.ts';
import type { Window } from '../scene.ts';
import { valueLimit, type ElementText, type RawNode, type Tree, type TreeRequest } from '../tree.ts';
import { staleElement, windowGone } from './faults.ts';
import type { Helper } from './helper.ts';
import { nodeAttributes, shortcutAttributes, toNodes } from './nodes.ts';
import type { PageTrees } from './page-trees.ts';
import type { Target, Walk, WalkedNode, WalkRequest } from './protocol.ts';
import { isSecure, plainRoles, valueRoles } from './roles.ts';
import type { Scenes } from './scenes.ts';

/** A big window gives what it has by then. A frozen app ends the walk sooner, by its silence. */
const walkSeconds = { visible: 4, menus: 4, all: 8 };
const deepest = 200;
/** Pauses between reads of a page that has just been woken. */
const wakingMs = [20, 80, 200, 500];
const scrollBarParts = [
  'AXValueIndicator',
  'AXIncrementArrow',
  'AXDecrementArrow',
  'AXIncrementPage',
  'AXDecrementPage',
];
/** A column repeats its rows' cells, and a sheet is read as a window of its own. */
const alwaysSkipped = ['AXColumn', 'AXSheet', 'AXGrowArea', ...scrollBarParts];

export function targetOf({ pid }: Window, handle: string): Target {
  if (!/^\d{1,15}$/.test(handle)) throw staleElement();
  return { pid, handle: Number(handle) };
}

function walkRequest(target: Target, more: Partial<WalkRequest>): WalkRequest {
  return {
    target,
    names: nodeAttributes,
    valueRoles: Object.keys(valueRoles),
    plainRoles: Object.keys(plainRoles),
    skippedRoles: [],
    visibleOnly: false,
    maxNodes: deepest,
    textLimit: valueLimit,
    seconds: walkSeconds.visible,
    ...more,
  };
}

/** Chromium lists an empty page until its renderer has answered. */
function hasPage({ nodes }: Walk): boolean {
  return nodes.some(({ parent }) => nodes[parent ?? -1]?.element.texts.AXRole === 'AXWebArea');
}

function whyNoTree(window: Window, { scope }: TreeRequest): string | undefined {
  if (scope === 'menus') return 'The app has no menu bar.';
  if (window.kind === 'popup') return undefined;
  return window.visibility === 'other_space'
    ? 'The window is on another Space, where macOS does not let it be read. Move it to this one.'
    : 'The app publishes no accessibility tree for this window.';
}

function deepestAt(node: RawNode, point: Point): RawNode | undefined {
  for (const child of node.children.toReversed()) {
    const found = deepestAt(child, point);
    if (found) return found;
  }
  return node.frame && contains(node.frame, point) ? node : undefined;
}

/** Reads what apps publish through Accessibility. */
export class Trees {
  readonly #helper: Helper;
  readonly #scenes: Scenes;
  readonly #pages: PageTrees;

  constructor(helper: Helper, scenes: Scenes, pages: PageTrees) {
    this.#helper = helper;
    this.#scenes = scenes;
    this.#pages = pages;
  }

  async read(window: Window, request: TreeRequest): Promise<Tree> {
    await this.#helper.require('accessibility');
    try {
      return await this.#read(window, request);
    } catch (error) {
      // A closed window's element is stale, and an app that has quit looks like one that is frozen.
      const mayBeGone =
        isFailure(error, 'app_not_responding') || (isFailure(error, 'stale_element') && !request.root);
      if (!mayBeGone) throw error;
      if (!(await this.#scenes.exists(window))) throw windowGone();
      if (error.code === 'app_not_responding') throw error;
      await this.#scenes.freshFactOf(window);
      return this.#read(window, request);
    }
  }

  async lineage(window: Window, handle: string): Promise<RawNode[]> {
    await this.#helper.require('accessibility');
    const request = walkRequest(targetOf(window, handle), { clip: window.frame });
    const nodes = toNodes(await this.#helper.call('lineage', request));
    return nodes.map((node) => ({ ...node, children: [] })).toReversed();
  }

  /** The element alone, as it is now. */
  async node(target: Target): Promise<WalkedNode> {
    await this.#helper.require('accessibility');
    const { nodes } = await this.#helper.call('lineage', walkRequest(target, { maxNodes: 1 }));
    if (!nodes[0]) throw staleElement();
    return nodes[0];
  }

  async hitTest(window: Window, point: Point): Promise<string | undefined> {
    await this.#helper.require('accessibility');
    if (!contains(window.frame, point)) return undefined;
    await this.#wake(window);
    const hit = await this.#helper.call('hit', { pid: window.pid, point });
    if (hit.handle === undefined || hit.window === window.id) return hit.handle?.toString();
    // The app answered for another of its windows, which lies on top.
    const { root } = await this.read(window, { scope: 'visible', maxNodes: 2_000 });
    return root && deepestAt(root, point)?.handle;
  }

  async readText(window: Window, handle: string): Promise<ElementText> {
    const target = targetOf(window, handle);
    if (isSecure((await this.node(target)).element)) {
      throw new Failure('access_denied', 'That is a password field, and Offhand never reads those.');
    }
    const names = ['AXRole', 'AXValue', 'AXSelectedTextRange'];
    const { texts, selection } = await this.#helper.call('get', { target, names });
    if (texts.AXValue === undefined)
      throw new Failure('unsupported', 'The element holds no text of its own.');
    return {
      text: texts.AXValue,
      selection: selection && { start: selection.location, end: selection.location + selection.length },
    };
  }

  async #read(window: Window, request: TreeRequest): Promise<Tree> {
    const { scope, maxNodes } = request;
    const waking = scope === 'menus' ? undefined : await this.#wake(window);
    const target = await this.#rootOf(window, request);
    if (!target) return { problem: whyNoTree(window, request), truncated: false };

    const readsMenus = scope === 'menus' || window.kind === 'popup';
    const params = walkRequest(target, {
      names: readsMenus ? [...nodeAttributes, ...shortcutAttributes] : nodeAttributes,
      // A menu that is open is a window of its own.
      skippedRoles: scope === 'visible' ? [...alwaysSkipped, 'AXMenu'] : alwaysSkipped,
      clip: scope === 'menus' ? undefined : window.frame,
      visibleOnly: scope === 'visible',
      maxNodes,
      seconds: walkSeconds[scope],
    });
    let walk = await this.#helper.call('tree', params);
    for (const pause of waking?.justNow && !request.root ? wakingMs : []) {
      if (hasPage(walk) || walk.truncated) break;
      await sleep(pause);
      walk = await this.#helper.call('tree', params);
    }
    // Without it the read is just as good, and only a later one may find the page gone.
    if (waking && hasPage(walk)) await this.#pages.keepShowing(window).catch(() => {});

    const [root] = toNodes(walk);
    // The Apple menu is the system's: it shuts the Mac down and lists the person's recent files.
    if (root?.role === 'menubar' && root.children[0]?.name === 'Apple') root.children.shift();
    return { root, truncated: walk.truncated };
  }

  /** Nothing for an app whose tree never sleeps. */
  async #wake(window: Window): Promise<{ justNow: boolean } | undefined> {
    const family = await this.#scenes.familyOf(window);
    if (family !== 'chromium' && family !== 'gecko') return undefined;
    return { justNow: await this.#pages.wake(window.pid) };
  }

  async #rootOf(window: Window, { root, scope }: TreeRequest): Promise<Target | undefined> {
    if (root) return targetOf(window, root);
    const { pid } = window;
    let handle: number | undefined;
    if (scope === 'menus') {
      handle = (await this.#helper.call('get', { target: { pid }, names: ['AXMenuBar'] })).links.AXMenuBar;
    } else if (window.kind === 'popup') {
      handle = await this.#openMenu(window);
    } else {
      handle = (await this.#scenes.factOf(window))?.element.handle;
    }
    return handle === undefined ? undefined : { pid, handle };
  }

  /** Apps do not list an open menu among their windows, so it is found by what lies at its middle. */
  async #openMenu({ pid, frame }: Window): Promise<number | undefined> {
    const { handle } = await this.#helper.call('hit', { pid, point: center(frame) });
    if (handle === undefined) return undefined;
    const { nodes } = await this.#helper.call('lineage', walkRequest({ pid, handle }, { maxNodes: 4 }));
    return nodes.findLast(({ element }) => element.texts.AXRole === 'AXMenu')?.element.handle;
  }
}
