import { isFailure } from '../../base/failure.ts';
import type { Receipt } from '../../base/receipt.ts';
import type { Window } from '../../desktop/scene.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import { takeViewsAtRest } from '../../observe/outline/views-at-rest.ts';
import { readSnapshot, rootsOf } from '../../observe/tree/snapshot.ts';
import { groupOf, revisit } from '../../observe/windows/place.ts';
import type { Place } from '../../session/desk.ts';
import type { Snapshot } from '../../session/states.ts';
import { showsEffect, type Expectation } from './evidence.ts';
import type { Stage } from './stage.ts';

export type Effect = Receipt['effect'];

/** What an action expects of the window once it has been sent. */
export interface Sent extends Expectation {
  /** Asks the app whether it has the result. Without an answer, any change that the action explains counts. */
  verify?(after: Snapshot): Promise<Effect | undefined> | Effect | undefined;
  /** By convention a label that ends in an ellipsis opens a dialog, which is worth waiting for. */
  opensWindow?: boolean;
}

export interface Settled {
  effect: Effect;
  /** Missing when the window has closed. */
  now?: { place: Place; snapshot: Snapshot };
  /** The app's new windows that are no part of this one. */
  opened: Window[];
}

const timing = {
  firstSignMs: 40,
  quietMs: 6,
  burstMs: 100,
  /** Chromium holds its tree's updates back for up to 150 ms. */
  patienceMs: 300,
  /** For a dialog that was promised, and before saying that something had no effect. */
  longPatienceMs: 1_500,
};
/** A window that never stops changing is reported as it is after this many more looks. */
const afterthoughts = 2;

/** Waits, by events, until the window has shown its reaction and gone quiet, or has shown none. */
export async function settle(
  stage: Stage,
  before: NonNullable<Stage['before']>,
  sent: Sent,
): Promise<Settled> {
  const { signal } = stage.call;
  const tracker = trackerOf(stage.place);
  const seen = takeViewsAtRest(stage.call.session, stage.place);
  await tracker.changes('any', before.events, timing.firstSignMs, signal);

  let deadline: number | undefined;
  for (let looks = 0, lastLook = false; ;) {
    await tracker.calms('structure', timing.quietMs, timing.burstMs, signal);
    const counts = { ...tracker.counts };
    const settled = await look(stage, seen, before.snapshot, sent);
    if (!settled.now || lastLook) return settled;

    const known = new Set(stage.place.scene.windows.map(({ id }) => id));
    const awaited =
      sent.opensWindow === true &&
      settled.opened.length === 0 &&
      groupOf(settled.now.place).every(({ id }) => known.has(id));
    if (settled.effect === 'applied' && !awaited) {
      if (tracker.counts.structure === counts.structure || ++looks > afterthoughts) return settled;
      continue;
    }
    if (rootsOf(settled.now.snapshot).length === 0 && deadline === undefined) {
      // With no tree to change, the repaint is all that there is to wait for.
      await tracker.calms('any', timing.firstSignMs, timing.patienceMs, signal);
      lastLook = true;
      continue;
    }
    // A busy app holds up the first look, so patience counts from its end.
    const patienceMs =
      awaited || settled.effect === 'not-applied' ? timing.longPatienceMs : timing.patienceMs;
    // A result that can be checked is waited for as long as the app is still working toward it.
    deadline ??= performance.now() + (sent.verify ? timing.longPatienceMs : patienceMs);
    const waitMs = Math.min(patienceMs, deadline - performance.now());
    const stirred = await tracker.changes('structure', counts.structure, waitMs, signal);
    if (!stirred && tracker.watching && tracker.counts.any === counts.any) return settled;
    lastLook = !stirred || performance.now() >= deadline;
  }
}

async function look(stage: Stage, seen: Snapshot[], before: Snapshot, sent: Sent): Promise<Settled> {
  const place = await revisit(stage.place);
  if (!place) return { effect: 'applied', opened: [] };
  const known = new Set([...stage.place.scene.windows, ...groupOf(place)].map(({ id }) => id));
  const opened = place.scene.windows.filter(
    ({ id, pid, kind }) => pid === place.app.pid && kind !== 'popup' && !known.has(id),
  );
  try {
    const snapshot = await readSnapshot(place);
    const changed = (): boolean => opened.length > 0 || showsEffect(seen, before, snapshot, sent);
    const effect = (await verdictOf(sent, snapshot)) ?? (changed() ? 'applied' : 'unknown');
    return { effect, now: { place, snapshot }, opened };
  } catch (error) {
    // An app that is quitting stops answering a moment before its window goes.
    const quitting = isFailure(error, 'window_unavailable', 'stale_element', 'app_not_found');
    const closes = async (): Promise<true | undefined> => !(await revisit(place)) || undefined;
    if (quitting && (await trackerOf(place).until(timing.longPatienceMs, stage.call.signal, closes))) {
      return { effect: 'applied', opened };
    }
    throw error;
  }
}

async function verdictOf(sent: Sent, after: Snapshot): Promise<Effect | undefined> {
  try {
    return await sent.verify?.(after);
  } catch (error) {
    if (isFailure(error, 'stale_element', 'window_unavailable', 'unsupported')) return undefined;
    throw error;
  }
}
