import type { ReactNode } from 'react';
import { plainName } from '../../../main/app/shared/wording.ts';
import type { LogEntry } from '../../../main/store/log-entry.ts';
import { duration, fullTime } from '../format.ts';
import { Outcome } from './outcome.tsx';

export function EntryDetails({ entry }: { entry: LogEntry }): ReactNode {
  const facts = {
    Time: fullTime(entry.time),
    Client: plainName(entry.client),
    App: entry.app && plainName(entry.app),
    Tool: entry.tool,
    Route: entry.route,
    Effect: entry.effect,
    Code: entry.code,
    Duration: duration(entry.durationMs),
  };
  return (
    <section className="details selectable" aria-label="Selected call">
      <header>
        <h2>{entry.summary}</h2>
        <Outcome entry={entry} />
      </header>
      {entry.reason && <p>{entry.reason}</p>}
      <dl>
        {Object.entries(facts)
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
    </section>
  );
}
