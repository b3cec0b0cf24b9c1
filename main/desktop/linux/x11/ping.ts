import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../../base/failure.ts';
import { limits } from '../../../base/limits.ts';
import { isSuspended } from '../../processes.ts';
import type { Window } from '../../scene.ts';
import { type Connection, ignoreRefusal } from './connection.ts';
import { readAtoms } from './properties.ts';

/** What an app that cannot be pinged is given instead. */
const graceMs = 40;

let lastToken = 0;

/** The window that has the focus and answers pings on behalf of this one: for a popup, its owner. */
export function hostOf({ id, kind, owner }: Window): number {
  return kind === 'popup' ? (owner ?? id) : id;
}

/** False when the app stayed silent. A window that closes, as after Ctrl+Q, has answered in its way. */
async function answers(x: Connection, window: Window): Promise<boolean> {
  const id = hostOf(window);
  const [protocols, ping] = await Promise.all([x.atom('WM_PROTOCOLS'), x.atom('_NET_WM_PING')]);
  const token = ++lastToken;
  const finished = new AbortController();
  const answer = x.next(
    (event) => {
      if (event.name === 'DestroyNotify' && event.wid === id) return true;
      return (
        (event.name === 'ClientMessage' && event.data[0] === ping && event.data[1] === token) || undefined
      );
    },
    limits.appSilenceMs,
    finished.signal,
  );
  try {
    const supported = await readAtoms(x, id, 'WM_PROTOCOLS').catch(ignoreRefusal);
    if (!supported) return true;
    if (!supported.includes('_NET_WM_PING')) return await sleep(graceMs, !isSuspended(window.pid));
    x.client.SendClientMessage(id, id, protocols, 32, [ping, token, id], 0);
    return (await answer) ?? (await x.sync().then(() => false));
  } finally {
    finished.abort();
  }
}

/**
 * Resolves once the app has read every event sent to it so far. The answer goes to the root window, so `x`
 * must be the connection on which the scene listens.
 */
export async function pingApp(x: Connection, window: Window, { maybeSent = false } = {}): Promise<void> {
  if (await answers(x, window)) return;
  const message = `The app (pid ${window.pid}) is not responding. Wait for it, then look at its window again.`;
  throw new Failure('app_not_responding', message, { maybeSent });
}
