import type { RawNode } from '../../desktop/tree.ts';
import { nearestWith } from './roles.ts';

export type DateUnit = 'year' | 'month' | 'day' | 'hour' | 'hour12' | 'minute' | 'second' | 'half';

export interface DatePart {
  node: RawNode;
  unit: DateUnit;
}

const spinner = new Set(['spinbutton']);
const unitsByTop: Record<number, DateUnit> = { 31: 'day', 23: 'hour', 2: 'half' };

/** The spin buttons of a web date or time field. Their ranges tell them apart in any language and order. */
export function dateParts(field: RawNode): DatePart[] | undefined {
  if (field.role !== 'group' || field.children.length > 3) return undefined;
  const spinners = nearestWith(spinner, field);
  const tops = spinners.map(({ range }) => range?.max ?? 0);
  const unitOf = (top: number, position: number): DateUnit | undefined => {
    if (top > 1_000) return 'year';
    if (top === 59) return tops[position - 1] === 59 ? 'second' : 'minute';
    if (top === 12) return tops[position + 1] === 59 ? 'hour12' : 'month';
    return unitsByTop[top];
  };
  const parts = spinners.flatMap((node, position) => {
    const unit = unitOf(tops[position] ?? 0, position);
    return unit ? { node, unit } : [];
  });
  const distinct = new Set(parts.map(({ unit }) => unit)).size === spinners.length;
  return distinct && parts.length >= 2 ? parts : undefined;
}

/** In ISO form, or empty while the field is not filled in. */
export function dateValue(parts: DatePart[]): string {
  const numbers = new Map(parts.map(({ node, unit }) => [unit, Number.parseInt(node.value ?? '')]));
  if (parts.some(({ node, unit }) => !(Number(numbers.get(unit)) >= (node.range?.min ?? 0)))) return '';
  const hour12 = numbers.get('hour12');
  if (hour12 !== undefined) numbers.set('hour', (hour12 % 12) + (numbers.get('half') === 2 ? 12 : 0));
  const spell = (units: DateUnit[], between: string): string =>
    units
      .flatMap((unit) => (numbers.has(unit) ? String(numbers.get(unit)).padStart(2, '0') : []))
      .join(between);
  return [spell(['year', 'month', 'day'], '-'), spell(['hour', 'minute', 'second'], ':')]
    .filter(Boolean)
    .join('T');
}
