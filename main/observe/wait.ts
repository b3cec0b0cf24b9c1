import { isFailure } from '../base/failure.ts';
import { quoteCut } from '../base/quote.ts';
import { flatten } from '../base/trees.ts';
import type { RawNode } from '../desktop/tree.ts';
import { observed, type Call, type Reply } from '../session/call.ts';
import type { Place } from '../session/desk.ts';
import type { Snapshot } from '../session/states.ts';
import { trackerOf } from './changes/tracker.ts';
import { capturePlace } from './images/picture.ts';
import { wholeFraming } from './images/points.ts';
import { recognizedText } from './images/sights.ts';
import { needlessFor } from './locator/match.ts';
import { parseLocator } from './locator/syntax.ts';
import { baselineOf, changeList } from './outline/change-list.ts';
import { diff } from './outline/diff.ts';
import { indexFor, titleOf } from './outline/render.ts';
import { matchesIn, type Match } from './tree/element.ts';
import { identityOf, is } from './tree/roles.ts';
import { foldText } from './tree/search.ts';
import { sentencesIn, textOfRuns } from './tree/sentences.ts';
import { isIncomplete, readSnapshot, rootsOf } from './tree/snapshot.ts';
import { readEverything } from './tree/text.ts';
import { requireShown } from './windows/availability.ts';
import { findPlace, type Address } from './windows/find-place.ts';
import { groupOf, revisit, windowClosed } from './windows/place.ts';

const inView = (node: RawNode): boolean => !is(node, 'offscreen');

/** For each state, the matches that count, and whether there must be some or none. */
const stateTests = {
  exists: { counts: () => true, present: true },
  absent: { counts: () => true, present: false },
  visible: { counts: inView, present: true },
  hidden: { counts: inView, present: false },
  enabled: { counts: (node) => !is(node, 'disabled'), present: true },
  disabled: { counts: (node) => is(node, 'disabled'), present: true },
  checked: { counts: (node) => is(node, 'checked'), present: true },
  unchecked: { counts: (node) => !is(node, 'checked') && !is(node, 'mixed'), present: true },
  selected: { counts: (node) => is(node, 'selected'), present: true },
  focused: { counts: (node) => is(node, 'focused'), present: true },
} satisfies Record<string, { counts(node: RawNode): boolean; present: boolean }>;

export interface Conditions {
  text?: string;
  text_gone?: string;
  locator?: string;
  state?: keyof typeof stateTests;
  value?: string;
  count?: number;
  title?: string;
  stable?: boolean;
}

type Verdict = 'satisfied' | 'unsatisfied' | 'unknown';

interface Finding {
  verdict: Verdict;
  about: string;
  match?: Match;
}

const stableMs = 300;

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
    findings = await check(call, place, args).catch((error: unknown) => {
      if (!isFailure(error, 'window_unavailable', 'stale_element')) throw error;
      return [{ verdict: 'unknown' as const, about: 'the window is closing' }];
    });
    return findings.every(({ verdict }) => verdict === 'satisfied') || !place || undefined;
  });

  const open = findings.filter(({ verdict }) => verdict !== 'satisfied');
  if (!place && open.length > 0) throw windowClosed(start);
  const verdict =
    open.length === 0
      ? 'satisfied'
      : open.some((one) => one.verdict === 'unsatisfied')
        ? 'unsatisfied'
        : 'unknown';
  const about = (open.length > 0 ? open : findings).map((finding) => finding.about).join('; ');
  const lines = [`${verdict} after ${Math.round(performance.now() - began)} ms: ${about}`];
  if (verdict === 'unknown') lines.push('The tree could not be read whole, which proves nothing absent.');
  if (place && !call.batch && baselineOf(session, place))
    lines.push(...changeList(session, await readSnapshot(place)));
  for (const { match } of call.batch ? [] : findings) {
    if (!match) continue;
    const index = indexFor(session, start.desk, { node: match.node, windowId: match.window.id });
    if (!lines.some((line) => line.includes(`[${index}] `)))
      lines.push(`[${index}] ${titleOf({ role: match.node.role, name: identityOf(match.node) })}`);
  }
  return { ...observed(lines.join('\n'), { verdict }), unsatisfied: verdict !== 'satisfied' };
}

/** A window that has closed holds nothing. */
async function check(call: Call, place: Place | undefined, conditions: Conditions): Promise<Finding[]> {
  const { text, text_gone, locator, title, stable } = conditions;
  const findings: Finding[] = [];
  if (title !== undefined) {
    const has =
      place !== undefined &&
      groupOf(place).some((window) => window.title.toLowerCase().includes(title.toLowerCase()));
    findings.push({ verdict: has ? 'satisfied' : 'unsatisfied', about: `title ${quoteCut(title, 80)}` });
  }
  if ([text, text_gone, locator].some((condition) => condition !== undefined)) {
    // What is in view is quick to read, and enough to prove that something is there.
    const glance = treeFindings(place && (await readSnapshot(place)), conditions, false);
    const proven = glance.every(({ verdict }) => verdict === 'satisfied') || !place;
    const soleLocator = (text ?? text_gone) === undefined && locator;
    const needless = soleLocator ? needlessFor(parseLocator(soleLocator)) : undefined;
    const whole = proven ? undefined : await readEverything(place, needless);
    const recognized = place && whole && text !== undefined && (await pixelFinding(call, place, whole, text));
    if (recognized)
      findings.push(recognized, ...treeFindings(whole, { ...conditions, text: undefined }, true));
    else findings.push(...(whole ? treeFindings(whole, conditions, true) : glance));
  }
  if (stable)
    findings.push({
      verdict: place && (await staysStill(call, place)) ? 'satisfied' : 'unsatisfied',
      about: 'stable',
    });
  return findings;
}

/** Where a window has no tree, its pixels can show that a text is there, though never that it is not. */
async function pixelFinding(
  call: Call,
  place: Place,
  { parts }: Snapshot,
  text: string,
): Promise<Finding | undefined> {
  if (parts.every(({ root, window }) => root || window.kind === 'popup')) return undefined;
  const shown = await recognizedText(call, place, wholeFraming(place).area).catch((error: unknown) => {
    if (isFailure(error, 'unsupported', 'capture_failed', 'permission_missing')) return '';
    throw error;
  });
  if (!foldText(shown).includes(foldText(text))) return undefined;
  return { verdict: 'satisfied', about: `text ${quoteCut(text, 80)}, recognized from the pixels` };
}

function treeFindings(snapshot: Snapshot | undefined, conditions: Conditions, whole: boolean): Finding[] {
  const { text, text_gone, locator, state = 'exists', value, count } = conditions;
  const complete = !snapshot || (whole && !isIncomplete(snapshot));
  const judge = (found: boolean, wanted: boolean): Verdict =>
    !found && !complete ? 'unknown' : found === wanted ? 'satisfied' : 'unsatisfied';
  const has = (wanted: string): boolean =>
    snapshot !== undefined && textsIn(snapshot).some((shown) => foldText(shown).includes(foldText(wanted)));
  const findings: Finding[] = [];
  if (text !== undefined)
    findings.push({ verdict: judge(has(text), true), about: `text ${quoteCut(text, 80)}` });
  if (text_gone !== undefined)
    findings.push({ verdict: judge(has(text_gone), false), about: `text ${quoteCut(text_gone, 80)} gone` });
  if (locator === undefined) return findings;

  const { counts, present } = stateTests[state];
  const all = snapshot ? matchesIn(snapshot, parseLocator(locator)) : [];
  const matches = all.filter(
    ({ node }) => counts(node) && (value === undefined || (node.value ?? '') === value),
  );
  const tally = !complete ? 'unknown' : matches.length === count ? 'satisfied' : 'unsatisfied';
  const about = `${quoteCut(locator, 120)} ${state}${count === undefined ? '' : `, ${matches.length} found`}`;
  return [
    ...findings,
    { verdict: count === undefined ? judge(matches.length > 0, present) : tally, about, match: matches[0] },
  ];
}

/** All that the window says, and then each sentence as it reads once its runs are joined. */
function textsIn(snapshot: Snapshot): string[] {
  const isShown = (node: RawNode): boolean => !is(node, 'hidden');
  const shown = flatten(rootsOf(snapshot)).filter(isShown);
  const texts = shown.map((node) =>
    node.value && !is(node, 'password') ? `${node.name} ${node.value}` : node.name,
  );
  return [texts.join(' '), ...shown.flatMap(sentencesIn).map((runs) => textOfRuns(runs.filter(isShown)))];
}

/** Not every platform announces repaints, so the pixels are compared too where they can be had. */
async function staysStill({ signal }: Call, place: Place): Promise<boolean> {
  const tracker = trackerOf(place);
  const sample = (): Promise<[Snapshot, Uint8Array | undefined]> =>
    Promise.all([
      readSnapshot(place),
      capturePlace(place).then(
        ({ data }) => data,
        () => undefined,
      ),
    ]);
  const [tree, pixels] = await sample();
  if (await tracker.changes('any', tracker.counts.any, stableMs, signal)) return false;
  const [laterTree, laterPixels] = await sample();
  return (
    diff(tree, laterTree).length === 0 &&
    (!pixels || !laterPixels || Buffer.compare(pixels, laterPixels) === 0)
  );
}
