import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { LogFilter } from '../../../main/app/shared/messages.ts';
import { count, plainName } from '../../../main/app/shared/wording.ts';
import type { LogEntry } from '../../../main/store/log-entry.ts';
import { Icon } from '../../shared/icon.tsx';
import { PopUp } from '../components/form.tsx';
import { Sheet } from '../components/sheet.tsx';
import { changeFilter, send, usePanel } from '../store.ts';
import { EntryDetails } from './entry-details.tsx';
import { LogTable } from './log-table.tsx';
import './activity.css';

const showNames: [LogFilter['show'], string][] = [
  ['all', 'All'],
  ['actions', 'Actions'],
  ['problems', 'Problems'],
];

function SearchField({ search }: { search: string }): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const find = ({ key, metaKey, ctrlKey }: KeyboardEvent): void => {
      if (key === 'f' && (metaKey || ctrlKey)) field.current?.select();
    };
    addEventListener('keydown', find);
    return () => removeEventListener('keydown', find);
  }, []);
  return (
    <label className="search">
      <Icon name="search" size={14} />
      <input
        ref={field}
        type="search"
        aria-label="Search"
        placeholder="Search"
        value={search}
        onChange={({ target }) => changeFilter({ search: target.value })}
      />
    </label>
  );
}

function Toolbar(): ReactNode {
  const { entries, shown, filter, clientNames } = usePanel();
  const [clearing, setClearing] = useState(false);
  const total = count(entries.length, 'call');
  return (
    <header className="toolbar">
      <div className="heading">
        <h1>Activity</h1>
        <p className="secondary ellipsis">
          {shown.length === entries.length ? total : `${shown.length.toLocaleString('en')} of ${total}`}
        </p>
      </div>
      <div className="segments" role="radiogroup" aria-label="Show">
        {showNames.map(([show, name]) => (
          <label key={show}>
            <input
              type="radio"
              name="show"
              checked={show === filter.show}
              onChange={() => changeFilter({ show })}
            />
            {name}
          </label>
        ))}
      </div>
      <PopUp<string | undefined>
        title="Client"
        value={filter.client}
        options={[
          [undefined, 'All Clients'],
          ...clientNames.map((name): [string, string] => [name, plainName(name)]),
        ]}
        onChange={(client) => changeFilter({ client })}
      />
      <SearchField search={filter.search} />
      <button
        className="tool"
        title="Export…"
        disabled={shown.length === 0}
        onClick={() => send({ type: 'exportLog', filter })}
      >
        <Icon name="export" />
      </button>
      <button
        className="tool"
        title="Clear…"
        disabled={entries.length === 0}
        onClick={() => setClearing(true)}
      >
        <Icon name="clear" />
      </button>
      {clearing && (
        <Sheet
          title="Clear the action log?"
          text={`This deletes the record of ${total} and cannot be undone.`}
          confirm={{ label: 'Clear Log', run: () => send({ type: 'clearLog' }) }}
          onClose={() => setClearing(false)}
        />
      )}
    </header>
  );
}

function Nothing({ isFiltered }: { isFiltered: boolean }): ReactNode {
  return (
    <div className="nothing">
      <Icon name={isFiltered ? 'search' : 'activity'} size={40} />
      <h2>{isFiltered ? 'No Matching Calls' : 'No Activity Yet'}</h2>
      <p>
        {isFiltered
          ? 'Try other words, or a wider filter.'
          : 'Everything that an agent reads or does shows up here.'}
      </p>
    </div>
  );
}

export function ActivityPane(): ReactNode {
  const { entries, shown, filter, historyLoaded } = usePanel();
  const [chosen, choose] = useState<LogEntry>();
  const selected = chosen && shown.includes(chosen) ? chosen : undefined;
  return (
    <>
      <Toolbar />
      {shown.length > 0 && (
        <LogTable key={JSON.stringify(filter)} entries={shown} selected={selected} onSelect={choose} />
      )}
      {shown.length === 0 && historyLoaded && <Nothing isFiltered={entries.length > 0} />}
      {selected && <EntryDetails entry={selected} />}
    </>
  );
}
