import { create } from 'zustand';
import { filterLog } from '../../main/app/shared/log-filter.ts';
import type {
  AppState,
  ClientSetup,
  HostLink,
  LogFilter,
  Pane,
  PanelMessage,
  PanelRequest,
} from '../../main/app/shared/messages.ts';
import type { Check } from '../../main/desktop/port.ts';
import type { Settings } from '../../main/store/settings-schema.ts';
import type { LogEntry } from '../../main/store/log-entry.ts';

declare const host: HostLink<PanelMessage, PanelRequest>;

interface PanelStore {
  pane: Pane;
  state?: AppState;
  clients: ClientSetup[];
  checks?: Check[];
  notice?: { title: string; text: string };
  /** The whole log, oldest first. */
  entries: LogEntry[];
  historyLoaded: boolean;
  filter: LogFilter;
  /** The entries that pass the filter, and every client in the log: kept up piece by piece. */
  shown: LogEntry[];
  clientNames: string[];
}

const emptyLog = {
  entries: [],
  shown: [],
  clientNames: [],
  filter: { show: 'all', search: '' },
} satisfies Partial<PanelStore>;

export const usePanel = create<PanelStore>(() => ({
  pane: 'activity',
  clients: [],
  historyLoaded: false,
  ...emptyLog,
}));

function withEntries(store: PanelStore, older: LogEntry[], newer: LogEntry[]): Partial<PanelStore> {
  const { entries, shown, filter, clientNames } = store;
  const names = older.concat(newer).map(({ client }) => client);
  return {
    entries: older.concat(entries, newer),
    shown: filterLog(older, filter).concat(shown, filterLog(newer, filter)),
    clientNames: [...new Set([...clientNames, ...names])].sort(),
  };
}

function receive(store: PanelStore, message: PanelMessage): Partial<PanelStore> {
  switch (message.type) {
    case 'state':
      return { state: message.state };
    case 'clients':
      return { clients: message.clients };
    case 'checks':
      return { checks: message.checks };
    case 'pane':
      return { pane: message.pane };
    case 'notice':
      return { notice: message };
    case 'history':
      return { ...withEntries(store, message.entries, []), historyLoaded: message.done };
    case 'appended':
      return withEntries(store, [], message.entries);
    case 'cleared':
      return emptyLog;
  }
}

host.subscribe((message) => usePanel.setState((store) => receive(store, message)));

export function send(request: PanelRequest): void {
  host.send(request);
}

export function changeSettings(patch: Partial<Settings>): void {
  send({ type: 'set', patch });
}

export function changeFilter(patch: Partial<LogFilter>): void {
  usePanel.setState((store) => {
    const filter = { ...store.filter, ...patch };
    return { filter, shown: filterLog(store.entries, filter) };
  });
}
