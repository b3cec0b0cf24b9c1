import { afterSending, Failure } from '../../base/failure.ts';
import { limits } from '../../base/limits.ts';
import { count, defuse, quoteCut } from '../../base/quote.ts';
import { unlessAborted } from '../../base/waiting.ts';
import { evaluate, requireEvaluable, type Evaluation } from '../../desktop/page/evaluation.ts';
import { navigate, requireHistory, type Arrival, type Destination } from '../../desktop/page/navigation.ts';
import type { Tab } from '../../desktop/page/tab.ts';
import { findTab, pagesOf, type TabAddress } from '../../observe/windows/tabs.ts';
import type { Call, Reply } from '../../session/call.ts';
import { act, type Done } from '../pipeline/pipeline.ts';
import type { Stage } from '../pipeline/stage.ts';
import { announce } from '../pipeline/target.ts';

export interface TabArgs extends TabAddress {
  timeout_ms?: number;
  include_screenshot?: boolean;
}

export const defaultTimeoutMs = 30_000;
/** Half a result, so that the list of changes still fits. */
const resultLimit = limits.resultCharacters / 2;

/** An action on a whole tab, through the ordinary pipeline. One that `failed` is an error, although it was delivered. */
export async function actOnTab(
  call: Call,
  args: TabArgs,
  run: (stage: Stage, tab: Tab) => Promise<Done & { failed?: boolean }>,
): Promise<Reply> {
  const { place, tab } = await findTab(call, args);
  const address = { app: place.desk.name, window_id: tab.id, include_screenshot: args.include_screenshot };
  let unsatisfied: boolean | undefined;
  const reply = await act(call, address, {
    async run(stage) {
      const done = await run(stage, tab);
      unsatisfied = done.failed;
      return done;
    },
  });
  return { ...reply, unsatisfied };
}

/** A query, a fragment and a data URL can hold secrets, so the log leaves them out. */
export function loggedUrl(url: string): string {
  const { protocol, origin, pathname } = new URL(url);
  return quoteCut(origin === 'null' ? protocol : origin + pathname, 200);
}

export function loadTab(
  { signal }: Call,
  tab: Tab,
  to: Destination,
  timeoutMs = defaultTimeoutMs,
): Promise<Arrival> {
  return unlessAborted(navigate(tab, to, timeoutMs), signal).catch((error: unknown) => {
    if (signal.aborted) tab.session.send('Page.stopLoading').catch(() => undefined);
    return afterSending(error);
  });
}

export function describeArrival(arrival: Arrival): string | undefined {
  if (typeof arrival === 'object') return `The page could not be loaded: ${arrival.problem}.`;
  return {
    loaded: undefined,
    slow: 'The page is still loading. Wait for it with wait_for.',
    dialog: 'A dialog holds the page up.',
    download: 'That URL is a file, which is being downloaded. The download action waits for it.',
  }[arrival];
}

export function navigateTab(call: Call, args: TabArgs, to: Destination): Promise<Reply> {
  return actOnTab(call, args, async (stage, tab) => {
    if (tab.dialog?.blocksPage)
      throw new Failure('element_disabled', 'A dialog is open. Answer it first, with the dialog action.');
    if (to === 'back' || to === 'forward') await requireHistory(tab, to);
    const summary =
      typeof to === 'object'
        ? announce(stage, `navigate to ${quoteCut(to.url, 200)}`, `navigate to ${loggedUrl(to.url)}`)
        : announce(stage, to === 'reload' ? to : `go ${to}`);
    let arrival: Arrival = 'slow';
    await stage.send('browser', async () => void (arrival = await loadTab(call, tab, to, args.timeout_ms)));
    return judge(summary, arrival, tab, to);
  });
}

function judge(summary: string, arrival: Arrival, tab: Tab, to: Destination): Done & { failed: boolean } {
  const failed = typeof arrival === 'object';
  const isElsewhere = tab.isReadable && (typeof to !== 'object' || to.url !== tab.page.url());
  return {
    summary,
    failed,
    verify: () => (failed ? 'not-applied' : arrival === 'loaded' ? 'applied' : 'unknown'),
    note: () =>
      describeArrival(arrival) ?? (isElsewhere ? `url ${quoteCut(tab.page.url(), 500)}` : undefined),
  };
}

export function answerDialog(call: Call, args: TabArgs & { accept: boolean; text?: string }): Promise<Reply> {
  return actOnTab(call, args, async (stage, { dialog }) => {
    if (!dialog) throw new Failure('element_not_found', 'That tab shows no dialog.');
    if (args.accept && !dialog.blocksPage)
      throw new Failure('unsupported', 'A file chooser is answered with the upload action.');
    const summary = announce(
      stage,
      `${args.accept ? 'accept' : 'dismiss'} dialog ${quoteCut(dialog.title, 80)}`,
    );
    await stage.send('browser', () => dialog.answer(args.accept, args.text));
    return { summary, verify: () => 'applied' };
  });
}

export function evaluateInTab(call: Call, args: TabArgs & { expression: string }): Promise<Reply> {
  const { expression, timeout_ms = 10_000 } = args;
  return actOnTab(call, args, async (stage, tab) => {
    const { tabs } = pagesOf(stage.place.desk);
    await requireEvaluable(tab, tabs.all);
    const summary = announce(stage, `evaluate ${count(expression.length, 'character')}`);
    let outcome: Evaluation = 'dialog';
    await stage.send(
      'browser',
      async () =>
        void (outcome = await unlessAborted(evaluate(tab, tabs, expression, timeout_ms), call.signal).catch(
          afterSending,
        )),
    );
    return judgeScript(summary, outcome);
  });
}

function judgeScript(summary: string, outcome: Evaluation): Done & { failed?: boolean } {
  if (outcome === 'dialog')
    return { summary, note: () => 'The script waits for a dialog, so it has no result.' };
  if ('thrown' in outcome)
    return {
      summary,
      failed: true,
      verify: () => 'unknown',
      note: () => `threw ${quoteCut(outcome.thrown, 2_000)}`,
    };
  const { json } = outcome;
  // It is JSON already, and needs only what JSON leaves unescaped.
  const shown = json.length > resultLimit ? `cut short: ${quoteCut(json, resultLimit / 2)}` : defuse(json);
  return { summary, verify: () => 'applied', note: () => `result ${shown}` };
}
