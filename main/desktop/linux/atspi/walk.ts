import { setImmediate as nextTurn } from 'node:timers/promises';
import { contains, intersect, type Point, relativeTo } from '../../../base/geometry.ts';
import type { RawNode, Tree, TreeRequest } from '../../tree.ts';
import { unanswered } from './dbus/call.ts';
import { describe, describeUnseenCell } from './describe.ts';
import type { Element } from './element.ts';
import { describeFarText } from './far-text.ts';
import { isGrid, listGrid } from './grid.ts';
import { listAll, listChildren, type Listing, listLong, type Member, range } from './listing.ts';
import { type Position, positionOf, type Surroundings, within } from './position.ts';
import { collections, fields, roleOf } from './roles.ts';
import type { Cell } from './sheet.ts';
import { withSubtree } from './snapshot.ts';
import { textRuns } from './text-runs.ts';

const deadlineMs = 10_000;
const deepest = 200;
/** From how many children on only those in view are fetched. Other containers need not run from top to bottom. */
const longCollection = 60;
const longContainer = 400;
const unseenBatch = 100;
const mostSuccessors = 3;

export interface WalkRequest extends Pick<TreeRequest, 'scope' | 'maxNodes' | 'needless'> {
  /** Leaves out what does not lie at this point, in the toolkit's coordinates. */
  at?: Point;
}

/** A node whose children are being read. */
interface Branch {
  node: RawNode;
  listing: Listing;
  inside: Surroundings;
  depth: number;
  runs: Map<number, RawNode>;
  read: Map<number, RawNode>;
  cellRole?: Promise<string>;
  /** How many children are not displayed at all, and so do not count as left out. */
  hidden: number;
}

/**
 * Reads a subtree with all siblings at once. The budget goes to what is in view, then to the rows in view of
 * big collections, and last to what is out of view.
 */
class Walk {
  isTruncated = false;
  readonly #request: WalkRequest;
  readonly #deadline = performance.now() + deadlineMs;
  readonly #rowsToRead: (() => Promise<void>)[] = [];
  readonly #unseenToRead: (() => Promise<void>)[] = [];
  #budget: number;
  #isSpent = false;

  constructor(request: WalkRequest) {
    this.#request = request;
    this.#budget = request.maxNodes - 1;
  }

  async run(root: Element, around: Surroundings): Promise<RawNode> {
    const node = await this.#read(root, await positionOf(root, around), around, 0);
    while (this.#rowsToRead.length + this.#unseenToRead.length > 0) {
      const queue = this.#rowsToRead.length > 0 ? this.#rowsToRead : this.#unseenToRead;
      await Promise.all(queue.splice(0).map((read) => read().catch(unanswered)));
    }
    return node;
  }

  #spares(part: 'hidden' | 'cells'): boolean {
    return this.#request.needless?.includes(part) === true;
  }

  #spend(): boolean {
    if (this.#budget-- <= 0 || performance.now() > this.#deadline) this.isTruncated = this.#isSpent = true;
    return !this.#isSpent;
  }

  async #read(element: Element, position: Position, around: Surroundings, depth: number): Promise<RawNode> {
    const { scope } = this.#request;
    const [node, listing] = await Promise.all([
      describe(element, position, around.placement, scope === 'menus'),
      depth < deepest ? this.#list(element, position, around) : undefined,
    ]);
    if (!listing) return node;
    const runs = await textRuns(element, node);
    for (const index of runs.keys()) if (!this.#spend()) runs.delete(index);
    const inside = within(element, node, position, around);
    const branch: Branch = { node, listing, inside, depth, runs, read: new Map(), hidden: 0 };
    if (position.presence !== 'shown' && scope !== 'visible') await this.#readUnseen(branch);
    else if (listing.rowLength) this.#rowsToRead.push(() => this.#readInView(branch));
    else await this.#readInView(branch);
    if (await isScrollArea(element, node)) node.states.push('scrollable');
    return node;
  }

  async #list(element: Element, position: Position, around: Surroundings): Promise<Listing | undefined> {
    const { role, extents } = position;
    const { family, isWeb } = element.app;
    const [kind, flags] = await Promise.all([element.kind(), element.flags()]);
    if (role === 'text' || role === 'separator' || element.isSheetCell || (isWeb && fields.has(role)))
      return undefined;
    const isShutMenu = family === 'gtk' && role === 'menuitem' && !flags.has('selected');
    if (isShutMenu && this.#request.scope === 'visible') return undefined;
    if (role === 'cell' && family === 'gtk' && !element.app.isOffice)
      return listAll(await togglesIn(element));
    if (family === 'qt' ? role === 'generic' : kind === 'filler') return listAll(await element.children());
    const total = (await element.about()).ChildCount;
    if (total === 0) return listAll([]);
    const shown = extents ? intersect(extents, around.clip ?? extents) : around.clip;
    const area =
      shown && position.presence === 'shown'
        ? relativeTo(shown, position.drift ?? { x: 0, y: 0 })
        : undefined;
    if (collections.has(role) && (await isGrid(element))) return listGrid(element, area);
    const isLong = total > (collections.has(role) ? longCollection : longContainer);
    return isLong ? listLong(element, total, area) : listChildren(element);
  }

  async #readMember(
    branch: Branch,
    index: number,
    { element, cell }: Member,
    unseen: boolean,
  ): Promise<void> {
    if (!element) {
      branch.hidden++;
      return;
    }
    const { inside, listing, depth } = branch;
    const { at } = this.#request;
    const far = unseen && this.#readFarText(element, inside, depth + 1);
    if (far) {
      this.#spend();
      branch.read.set(index, await far);
      return;
    }
    const position = await positionOf(element, inside);
    const isWanted = unseen && !(position.presence === 'hidden' && this.#spares('hidden'));
    if (position.presence === 'hidden' && !isWanted) branch.hidden++;
    if (position.presence !== 'shown' && !isWanted) return;
    if (at && position.extents && !contains(position.extents, at) && !mayReachOut(position.role)) return;
    if (!this.#spend()) return;
    const node = await this.#read(element, position, inside, depth + 1);
    // What a page has just removed still answers, but with nothing. Asking for its states again tells.
    if (element.app.isWeb && inside.inDocument && !node.name && node.children.length === 0 && !node.omitted)
      await element.afresh().flags();
    if (cell && (node.role === 'cell' || listing.rowLength !== 1)) node.cell = cell;
    branch.read.set(index, node);
  }

  /** Missing where the element is not such text. A promise only where it holds something that must be asked. */
  #readFarText(
    element: Element,
    around: Surroundings,
    depth: number,
  ): RawNode | Promise<RawNode> | undefined {
    const far = depth < deepest ? describeFarText(element, around) : undefined;
    if (!far) return undefined;
    const { node } = far;
    const inside = within(element, node, { role: node.role, presence: 'offscreen' }, around);
    const ask = async (child: Element): Promise<RawNode> =>
      this.#read(child, await positionOf(child, inside), inside, depth + 1);
    const affordable = far.children.filter(() => this.#spend());
    if (affordable.length < far.children.length) node.omitted = far.children.length - affordable.length;
    const reads = affordable.map((child) => this.#readFarText(child, inside, depth + 1) ?? ask(child));
    const adopt = (children: (RawNode | undefined)[]): RawNode =>
      Object.assign(node, { children: children.filter((child) => !!child) });
    if (reads.every((read): read is RawNode => !(read instanceof Promise))) return adopt(reads);
    return Promise.all(reads.map((read) => Promise.resolve(read).catch(unanswered))).then(adopt);
  }

  /** A grid can hold tens of thousands, so each is asked only what tells it from the others. */
  async #readUnseenCell(branch: Branch, index: number, element: Element, cell: Cell): Promise<void> {
    const { inside, listing } = branch;
    const role = await (branch.cellRole ??= roleOf(element, inside));
    if (!this.#spend()) return;
    const node = await describeUnseenCell(
      element,
      role,
      inside.presence === 'hidden' ? 'hidden' : 'offscreen',
    );
    if (role === 'cell' || listing.rowLength !== 1) node.cell = cell;
    branch.read.set(index, node);
  }

  async #readMembers(branch: Branch, indices: number[], unseen: boolean): Promise<void> {
    const read = async (index: number, member: Member): Promise<void> => {
      const { element, cell } = member;
      if (unseen && element && cell) return this.#readUnseenCell(branch, index, element, cell);
      const isFarRow = unseen && element?.app.isWeb && branch.listing.rowLength;
      return this.#readMember(
        branch,
        index,
        isFarRow ? { element: await withSubtree(element) } : member,
        unseen,
      );
    };
    // An element that goes away in the middle of the read is left out, unless another has taken its place.
    const readSlot = async (index: number): Promise<void> => {
      let member = await branch.listing.member(index).catch(unanswered);
      for (let tries = mostSuccessors; member; tries--) {
        if (await read(index, member).then(() => true, unanswered)) return;
        member = tries > 0 ? await branch.listing.successor?.(index) : undefined;
      }
    };
    await Promise.all(indices.map(readSlot));
  }

  async #readInView(branch: Branch): Promise<void> {
    if (branch.listing.isEndless && this.#spares('cells')) return assemble(branch);
    await this.#readMembers(branch, branch.listing.inView, false);
    assemble(branch);
    const hasMore = (branch.hidden > 0 && !this.#spares('hidden')) || branch.node.omitted !== undefined;
    if (hasMore && this.#request.scope !== 'visible') this.#unseenToRead.push(() => this.#readUnseen(branch));
  }

  /** A spreadsheet does not say which cells are in use, so this reads down until a block is empty. */
  async #readSheet(branch: Branch): Promise<void> {
    const { listing, read } = branch;
    const readCell = async (index: number): Promise<void> => {
      const { element, cell } = await listing.member(index);
      const node =
        element &&
        (await describe(element, { role: 'cell', presence: 'offscreen' }, branch.inside.placement, false));
      if (node?.value && this.#spend()) read.set(index, { ...node, cell });
    };
    for (let number = 0, isInUse = true; isInUse && !this.#isSpent; number++) {
      const indices = listing.block?.(number) ?? [];
      await Promise.all(
        indices.filter((index) => !read.has(index)).map((index) => readCell(index).catch(unanswered)),
      );
      isInUse = indices.some((index) => read.get(index)?.value);
    }
    this.isTruncated = true;
    assemble(branch);
  }

  async #readUnseen(branch: Branch): Promise<void> {
    const { total, isEndless, hasBareCells } = branch.listing;
    if (hasBareCells && this.#spares('cells')) return assemble(branch);
    branch.hidden = 0;
    if (isEndless) return this.#readSheet(branch);
    for (let first = 0; first < total && !this.#isSpent; first += unseenBatch) {
      if (first > 0) await nextTurn();
      const batch = range(first, Math.min(total, first + unseenBatch) - 1);
      const unread = batch.filter((index) => !branch.read.has(index));
      await this.#readMembers(branch, unread, true);
    }
    assemble(branch);
  }
}

/** The text and the icons of a GTK cell's parts are already in its name. */
async function togglesIn(cell: Element): Promise<Element[]> {
  const parts = (await cell.about()).ChildCount > 0 ? await cell.children() : [];
  const isPlain = await Promise.all(parts.map(async (part) => (await part.can('Text')) || part.can('Image')));
  return parts.filter((_, index) => !isPlain[index]);
}

/** A GTK tab holds its page, and a menu item or a combo box its popup. */
function mayReachOut(role: string): boolean {
  return ['tab', 'menubar', 'menuitem', 'combobox'].includes(role);
}

/** Qt's scroll areas and Firefox's scrolling boxes have no mark of their own. */
async function isScrollArea(element: Element, node: RawNode): Promise<boolean> {
  const { family } = element.app;
  if (node.role !== 'generic' || node.states.includes('scrollable')) return false;
  if (family === 'gecko') return node.omitted !== undefined && (await element.flags()).has('focusable');
  const holdsBar = ({ children }: RawNode): boolean =>
    children.length === 1 && children[0]?.role === 'scrollbar';
  return family === 'qt' && node.children.some(holdsBar);
}

function assemble({ node, listing, runs, read, hidden }: Branch): void {
  const { total, rowLength } = listing;
  const indices = [...new Set([...read.keys(), ...runs.keys()])].sort((a, b) => a - b);
  node.children = indices.flatMap((index) => [runs.get(index), read.get(index)]).filter((child) => !!child);
  const members = indices.filter((index) => index >= 0 && read.has(index));
  const omitted = total - members.length - hidden;
  delete node.omitted;
  delete node.rows;
  if (omitted <= 0) return;
  node.omitted = omitted;
  const [first, last] = [members[0], members.at(-1)];
  if (!collections.has(node.role) || first === undefined || last === undefined) return;
  const rowOf = (index: number): number => Math.floor(index / (rowLength ?? 1)) + 1;
  const rows = { first: rowOf(first), last: rowOf(last), total: rowOf(total - 1) };
  if (rows.first > 1 || rows.last < rows.total) node.rows = rows;
}

export async function walk(
  root: Element,
  around: Surroundings,
  request: WalkRequest,
): Promise<Tree & { root: RawNode }> {
  const walker = new Walk(request);
  return { root: await walker.run(root, around), truncated: walker.isTruncated };
}
