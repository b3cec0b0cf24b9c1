import type { Rect } from '../../../base/geometry.ts';
import type { RawNode } from '../../tree.ts';
import { unanswered } from './dbus/call.ts';
import type { Element } from './element.ts';
import { isEmpty } from './position.ts';

export interface Member {
  element?: Element;
  cell?: RawNode['cell'];
}

/** An element's children by index, without the cost of fetching them all. */
export interface Listing {
  total: number;
  /** The indices, ascending, of those that may be in view. A table's headers are negative. */
  inView: number[];
  member(index: number): Promise<Member>;
  /** What has taken the place of a member that is gone, as when a page changes a text. Rejects if the owner is gone too. */
  successor?(index: number): Promise<Member | undefined>;
  /** How many members make a row, in a table or list. */
  rowLength?: number;
  /** Its members out of view are read as cells with nothing in them. */
  hasBareCells?: boolean;
  /** There is no end to read to, as in a spreadsheet. */
  isEndless?: boolean;
  /** The indices of a block of an endless listing's rows, in the columns up to the last in view. */
  block?(number: number): number[];
}

export function range(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, offset) => first + offset);
}

export function listAll(children: Element[]): Listing {
  const member = (index: number): Promise<Member> => Promise.resolve({ element: children[index] });
  return { total: children.length, inView: range(0, children.length - 1), member };
}

export async function listChildren(parent: Element): Promise<Listing> {
  const children = await parent.children();
  const successor = async (index: number): Promise<Member | undefined> => {
    const now = parent.afresh();
    const [element] = await Promise.all([now.childAt(index), now.flags()]);
    return element && children.every(({ path }) => path !== element.path) ? { element } : undefined;
  };
  return { ...listAll(children), successor };
}

/** Pinned headers come first and overlays last, wherever they are drawn. */
const [leading, trailing] = [2, 8];

/** Children that run from top to bottom, of which those in the area are found by bisection. */
export async function listLong(parent: Element, total: number, area: Rect | undefined): Promise<Listing> {
  const fetched = new Map<number, Promise<Element | undefined>>();
  const childAt = (index: number): Promise<Element | undefined> =>
    fetched.get(index) ?? parent.childAt(index);
  const member = async (index: number): Promise<Member> => ({ element: await childAt(index) });

  /** The first child that passes the test, or nothing if some child on the way has no place. */
  async function bisect(passes: (extents: Rect) => boolean): Promise<number | undefined> {
    let [low, high] = [0, total];
    while (low < high) {
      const middle = (low + high) >> 1;
      fetched.set(middle, childAt(middle));
      const extents = await (await childAt(middle))?.extents().catch(unanswered);
      if (!extents || isEmpty(extents)) return undefined;
      if (passes(extents)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  if (!area) return { total, inView: [], member, rowLength: 1 };
  const [first, end] = await Promise.all([
    bisect(({ y, height }) => y + height > area.y),
    bisect(({ y }) => y >= area.y + area.height),
  ]);
  if (first === undefined || end === undefined) return { ...listAll(await parent.children()), rowLength: 1 };
  const likely = [
    ...range(0, leading - 1),
    ...range(first - leading, end + leading),
    ...range(total - trailing, total),
  ];
  const inView = [...new Set(likely)].filter((index) => index >= 0 && index < total).sort((a, b) => a - b);
  return { total, inView, member, rowLength: 1 };
}
