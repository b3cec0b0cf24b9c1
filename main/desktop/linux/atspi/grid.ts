import { center, intersect, type Rect } from '../../../base/geometry.ts';
import { accessible, component, selection, table } from './calls.ts';
import type { Element } from './element.ts';
import { type Listing, type Member, range } from './listing.ts';
import { type Cell, parseAddress, restingCell, sheetCell } from './sheet.ts';

/** No row or column is drawn thinner. */
const thinnestLine = 8;
/** Keeps a probe off the grid lines. */
const inset = 3;
const blockRows = 40;

/** A table that makes its cells on demand, so that they are asked for by row and column. */
export async function isGrid(element: Element): Promise<boolean> {
  const { family, isWeb } = element.app;
  if (isWeb || !((await element.flags()).has('managesDescendants') || family === 'qt')) return false;
  return element.can('Table');
}

async function isSheet(grid: Element): Promise<boolean> {
  return grid.app.isOffice && (await (await grid.parent())?.kind()) === 'document spreadsheet';
}

export async function placeOf(grid: Element, member: Element): Promise<Cell | undefined> {
  // A spreadsheet's indices overflow.
  if (await isSheet(grid)) return parseAddress(await member.name());
  const index = await member.ask(accessible.index);
  const [row = -1, column = -1] = await Promise.all([
    grid.askIfAble(table.rowOf(index)),
    grid.askIfAble(table.columnOf(index)),
  ]);
  return row < 0 || column < 0 ? undefined : { row, column };
}

/** The rows or columns that may lie between two coordinates. Long runs of hidden ones are stepped over. */
async function linesBetween(
  lineAt: (coordinate: number) => Promise<number | undefined>,
  [from, to]: [number, number],
  first: number,
  total: number,
): Promise<number[]> {
  const found = await lineAt(to);
  const last = found ?? total - 1;
  if (last - first <= (to - from) / thinnestLine + 1) return range(first, last);
  if (to - from < thinnestLine) return [first, found ?? first];
  const middle = (from + to) / 2;
  const before = await linesBetween(lineAt, [from, middle], first, total);
  const next = await lineAt(middle);
  return next === undefined
    ? before
    : [...before, ...(await linesBetween(lineAt, [middle, to], next, total))];
}

/** A grid's cells, numbered row by row. */
class Grid implements Listing {
  readonly total: number;
  readonly rowLength: number;
  readonly isEndless: boolean;
  readonly hasBareCells = true;
  inView: number[] = [];
  readonly #element: Element;
  readonly #rowCount: number;
  readonly #fetched = new Map<number, Promise<Element | undefined>>();
  /** A cell's extents for each row and each column in view. */
  readonly #rows = new Map<number, Rect>();
  readonly #columns = new Map<number, Rect>();
  #isResting = false;

  constructor(element: Element, rowCount: number, columnCount: number, isEndless: boolean) {
    this.#element = element;
    this.#rowCount = rowCount;
    this.rowLength = columnCount;
    this.total = rowCount * columnCount;
    this.isEndless = isEndless;
  }

  async member(index: number): Promise<Member> {
    if (index < 0) return { element: await this.#header(index + this.rowLength) };
    const cell = { row: Math.floor(index / this.rowLength), column: index % this.rowLength };
    return { element: await (this.#fetched.get(index) ?? this.#fetch(cell)), cell };
  }

  block(number: number): number[] {
    const columns = range(0, Math.max(0, ...this.#columns.keys()));
    const rows = range(number * blockRows, (number + 1) * blockRows - 1);
    return rows.flatMap((row) => columns.map((column) => row * this.rowLength + column));
  }

  async findInView(area: Rect): Promise<void> {
    const grid = this.#element;
    const hasHeaders = !this.isEndless && (await grid.kind()) !== 'list';
    if (this.isEndless) this.#isResting = (await grid.askIfAble(selection.count)) === 0;
    if (this.total > 0) await this.#measure(hasHeaders ? await this.#belowHeaders(area) : area);
    const columns = this.total > 0 ? [...this.#columns.keys()] : range(0, this.rowLength - 1);
    const cells = [...this.#rows.keys()].flatMap((row) =>
      columns.map((column) => row * this.rowLength + column),
    );
    const headers = hasHeaders ? columns.map((column) => column - this.rowLength) : [];
    this.inView = [...headers, ...cells].sort((a, b) => a - b);
  }

  async #fetch(cell: Cell): Promise<Element | undefined> {
    const grid = this.#element;
    if (!this.isEndless) return grid.follow(await grid.askIfAble(table.cellAt(cell.row, cell.column)));
    const [row, column] = [this.#rows.get(cell.row), this.#columns.get(cell.column)];
    const extents = row && column && { ...row, x: column.x, width: column.width };
    return sheetCell(grid, cell, { extents, flags: this.#isResting ? restingCell : undefined });
  }

  /** Qt makes a new header for each question to the table, but keeps its children. A table's first is the corner. */
  async #header(column: number): Promise<Element | undefined> {
    const grid = this.#element;
    if (grid.app.family !== 'qt') return grid.follow(await grid.askIfAble(table.columnHeader(column)));
    return grid.childAt((await grid.kind()) === 'table' ? column + 1 : column);
  }

  async #belowHeaders(area: Rect): Promise<Rect> {
    const grid = this.#element;
    const hasRowHeaders = grid.app.family === 'qt' && (await grid.kind()) === 'table';
    const headers = await Promise.all([
      this.#header(0),
      hasRowHeaders ? this.#header(this.rowLength) : undefined,
    ]);
    const [whole = area, top, side] = await Promise.all(
      [grid, ...headers].map(async (one) => one?.extents()),
    );
    return (
      intersect(area, { ...whole, x: whole.x + (side?.width ?? 0), y: whole.y + (top?.height ?? 0) }) ?? area
    );
  }

  async #cellAt(x: number, y: number): Promise<Cell | undefined> {
    const grid = this.#element;
    const hit = await grid.follow(await grid.askIfAble(component.childAtPoint(x, y)));
    return hit && placeOf(grid, hit);
  }

  async #extentsOf(cell: Cell): Promise<Rect | undefined> {
    const index = cell.row * this.rowLength + cell.column;
    if (!this.#fetched.has(index)) this.#fetched.set(index, this.#fetch(cell));
    return (await this.#fetched.get(index))?.extents();
  }

  /** Finds the cell in the corner, then measures its column and its row. */
  async #measure(body: Rect): Promise<void> {
    const [left, top] = [body.x + inset, body.y + inset];
    const [right, bottom] = [body.x + body.width - 1, body.y + body.height - 1];
    const corner = (await this.#cellAt(left, top)) ?? { row: 0, column: 0 };
    const [rows, columns] = await Promise.all([
      linesBetween(
        async (y) => (await this.#cellAt(left, y))?.row,
        [top, bottom],
        corner.row,
        this.#rowCount,
      ),
      linesBetween(
        async (x) => (await this.#cellAt(x, top))?.column,
        [left, right],
        corner.column,
        this.rowLength,
      ),
    ]);
    const measureRow = async (row: number): Promise<void> => {
      const extents = await this.#extentsOf({ ...corner, row });
      // The middle of a row that is mostly under the headers is a header.
      const isUnderHeaders = extents && center(extents).y < body.y && extents.height < body.height;
      if (extents && !isUnderHeaders && intersect({ ...extents, x: body.x, width: 1 }, body))
        this.#rows.set(row, extents);
    };
    const measureColumn = async (column: number): Promise<void> => {
      const extents = await this.#extentsOf({ ...corner, column });
      if (extents && intersect({ ...extents, y: body.y, height: 1 }, body))
        this.#columns.set(column, extents);
    };
    await Promise.all([...rows.map(measureRow), ...columns.map(measureColumn)]);
  }
}

export async function listGrid(element: Element, area: Rect | undefined): Promise<Listing> {
  const counts = [element.ask(table.rowCount), element.ask(table.columnCount)] as const;
  const grid = new Grid(element, ...(await Promise.all([...counts, isSheet(element)])));
  if (area) await grid.findInView(area);
  return grid;
}
