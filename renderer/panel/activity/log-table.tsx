import { type KeyboardEvent, type ReactNode, useCallback, useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { LogEntry } from '../../../main/store/log-entry.ts';
import { columns, LogRow } from './log-row.tsx';
import './log-table.css';

const rowHeight = 26;
const spareRows = 12;

/** A row keeps its element, and so the focus, while entries arrive above and below it. */
const keys = new WeakMap<LogEntry, number>();
let keyCount = 0;

function keyOf(entry: LogEntry): number {
  const key = keys.get(entry) ?? keyCount++;
  keys.set(entry, key);
  return key;
}

function topRowOf(view: HTMLElement): number {
  return Math.floor(view.scrollTop / rowHeight);
}

interface Props {
  entries: LogEntry[];
  selected?: LogEntry;
  onSelect: (entry: LogEntry | undefined) => void;
}

/** Newest first. Only a screenful of rows exists, so the log's length does not matter. */
export function LogTable({ entries, selected, onSelect }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);

  // New entries must not push away the rows that the person has scrolled to.
  const newest = useRef(entries.at(-1));
  useLayoutEffect(() => {
    const view = scroller.current;
    if (view?.scrollTop && newest.current) {
      view.scrollTop += (entries.length - 1 - entries.lastIndexOf(newest.current)) * rowHeight;
    }
    newest.current = entries.at(-1);
  }, [entries]);

  const moveSelection = useCallback(
    (event: KeyboardEvent, from: number): void => {
      const view = scroller.current;
      if (event.key === 'Escape') return onSelect(undefined);
      if (!view) return;
      const page = Math.floor(view.clientHeight / rowHeight) - 3;
      const steps: Record<string, number> = {
        ArrowDown: 1,
        ArrowUp: -1,
        PageDown: page,
        PageUp: -page,
        End: Infinity,
        Home: -Infinity,
      };
      const step = steps[event.key];
      if (!step) return;
      event.preventDefault();
      const row = Math.max(0, Math.min(from + step, entries.length - 1));
      view.scrollTop = Math.max((row - page) * rowHeight, Math.min(view.scrollTop, row * rowHeight));
      flushSync(() => setTopRow(topRowOf(view)));
      view.querySelector<HTMLElement>(`[aria-rowindex="${row + 2}"] button`)?.focus({ preventScroll: true });
    },
    [entries.length, onSelect],
  );

  const first = Math.max(0, topRow - spareRows);
  const end = Math.min(entries.length, topRow + Math.ceil(screen.height / rowHeight) + spareRows);
  const drawn = entries.slice(entries.length - end, entries.length - first).reverse();
  const tabStop = selected && drawn.includes(selected) ? selected : entries.at(-1 - topRow);
  return (
    <div ref={scroller} className="log" onScroll={({ currentTarget }) => setTopRow(topRowOf(currentTarget))}>
      <table aria-label="Action log" aria-rowcount={entries.length + 1}>
        <thead>
          <tr aria-rowindex={1}>
            {columns.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody
          style={{
            height: entries.length * rowHeight,
            paddingTop: first * rowHeight,
            gridAutoRows: rowHeight,
          }}
        >
          {drawn.map((entry, index) => (
            <LogRow
              key={keyOf(entry)}
              entry={entry}
              row={first + index}
              isSelected={entry === selected}
              isTabStop={entry === tabStop}
              onSelect={onSelect}
              onKeyDown={moveSelection}
            />
          ))}
        </tbody>
      </table>
    </div>
  );
}
