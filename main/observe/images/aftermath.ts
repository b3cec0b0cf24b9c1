import { attached } from '../../base/attached.ts';
import { Emitter } from '../../base/emitter.ts';
import { orNothing } from '../../base/failure.ts';
import { relativeTo } from '../../base/geometry.ts';
import { count, quoteCut } from '../../base/quote.ts';
import { RecentMap } from '../../base/recent-map.ts';
import type { Call } from '../../session/call.ts';
import type { Desk, Place } from '../../session/desk.ts';
import type { Frame, Framing } from '../../session/frames.ts';
import type { Session } from '../../session/session.ts';
import type { Snapshot } from '../../session/states.ts';
import { compare, type Fingerprint } from '../../vision/fingerprint.ts';
import { trackerOf } from '../changes/tracker.ts';
import { diff } from '../outline/diff.ts';
import { recentSnapshot } from '../tree/snapshot.ts';
import { revisit } from '../windows/place.ts';
import { percent, regionText } from './measures.ts';

/** Actions in one window that the client has not seen an image of yet. */
export interface Unseen {
  place: Place;
  /** The window before the first of them. */
  before: Snapshot;
  /** When the last was sent. */
  at: number;
}

interface Memory {
  unseen?: Unseen;
  /** The last image of each view. */
  prints: Map<string, { frameId: string; print: Fingerprint }>;
  acted: Emitter<{ place: Place; summary: string }>;
}

const settling = { recentMs: 1_500, quietMs: 80, longestMs: 1_000 };

export const memoryOf = attached<Session, Memory>(() => ({ prints: new RecentMap(8), acted: new Emitter() }));

function shows(view: { desk: Desk; windowId?: number }, { desk, window }: Place): boolean {
  return view.desk === desk && (view.windowId ?? window.id) === window.id;
}

function keyOf({ desk, windowId, windows, area, size }: Framing): string {
  const origin = windows.find(({ id }) => id === windowId)?.frame ?? { x: 0, y: 0 };
  return JSON.stringify([desk.serial, windowId, relativeTo(area, origin), size]);
}

export function noteAction({ session, trace }: Call, place: Place, before: Snapshot): void {
  const memory = memoryOf(session);
  const earlier =
    memory.unseen && shows({ desk: place.desk, windowId: place.window.id }, memory.unseen.place);
  memory.unseen = { place, before: (earlier && memory.unseen?.before) || before, at: performance.now() };
  memory.acted.emit({ place, summary: trace.summary ?? 'action' });
}

export function noteImage(session: Session, frame: Frame, print: Fingerprint): void {
  const memory = memoryOf(session);
  memory.prints.set(keyOf(frame), { frameId: frame.id, print });
  if (memory.unseen && shows(frame, memory.unseen.place)) memory.unseen = undefined;
}

/** If the view is about to show the result of an action, waits until the window has stopped painting it. */
export async function awaitCalm(
  call: Call,
  view: { desk: Desk; windowId?: number },
): Promise<Unseen | undefined> {
  const { unseen } = memoryOf(call.session);
  if (!unseen || !shows(view, unseen.place)) return undefined;
  if (performance.now() - unseen.at < settling.recentMs)
    await trackerOf(unseen.place).calms('any', settling.quietMs, settling.longestMs, call.signal);
  return unseen;
}

async function treeNews({ place: start, before }: Unseen): Promise<string[]> {
  const place = await revisit(start);
  if (!place) return ['the window closed'];
  const now = (await recentSnapshot(place).catch(orNothing)) ?? before;
  const changes = diff(before, now).filter(({ focusOnly }) => !focusOnly);
  const dialog = changes.find(({ sign, row }) => sign === '+' && row.item.role.endsWith('dialog'))?.row.item;
  if (dialog) {
    const inModalWindow = now.parts.some(({ window }) => window.id === dialog.windowId && window.modal);
    const modal = inModalWindow || dialog.states.includes('modal');
    return [`${modal ? 'modal ' : ''}dialog ${quoteCut(dialog.name, 80)} opened`];
  }
  const nouns = { '+': 'new element', '~': 'changed element', '-': 'removed element' };
  return Object.entries(nouns).flatMap(([wanted, noun]) => {
    const amount = changes.filter(({ sign }) => sign === wanted).length;
    return amount > 0 ? count(amount, noun) : [];
  });
}

/** One line on what the actions changed. Call it before the new image is noted. */
export async function aftermath(
  session: Session,
  unseen: Unseen,
  framing: Framing,
  print: Fingerprint,
): Promise<string> {
  const earlier = memoryOf(session).prints.get(keyOf(framing));
  const change = earlier && compare(earlier.print, print);
  const news = await treeNews(unseen);
  if (change?.dimmed) news.push('the view dimmed, as behind a modal');
  else if (change)
    news.push(`${percent(change.share)} of the image changed, within ${regionText(change.box)}`);
  if (earlier) return `Since frame ${earlier.frameId}: ${news.join(', ') || 'nothing changed'}.`;
  return `Since the action: ${news.join(', ') || 'nothing changed in the tree; there is no earlier image to compare'}.`;
}
