import { attached } from '../../base/attached.ts';
import { RecentMap } from '../../base/recent-map.ts';
import type { Window } from '../../desktop/scene.ts';
import { blockerOf, groupOf } from '../../observe/windows/place.ts';
import { windowKey, type Place } from '../../session/desk.ts';
import type { Session } from '../../session/session.ts';

const lastUsed = attached<Session, Map<string, number>>(() => new RecentMap(64));

/** As with a real focus, keys follow the part of a window that was last acted in or last opened. */
export function noteKeyWindow(session: Session, place: Place, part: Window): void {
  if (part.kind !== 'popup') lastUsed(session).set(windowKey(place), part.id);
}

/** Where keys without a target go. */
export function keyWindowOf(session: Session, place: Place): Window {
  const group = groupOf(place);
  const usedId = lastUsed(session).get(windowKey(place));
  const used = group.find(({ id }) => id === usedId) ?? place.window;
  return group.find(({ kind }) => kind === 'popup') ?? blockerOf(place, used) ?? used;
}
