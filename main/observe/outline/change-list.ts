import { attached } from '../../base/attached.ts';
import { quoteCut } from '../../base/quote.ts';
import { RecentMap } from '../../base/recent-map.ts';
import { windowKey } from '../../session/desk.ts';
import type { Session } from '../../session/session.ts';
import type { Snapshot } from '../../session/states.ts';
import { diff, type Change } from './diff.ts';
import { describe, fitLines, indexFor, titleOf, type Row } from './render.ts';

const budget = { lines: 200, characters: 12_000 };
const removalsShown = 8;

const baselines = attached<Session, Map<string, Snapshot>>(() => new RecentMap(16));

/** The window as this client last learned of it. */
export function baselineOf(session: Session, of: Pick<Snapshot, 'desk' | 'window'>): Snapshot | undefined {
  return baselines(session).get(windowKey(of));
}

export function setBaseline(session: Session, snapshot: Snapshot): void {
  baselines(session).set(windowKey(snapshot), snapshot);
}

/** Tells the client what changed since it last learned of the window, however that came about. */
export function changeList(
  session: Session,
  now: Snapshot,
  keep: (change: Change) => boolean = () => true,
): string[] {
  const before = baselineOf(session, now) ?? now;
  setBaseline(session, now);
  const changes = diff(before, now).filter(keep);
  const added = new Set(changes.filter(({ sign }) => sign === '+').map(({ row }) => row));
  const removed = new Set(changes.filter(({ sign }) => sign === '-').map(({ row }) => row));

  const depthAmongAdded = (row: Row): number =>
    row.parent && added.has(row.parent) ? 1 + depthAmongAdded(row.parent) : 0;
  const present = changes.filter(({ sign }) => sign !== '-');
  const lines = fitLines(present, budget, ({ sign, row }) => ({
    prefix: `${sign} ${' '.repeat(depthAmongAdded(row))}`,
    index: () => indexFor(session, now.desk, row.item),
    text: describe(row.item),
  }));
  if (lines.length < present.length) lines.push(`+ ${present.length - lines.length} more: see get_app_state`);

  // What was inside a removed element goes without saying.
  const tops = [...removed].filter(({ parent }) => !parent || !removed.has(parent));
  const removals = fitLines(tops, { ...budget, lines: removalsShown }, ({ item }) => ({
    prefix: '- ',
    index: () => session.references.indexOf(now.desk, item.node.handle),
    text: titleOf(item),
  }));
  if (removals.length < tops.length) removals.push(`- ${tops.length - removals.length} more`);

  const retitled =
    before.window.title === now.window.title ? [] : [`~ window ${quoteCut(now.window.title, 200)}`];
  return [...retitled, ...lines, ...removals];
}
