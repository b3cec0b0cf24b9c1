import { intersect, type Rect } from '../../../base/geometry.ts';
import type { RawNode } from '../../tree.ts';
import { accessible, component, interfacePrefix, table } from './calls.ts';
import type { Element } from './element.ts';
import { type Listing, type Member, range } from './listing.ts';

export type Cell = NonNullable<RawNode['cell']>;

/** No row or column is drawn thinner. */
const thinnestLine = 8;
const spreadsheetRows = 2 ** 20;

/** A table that makes its cells on demand, so that they are asked for by row and column. */
export async function isGrid(element: Element): Promise<boolean> {
  const { family, isWeb } = element.app;
  if (isWeb || !((await element.flags()).has('managesDescendants') || family === 'qt')) return false;
  return element.can('Table');
}

function addressOf({ row, column }: Cell): string {
  const letters = (index: number): string =>
    index < 0 ? '' : letters(Math.floor(index / 26) - 1) + String.fromCharCode(65 + (index % 26));
  return `${letters(column)}${row + 1}`;
}

function parseAddress(name: string): Cell | undefined {
  const [, letters, digits] = /([A-Z]+)(\d+)/.exec(name) ?? [];
  if (!letters) return undefined;
  const column = letters.split('').reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

/** A spreadsheet makes a new object for a cell each time, so the cell goes by its place. */
export async function sheetCell(sheet: Element, cell: Cell, extents?: Rect): Promise<Element | undefined> {
  return sheet.follow(await sheet.askIfAble(table.cellAt(cell.row, cell.column)), {
    identity: `${sheet.path} ${cell.row},${cell.column}`,
    kind: 'table cell',
    interfaces: ['Component', 'Text', 'Value'].map((name) => interfacePrefix + name),
    about: { Name: addressOf(cell), Description: '', ChildCount: 0 },
    extents,
  });
}

export async function placeOf(grid: Element, member: Element): Promise<Cell | undefined> {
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

/** The part of the area that the headers leave to the cells. */
async function bodyOf(grid: Element, area: Rect): Promise<Rect> {
  const extentsOf = async (question: ReturnType<typeof table.rowHeader>): Promise<Rect | undefined> =>
    (await grid.follow(await grid.askIfAble(question)))?.extents();
  const [top, side, whole] = await Promise.all([
    extentsOf(table.columnHeader(0)),
    grid.app.family === 'qt' ? extentsOf(table.rowHeader(0)) : undefined,
    grid.extents(),
  ]);
  const { x, y, width, height } = whole ?? area;
  return intersect(area, { x: x + (side?.width ?? 0), y: y + (top?.height ?? 0), width, height }) ?? area;
}

export async function listGrid(grid: Element, area: Rect | undefined): Promise<Listing> {
  const [rowCount, columnCount] = await Promise.all([grid.ask(table.rowCount), grid.ask(table.columnCount)]);
  const isSheet = rowCount >= spreadsheetRows && !(await grid.flags()).has('sensitive');
  const fetched = new Map<number, Promise<Element | undefined>>();
  const rows = new Map<number, Rect>();
  const columns = new Map<number, Rect>();

  async function fetchCell(cell: Cell): Promise<Element | undefined> {
    if (!isSheet) return grid.follow(await grid.askIfAble(table.cellAt(cell.row, cell.column)));
    const [row, column] = [rows.get(cell.row), columns.get(cell.column)];
    return sheetCell(grid, cell, row && column && { ...row, x: column.x, width: column.width });
  }

  async function member(index: number): Promise<Member> {
    if (index < 0)
      return { element: await grid.follow(await grid.askIfAble(table.columnHeader(index + columnCount))) };
    const cell = { row: Math.floor(index / columnCount), column: index % columnCount };
    return { element: await (fetched.get(index) ?? fetchCell(cell)), cell };
  }

  async function cellAtPoint(x: number, y: number): Promise<Cell | undefined> {
    const hit = await grid.follow(await grid.askIfAble(component.childAtPoint(x, y)));
    // A spreadsheet's indices overflow.
    return hit && (isSheet ? parseAddress(await hit.name()) : placeOf(grid, hit));
  }

  const listing = {
    total: rowCount * columnCount,
    inView: [],
    member,
    rowLength: columnCount,
    isEndless: isSheet,
  };
  if (!area) return listing;
  const hasHeaders = !isSheet && (await grid.kind()) !== 'list';
  if (rowCount === 0) return { ...listing, inView: hasHeaders ? range(-columnCount, -1) : [] };
  const body = hasHeaders ? await bodyOf(grid, area) : area;
  const [left, top] = [body.x + 3, body.y + 3];
  const corner = (await cellAtPoint(left, top)) ?? { row: 0, column: 0 };

  async function measure(lines: Map<number, Rect>, line: number, cell: Cell): Promise<void> {
    const index = cell.row * columnCount + cell.column;
    if (!fetched.has(index)) fetched.set(index, fetchCell(cell));
    const extents = await (await fetched.get(index))?.extents();
    const band =
      extents &&
      (lines === rows
        ? { ...body, y: extents.y, height: extents.height }
        : { ...body, x: extents.x, width: extents.width || 1 });
    if (extents && band && intersect(band, body) && (extents.width > 0 || !isSheet)) lines.set(line, extents);
  }

  const [likelyRows, likelyColumns] = await Promise.all([
    linesBetween(
      async (y) => (await cellAtPoint(left, y))?.row,
      [top, body.y + body.height - 1],
      corner.row,
      rowCount,
    ),
    linesBetween(
      async (x) => (await cellAtPoint(x, top))?.column,
      [left, body.x + body.width - 1],
      corner.column,
      columnCount,
    ),
  ]);
  await Promise.all([
    ...likelyRows.map((row) => measure(rows, row, { ...corner, row })),
    ...likelyColumns.map((column) => measure(columns, column, { ...corner, column })),
  ]);
  const shownColumns = [...columns.keys()];
  const cells = [...rows.keys()].flatMap((row) => shownColumns.map((column) => row * columnCount + column));
  const headers = hasHeaders ? shownColumns.map((column) => column - columnCount) : [];
  return { ...listing, inView: [...headers, ...cells].sort((a, b) => a - b) };
}
