import { attached } from '../../base/attached.ts';
import type { Snapshot } from '../../session/states.ts';
import { is } from '../tree/roles.ts';
import { outlineOf } from './outline.ts';
import { describe, rowsOf, type Row } from './render.ts';

export interface Change {
  sign: '+' | '-' | '~';
  row: Row;
  /** Nothing differs but that it gained the focus. */
  focusOnly?: boolean;
}

/** Each row by its element, with all that it says apart from the focus. */
const factsOf = attached((snapshot: Snapshot) => {
  const entries = rowsOf(outlineOf(snapshot).items).map((row) => {
    const states = row.item.states.filter((state) => state !== 'focused');
    return [
      row.item.node.handle,
      { row, fact: describe({ ...row.item, states }, { textLimit: Infinity }) },
    ] as const;
  });
  return new Map(entries);
});

/** New and changed rows in reading order, then those that are gone. Losing the focus is no change. */
export function diff(before: Snapshot, after: Snapshot): Change[] {
  if (before === after) return [];
  const [old, now] = [factsOf(before), factsOf(after)];
  const changes: Change[] = [];
  for (const [handle, { row, fact }] of now) {
    const earlier = old.get(handle);
    if (!earlier) changes.push({ sign: '+', row });
    else if (earlier.fact !== fact) changes.push({ sign: '~', row });
    else if (is(row.item, 'focused') && !is(earlier.row.item, 'focused') && row.item.role !== 'document') {
      changes.push({ sign: '~', row, focusOnly: true });
    }
  }
  for (const [handle, { row }] of old) if (!now.has(handle)) changes.push({ sign: '-', row });
  return changes;
}
