import { z } from 'zod';
import { FailureCode } from '../base/failure.ts';
import { defuse } from '../base/quote.ts';
import { Receipt } from '../base/receipt.ts';

export const LogEntry = z.object({
  /** ISO 8601. */
  time: z.string(),
  client: z.string(),
  tool: z.string(),
  app: z.string().optional(),
  summary: z.string(),
  route: z.string().optional(),
  outcome: Receipt.shape.outcome,
  effect: Receipt.shape.effect,
  code: FailureCode.optional(),
  reason: z.string().optional(),
  durationMs: z.number(),
});
export type LogEntry = z.infer<typeof LogEntry>;

const version = 1;
const Line = LogEntry.extend({ version: z.literal(version) });

export function formatLine(entry: LogEntry): string {
  return `${defuse(JSON.stringify({ version, ...entry }))}\n`;
}

/** Nothing for a torn line, or for one in a format that this version does not know. */
export function parseLine(line: string): LogEntry[] {
  try {
    // Trimming also drops the BOM that an editor may have put before the first line.
    const { version: _, ...entry } = Line.parse(JSON.parse(line.trim()));
    return [entry];
  } catch {
    return [];
  }
}
