import type { RawNode } from '../../tree.ts';
import { interfacePrefix, table } from './calls.ts';
import type { Element, Facts } from './element.ts';
import { Flags } from './vocabulary.ts';

export type Cell = NonNullable<RawNode['cell']>;

const cellInterfaces = ['Component', 'Text'].map((name) => interfacePrefix + name);

/** The states of every cell while none is selected. */
export const restingCell = Flags.of('visible', 'showing', 'enabled', 'editable', 'selectable');

export function addressOf({ row, column }: Cell): string {
  const letters = (index: number): string =>
    index < 0 ? '' : letters(Math.floor(index / 26) - 1) + String.fromCharCode(65 + (index % 26));
  return `${letters(column)}${row + 1}`;
}

export function parseAddress(name: string): Cell | undefined {
  const [, letters, digits] = /([A-Z]+)(\d+)/.exec(name) ?? [];
  if (!letters) return undefined;
  const column = letters.split('').reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(digits) - 1, column: column - 1 };
}

/** A spreadsheet makes a new object for a cell each time, so the cell goes by its place. */
export async function sheetCell(
  sheet: Element,
  cell: Cell,
  known: Pick<Facts, 'extents' | 'flags'> = {},
): Promise<Element | undefined> {
  return sheet.follow(await sheet.askIfAble(table.cellAt(cell.row, cell.column)), {
    identity: `${sheet.path} ${cell.row},${cell.column}`,
    kind: 'table cell',
    interfaces: cellInterfaces,
    about: { Name: addressOf(cell), Description: '', ChildCount: 0 },
    ...known,
  });
}
