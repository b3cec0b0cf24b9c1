import { intersect, type Point } from '../../../base/geometry.ts';
import {
  valueLimit,
  type ElementAction,
  type ElementText,
  type RawNode,
  type TreeRequest,
} from '../../tree.ts';
import { createActions, type Remainder } from './actions.ts';
import { createChanges } from './changes.ts';
import { createDom } from './dom.ts';
import { createFacts } from './facts.ts';
import { createLayout, type Layout, type View } from './layout.ts';
import { createNames } from './names.ts';
import { createReader, type Reading } from './reader.ts';
import { createTextAccess } from './text.ts';

/** One document's side of the driver. It lives in an isolated world, which the page's scripts cannot reach. */
export interface Agent {
  read(view: View, request: TreeRequest): Promise<Reading>;
  lineage(view: View, handle: string): RawNode[];
  hitTest(view: View, point: Point): { handle: string; isFrame: boolean } | null;
  viewInside(view: View, handle: string): View;
  readText(handle: string): ElementText;
  begin(handle: string, action: ElementAction): Remainder;
  commit(handle: string): void;
  requireReach(view: View, handle: string, point: Point): void;
  /** The page still gets the next right click, but the browser's menu, which grabs the keyboard, stays shut. */
  suppressContextMenu(): void;
  holdsPassword(): boolean;
  nextChange(): Promise<void>;
  stopWatching(): void;
  nodeOf(handle: string): Node;
}

/** These are sent to the page as source text, so each may use only its arguments and the page's globals. */
const parts = {
  createActions,
  createChanges,
  createDom,
  createFacts,
  createLayout,
  createNames,
  createReader,
  createTextAccess,
  intersect,
};

function createAgent(use: typeof parts, prefix: string, longestValue: number): Agent {
  const changes = use.createChanges();
  const dom = use.createDom(prefix, (root) => changes.include(root));
  const facts = use.createFacts(dom, use.createNames(dom), longestValue);
  const reader = use.createReader(dom, facts);
  const text = use.createTextAccess(dom);
  const actions = use.createActions(dom, facts, text);
  const layoutOf = (view: View): Layout => use.createLayout(dom, use.intersect, view);
  const parsed = new Promise((resolve) => {
    if (document.readyState !== 'loading' || window !== top) resolve(undefined);
    document.addEventListener('DOMContentLoaded', resolve);
    setTimeout(resolve, 1_000);
  });

  function targetOf(handle: string): { element: Element; run?: Range } {
    const node = dom.nodeOf(handle);
    if (node instanceof Element) return { element: node };
    const run = node instanceof Text ? reader.rangeOf(node) : undefined;
    const around = run?.commonAncestorContainer ?? node;
    return {
      element: around instanceof Element ? around : (dom.parentOf(around) ?? document.documentElement),
      run,
    };
  }

  return {
    read: (view, request) => parsed.then(() => reader.read(layoutOf(view), request)),
    lineage: (view, handle) => reader.lineage(layoutOf(view), dom.nodeOf(handle)),
    hitTest(view, { x, y }) {
      const element = dom.elementAt(x - view.x, y - view.y);
      const run = element && reader.textAt(element, x - view.x, y - view.y);
      if (run) return { handle: dom.handleOf(run), isFrame: false };
      const line = element ? [element, ...dom.ancestorsOf(element)] : [];
      const node = line.find((each) => facts.describe(each, getComputedStyle(each), false));
      return node ? { handle: dom.handleOf(node), isFrame: dom.isFrame(node) } : null;
    },
    viewInside: (view, handle) => layoutOf(view).viewInside(targetOf(handle).element),
    readText(handle) {
      const { element, run } = targetOf(handle);
      return text.read(element, run);
    },
    begin(handle, action) {
      const { element, run } = targetOf(handle);
      const remainder = actions.begin(element, action, run);
      if (!remainder) changes.report();
      return remainder;
    },
    commit: (handle) => actions.commit(targetOf(handle).element),
    requireReach: (view, handle, { x, y }) =>
      actions.requireReach(targetOf(handle).element, { x: x - view.x, y: y - view.y }),
    suppressContextMenu() {
      addEventListener('contextmenu', (event) => event.preventDefault(), {
        once: true,
        signal: AbortSignal.timeout(2_000),
      });
    },
    holdsPassword: () => dom.holdsPassword(),
    nextChange: () => changes.next(),
    stopWatching: () => changes.stop(),
    nodeOf: (handle) => dom.nodeOf(handle),
  };
}

/** An expression that makes an agent whose handles start with `prefix`. */
export function agentSource(prefix: string): string {
  const sources = Object.entries(parts).map(([name, part]) => `${name}: ${part.toString()}`);
  return `(${createAgent.toString()})({ ${sources.join()} }, ${JSON.stringify(prefix)}, ${valueLimit})`;
}
