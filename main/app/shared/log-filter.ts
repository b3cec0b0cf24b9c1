import type { LogEntry } from '../../store/log-entry.ts';
import type { LogFilter } from './messages.ts';

const outcomes: Record<LogFilter['show'], LogEntry['outcome'][] | undefined> = {
  all: undefined,
  actions: ['delivered', 'unknown'],
  problems: ['refused', 'unknown'],
};

const searched = ['summary', 'app', 'client', 'tool', 'route', 'outcome', 'code', 'reason'] as const;

/** Keeps the entries in which every word of the search occurs somewhere. */
export function filterLog(entries: LogEntry[], { show, client, search }: LogFilter): LogEntry[] {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  return entries.filter(
    (entry) =>
      (outcomes[show]?.includes(entry.outcome) ?? true) &&
      (client === undefined || entry.client === client) &&
      words.every((word) => searched.some((field) => entry[field]?.toLowerCase().includes(word))),
  );
}
