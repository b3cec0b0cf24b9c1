import { isFailure } from '../base/failure.ts';
import { quoteCut } from '../base/quote.ts';
import { flatten } from '../base/trees.ts';
import type { RawNode } from '../desktop/tree.ts';
import type { Call } from '../session/call.ts';
import type { Place } from '../session/desk.ts';
import type { Snapshot } from '../session/states.ts';
import { trackerOf } from './changes/tracker.ts';
import { capturePlace } from './images/picture.ts';
import { wholeFraming } from './images/points.ts';
import { recognizedText } from './images/sights.ts';
import { needlessFor } from './locator/match.ts';
import { parseLocator } from './locator/syntax.ts';
import { diff } from './outline/diff.ts';
import { matchesIn, type Match } from './tree/element.ts';
import { is } from './tree/roles.ts';
import { foldText } from './tree/search.ts';
import { sentencesIn, textOfRuns } from './tree/sentences.ts';
import { isIncomplete, readSnapshot, rootsOf } from './tree/snapshot.ts';
import { readEverything } from './tree/text.ts';
import { groupOf } from './windows/place.ts';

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

export interface Finding {
  verdict: Verdict;
  about: string;
  match?: Match;
}

const stableMs = 300;

/** One condition that fails outweighs any that cannot be judged. */
export function verdictOn(findings: Finding[]): Verdict {
  const verdicts = new Set(findings.map(({ verdict }) => verdict));
  if (verdicts.has('unsatisfied')) return 'unsatisfied';
  return verdicts.has('unknown') ? 'unknown' : 'satisfied';
}

/** A window that has closed holds nothing. */
export async function checkConditions(
  call: Call,
  place: Place | undefined,
  conditions: Conditions,
): Promise<Finding[]> {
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
    const proven = verdictOn(glance) === 'satisfied' || !place;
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
