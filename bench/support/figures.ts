/** How many measurements each median is of. */
export const rounds = Number(process.env.BENCH_ROUNDS ?? 5);

export type Timed<T> = T & { ms: number };

export async function timed<T extends object>(work: () => Promise<T>): Promise<Timed<T>> {
  const began = performance.now();
  const result = await work();
  return { ...result, ms: performance.now() - began };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

type Measurement = (round: number) => Promise<{ ms: number }>;

/** The median of each measurement. They take turns, so that a slow moment of the machine falls on all. */
export async function medians(measurements: Measurement[], count = rounds): Promise<number[]> {
  const samples = measurements.map((): number[] => []);
  for (let round = 0; round < count; round++) {
    for (const [index, measure] of measurements.entries()) samples[index]?.push((await measure(round)).ms);
  }
  return samples.map(median);
}

export async function medianOf(measure: Measurement, count = rounds): Promise<number> {
  return median(await medians([measure], count));
}

export function figure(value: number): string {
  const digits = value < 10 && !Number.isInteger(value) ? 1 : 0;
  return value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function times(ratio: number): string {
  return `${figure(ratio)}×`;
}

export type Cell = string | number | undefined;

export function printTable(title: string, header: string[], rows: Cell[][]): void {
  if (rows.length === 0) return;
  const show = (cell: Cell): string => (typeof cell === 'number' ? figure(cell) : (cell ?? ''));
  const cells = [header, ...rows].map((row) => header.map((_, column) => show(row[column])));
  const widths = header.map((_, column) => Math.max(3, ...cells.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string =>
    `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`;
  const lines = cells.map(line).toSpliced(1, 0, line(widths.map((width) => '-'.repeat(width))));
  process.stdout.write(`\n### ${title}\n\n${lines.join('\n')}\n\n`);
}
