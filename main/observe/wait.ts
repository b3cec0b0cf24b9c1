import { isFailure } from '../base/failure.ts';
import { observed, type Call, type Reply } from '../session/call.ts';
import type { Place } from '../session/desk.ts';
import { trackerOf } from './changes/tracker.ts';
import { checkConditions, verdictOn, type Conditions, type Finding } from './conditions.ts';
import { baselineOf, changeList } from './outline/change-list.ts';
import { indexFor, titleOfNode } from './outline/render.ts';
import { readSnapshot } from './tree/snapshot.ts';
import { requireShown } from './windows/availability.ts';
import { findPlace, type Address } from './windows/find-place.ts';
import { revisit, windowClosed } from './windows/place.ts';

/** Looks, and looks again at each change, until every condition holds. */
export async function waitFor(
  call: Call,
  args: Address & Conditions & { timeout_ms?: number },
): Promise<Reply> {
  const { timeout_ms = 5_000 } = args;
  const { session, signal } = call;
  const start = await requireShown(call, await findPlace(call, args), false);
  const tracker = trackerOf(start);
  await tracker.ready;
  const began = performance.now();
  let findings: Finding[] = [];
  let place: Place | undefined = start;

  await tracker.until(timeout_ms, signal, async () => {
    call.progress(`Waited ${Math.round((performance.now() - began) / 1000)} s`);
    place = await revisit(start);
    findings = await checkConditions(call, place, args).catch((error: unknown) => {
      if (!isFailure(error, 'window_unavailable', 'stale_element')) throw error;
      return [{ verdict: 'unknown' as const, about: 'the window is closing' }];
    });
    return verdictOn(findings) === 'satisfied' || !place || undefined;
  });

  const open = findings.filter(({ verdict }) => verdict !== 'satisfied');
  if (!place && open.length > 0) throw windowClosed(start);
  const verdict = verdictOn(findings);
  const about = (open.length > 0 ? open : findings).map((finding) => finding.about).join('; ');
  const lines = [`${verdict} after ${Math.round(performance.now() - began)} ms: ${about}`];
  if (verdict === 'unknown') lines.push('The tree could not be read whole, which proves nothing absent.');
  if (place && !call.batch && baselineOf(session, place))
    lines.push(...changeList(session, await readSnapshot(place)));
  for (const { match } of call.batch ? [] : findings) {
    if (!match) continue;
    const index = indexFor(session, start.desk, { node: match.node, windowId: match.window.id });
    if (!lines.some((line) => line.includes(`[${index}] `)))
      lines.push(`[${index}] ${titleOfNode(match.node)}`);
  }
  return { ...observed(lines.join('\n'), { verdict }), unsatisfied: verdict !== 'satisfied' };
}
