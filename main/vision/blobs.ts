import type { Rect, Size } from '../base/geometry.ts';

/** One byte per pixel, 1 or 0. */
export interface Mask extends Size {
  bits: Uint8Array;
}

export interface Blob extends Rect {
  /** Where each of its rows begins and ends, and in how many pieces it is. */
  rows: { left: number; right: number; pieces: number }[];
}

interface Run {
  x: number;
  end: number;
  y: number;
  /** An earlier run of the same blob. The first run has none. */
  parent?: Run;
}

function rootOf(run: Run): Run {
  let root = run;
  while (root.parent) root = root.parent;
  if (root !== run) run.parent = root;
  return root;
}

function join(a: Run, b: Run): void {
  const [first, second] = [rootOf(a), rootOf(b)];
  if (first === second) return;
  if (first.y <= second.y) second.parent = first;
  else first.parent = second;
}

function runsOf(row: Uint8Array, value: number, y: number): Run[] {
  const runs: Run[] = [];
  for (let x = row.indexOf(value); x >= 0;) {
    const next = row.indexOf(1 - value, x);
    const end = next < 0 ? row.length : next;
    runs.push({ x, end, y, parent: undefined });
    x = row.indexOf(value, end);
  }
  return runs;
}

function linkedRuns({ width, height, bits }: Mask, value: number): Run[] {
  // Ink holds together across corners. The space between must then not, or it would leak through outlines.
  const slack = value;
  const rows: Run[][] = [];
  for (let y = 0; y < height; y++) {
    const above = rows.at(-1) ?? [];
    const runs = runsOf(bits.subarray(y * width, (y + 1) * width), value, y);
    let first = 0;
    for (const run of runs) {
      while ((above[first]?.end ?? Infinity) + slack <= run.x) first++;
      for (let at = first, other = above[at]; other && other.x < run.end + slack; other = above[++at])
        join(other, run);
    }
    rows.push(runs);
  }
  return rows.flat();
}

function blobOf(runs: Run[]): Blob {
  const y = runs[0]?.y ?? 0;
  const rows: Blob['rows'] = [];
  for (const run of runs) {
    const row = (rows[run.y - y] ??= { left: run.x, right: 0, pieces: 0 });
    row.right = run.end;
    row.pieces++;
  }
  const x = Math.min(...rows.map(({ left }) => left));
  return { x, y, width: Math.max(...rows.map(({ right }) => right)) - x, height: rows.length, rows };
}

/** The connected areas of the mask that hold `value`, from the top down. */
export function findBlobs(mask: Mask, value: 0 | 1): Blob[] {
  const members = new Map<Run, Run[]>();
  for (const run of linkedRuns(mask, value)) {
    const root = rootOf(run);
    const runs = members.get(root);
    if (runs) runs.push(run);
    else members.set(root, [run]);
  }
  return Array.from(members.values(), blobOf);
}
