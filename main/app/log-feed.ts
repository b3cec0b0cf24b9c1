import { setImmediate as breathe } from 'node:timers/promises';
import type { Unsubscribe } from '../base/emitter.ts';
import { messageOf } from '../base/failure.ts';
import type { ActionLog } from '../store/action-log.ts';
import type { LogEntry } from '../store/log-entry.ts';
import type { PanelMessage } from './shared/messages.ts';

/** Small enough that sending one piece never keeps a stop waiting. */
const pieceLength = 2000;
const gatherMs = 100;

/** Sends the log to a panel: its history, newest piece first, and new entries as they come. */
export function feedLog(log: ActionLog, send: (message: PanelMessage) => void): Unsubscribe {
  let ended = false;
  let fresh: LogEntry[] = [];
  let gathering: NodeJS.Timeout | undefined;

  const unsubscribe = log.appended.subscribe((entry) => {
    fresh.push(entry);
    gathering ??= setTimeout(() => {
      send({ type: 'appended', entries: fresh });
      [fresh, gathering] = [[], undefined];
    }, gatherMs);
  });

  async function sendHistory(): Promise<void> {
    const entries = await log.read();
    for (let done = false; !done && !ended; await breathe()) {
      const piece = entries.splice(-pieceLength);
      done = entries.length === 0;
      send({ type: 'history', entries: piece, done });
    }
  }

  sendHistory().catch((error: unknown) => {
    send({ type: 'history', entries: [], done: true });
    send({ type: 'notice', title: 'The log could not be read', text: messageOf(error) });
  });
  return () => {
    ended = true;
    clearTimeout(gathering);
    unsubscribe();
  };
}
