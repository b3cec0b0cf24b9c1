import { type KeyboardEvent, memo, type ReactNode } from 'react';
import { plainName } from '../../../main/app/shared/wording.ts';
import type { LogEntry } from '../../../main/store/log-entry.ts';
import { duration, exactTime } from '../format.ts';
import { Outcome } from './outcome.tsx';

export const columns = ['Time', 'Client', 'App', 'Action', 'Route', 'Outcome', 'Took'];

interface Props {
  entry: LogEntry;
  row: number;
  isSelected: boolean;
  /** The table is one stop for the Tab key, and arrows move within it. */
  isTabStop: boolean;
  onSelect: (entry: LogEntry) => void;
  onKeyDown: (event: KeyboardEvent, row: number) => void;
}

export const LogRow = memo(function LogRow({
  entry,
  row,
  isSelected,
  isTabStop,
  onSelect,
  onKeyDown,
}: Props): ReactNode {
  const stripe = row % 2 ? 'striped' : undefined;
  return (
    <tr className={isSelected ? 'selected' : stripe} aria-rowindex={row + 2}>
      <td className="quiet">{exactTime(entry.time)}</td>
      <td>{plainName(entry.client)}</td>
      <td>{entry.app && plainName(entry.app)}</td>
      <td>
        <button
          tabIndex={isTabStop ? 0 : -1}
          aria-current={isSelected}
          onFocus={() => onSelect(entry)}
          onClick={() => onSelect(entry)}
          onKeyDown={(event) => onKeyDown(event, row)}
        >
          <bdi>{entry.summary}</bdi>
          {entry.reason && <bdi className="quiet"> — {entry.reason}</bdi>}
        </button>
      </td>
      <td className="quiet">{entry.route}</td>
      <td>
        <Outcome entry={entry} />
      </td>
      <td className="quiet">{duration(entry.durationMs)}</td>
    </tr>
  );
});
