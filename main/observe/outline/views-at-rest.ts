import { attached } from '../../base/attached.ts';
import { RecentMap } from '../../base/recent-map.ts';
import { windowKey } from '../../session/desk.ts';
import type { Session } from '../../session/session.ts';
import type { Snapshot } from '../../session/states.ts';
import { baselineOf, setBaseline } from './change-list.ts';

const reads = attached<Session, Map<string, Snapshot[]>>(() => new RecentMap(16));

/**
 * A read that the client asked for. Until its next action, whatever changes does so by itself. The first
 * read shows up what changes slowly, and the last two what was not there yet at the first.
 */
export function noteRead(session: Session, snapshot: Snapshot): void {
  setBaseline(session, snapshot);
  const earlier = reads(session).get(windowKey(snapshot)) ?? [];
  reads(session).set(windowKey(snapshot), [...earlier.slice(0, 1), ...earlier.slice(1).slice(-1), snapshot]);
}

/** Views of the window since the client last acted in it. Asking marks the next action. */
export function takeViewsAtRest(session: Session, of: Pick<Snapshot, 'desk' | 'window'>): Snapshot[] {
  const views = reads(session).get(windowKey(of));
  reads(session).delete(windowKey(of));
  return views ?? [baselineOf(session, of) ?? []].flat();
}
