import { setTimeout as sleep } from 'node:timers/promises';
import { contains, mapPoint, type Point } from '../../../base/geometry.ts';
import type { RawNode } from '../../tree.ts';
import { component } from './calls.ts';
import { unanswered } from './dbus/call.ts';
import type { Element } from './element.ts';
import { ancestry, descend } from './lineage.ts';
import { aboveWindow, type Surroundings } from './position.ts';
import { isTextRun } from './text-runs.ts';
import type { Kind } from './vocabulary.ts';
import { walk } from './walk.ts';
import type { TopLevel } from './windows.ts';

// prettier-ignore
const frameParts = new Set<Kind>([
  'frame', 'window', 'dialog', 'filler', 'panel', 'root pane', 'layered pane', 'scroll pane', 'viewport', 'tool bar',
]);

/** The nearest menu bar below the elements, preferring one that is displayed. */
export async function findMenuBar(level: Element[]): Promise<Element | undefined> {
  if (level.length === 0) return undefined;
  const kinds = await Promise.all(level.map((element) => element.kind().catch(unanswered)));
  const bars = level.filter((_, index) => kinds[index] === 'menu bar');
  for (const bar of bars) if ((await bar.extents())?.height) return bar;
  const parts = level.filter((_, index) => frameParts.has(kinds[index] ?? 'unknown'));
  const below = await Promise.all(parts.map(async (part) => (await part.children().catch(unanswered)) ?? []));
  return (await findMenuBar(below.flat())) ?? bars[0];
}

/** Chromium answers with a guess at once, and has asked the page by the next time. */
const pageHitTestMs = 40;

/** Only a browser knows which of two overlapping boxes is on top. */
async function askBrowser(top: Element, { x, y }: Point): Promise<Element> {
  const deepestFrom = async (element: Element, depth: number): Promise<Element> => {
    const child = await element.follow(await element.askIfAble(component.childAtPoint(x, y)));
    return child && child.path !== element.path && depth > 0 ? deepestFrom(child, depth - 1) : element;
  };
  const guess = await deepestFrom(top, 50);
  if (top.app.family !== 'chromium') return guess;
  await sleep(pageHitTestMs);
  return deepestFrom(top, 50);
}

/** Later siblings are drawn over earlier ones. */
function deepestAt(node: RawNode, point: Point): RawNode | undefined {
  // Firefox's runs of text have no frames of their own.
  const hits = node.children
    .filter(({ handle }) => !isTextRun(handle))
    .map((child) => deepestAt(child, point))
    .filter((hit) => hit !== undefined);
  const below = hits.findLast((hit) => hit.role !== 'generic') ?? hits.at(-1);
  return below ?? (node.frame && contains(node.frame, point) ? node : undefined);
}

/** The innermost displayed element that the browser names, unless it is only a layer of the browser's own frame. */
async function hitInBrowser(
  top: TopLevel,
  at: Point,
): Promise<{ element: Element; around: Surroundings } | undefined> {
  const chain = await ancestry(await askBrowser(top.element, at));
  const { nodes, surroundings } = await descend(chain, top.placement);
  const index = nodes.findLastIndex(
    ({ states }) => !states.includes('hidden') && !states.includes('offscreen'),
  );
  const [element, around] = [chain[index], surroundings[index]];
  return element && around && (around.inDocument || nodes[index]?.role !== 'generic')
    ? { element, around }
    : undefined;
}

export async function elementAt(top: TopLevel, point: Point): Promise<string | undefined> {
  const at = mapPoint(point, top.placement.desktop, top.placement.own);
  const hit = top.element.app.isWeb ? await hitInBrowser(top, at).catch(unanswered) : undefined;
  const { element, around } = hit ?? { element: top.element, around: aboveWindow(top.placement) };
  const { root } = await walk(element, around, { scope: 'visible', maxNodes: 2_000, at });
  return (deepestAt(root, point) ?? root).handle;
}
