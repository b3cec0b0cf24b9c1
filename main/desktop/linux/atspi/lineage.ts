import type { RawNode } from '../../tree.ts';
import type { Bus } from './bus.ts';
import { describe } from './describe.ts';
import { Element, staleElement } from './element.ts';
import { sheetCell } from './sheet.ts';
import { aboveWindow, extentsOf, type Placement, positionOf, type Surroundings, within } from './position.ts';
import type { Snapshot } from './snapshot.ts';

const deepest = 200;

/** The living element behind a handle. For a run of text in Firefox, that is the element around it. */
export async function resolve(bus: Bus, handle: string, snapshot?: Snapshot): Promise<Element> {
  const [, busId, name, path, row, column] =
    /^(\w+) (:[\d.]+) (\/[\w/]*)(?: (\d+),(\d+)| run\d+)?$/.exec(handle) ?? [];
  if (busId !== bus.id || !name || !path || !(await bus.hasName(name))) throw staleElement();
  const owner = new Element(await bus.application(name), path, snapshot);
  await owner.flags();
  const element = row ? await sheetCell(owner, { row: Number(row), column: Number(column) }) : owner;
  if (!element) throw staleElement();
  return element;
}

/** From the top-level window down to the element. */
export async function ancestry(element: Element): Promise<Element[]> {
  const chain = [element];
  for (let parent = await element.parent(); parent; parent = await parent.parent()) {
    if (chain.unshift(parent) > deepest) throw staleElement();
  }
  return chain;
}

/** Describes a chain of elements from the top down, just as a walk would. */
export async function descend(
  chain: Element[],
  placement: Placement,
): Promise<{ nodes: RawNode[]; surroundings: Surroundings[] }> {
  // Asked ahead and all at once, so that the loop seldom waits.
  await Promise.all(
    chain.flatMap((element) => [element.flags(), element.kind(), element.extents(), element.about()]),
  );
  const nodes: RawNode[] = [];
  const surroundings: Surroundings[] = [];
  let around = aboveWindow(placement);
  for (const element of chain) {
    surroundings.push(around);
    const position = await positionOf(element, around);
    // Scrolling toward an element takes its frame.
    const extents = position.presence === 'hidden' ? undefined : await extentsOf(element, position.drift);
    const node = await describe(element, { ...position, extents }, placement, true);
    nodes.push(node);
    around = within(element, node, position, around);
  }
  return { nodes, surroundings };
}
