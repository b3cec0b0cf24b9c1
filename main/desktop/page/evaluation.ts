import { Failure, messageOf } from '../../base/failure.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';

export type Evaluation = { json: string } | { thrown: string } | 'dialog';

/** A script may leave the page much to lay out. */
const afterScriptMs = 8_000;

function originOf({ page }: Tab): string {
  return URL.canParse(page.url()) ? new URL(page.url()).origin : 'null';
}

/** A script can disguise what it reads in any way, so it is not run where it could reach a password. */
async function requireNoPassword(tab: Tab, tabs: Tab[], hasRun: boolean): Promise<void> {
  // A blank page has its opener's origin without saying so.
  const isKin = (other: Tab): boolean =>
    originOf(other) === originOf(tab) || [tab, other].map(originOf).includes('null');
  const reachable = tabs.filter((other) => other.isReadable && isKin(other));
  const held = await Promise.all(
    reachable.map((other) =>
      other.read(() => other.documents.holdPassword(), hasRun ? afterScriptMs : undefined),
    ),
  );
  if (!held.includes(true)) return;
  throw new Failure(
    'access_denied',
    `A password field on this site is filled in, so ${hasRun ? "the script's result is withheld" : 'no script is run'}. Submit or clear the field first.`,
    { maybeSent: hasRun },
  );
}

/** Refuses, before anything has run, where a script could read what the other tools never would. */
export async function requireEvaluable(tab: Tab, tabs: Tab[]): Promise<void> {
  tab.requireOpen();
  if (tab.page.url().startsWith('file:')) {
    throw new Failure(
      'access_denied',
      'Scripts are not run in a local file, from where they could open any other.',
    );
  }
  await requireNoPassword(tab, tabs, false);
}

/** The page can replace `JSON.stringify`, so what comes back is checked. */
function asJson(text: string): string {
  try {
    return JSON.stringify(JSON.parse(text));
  } catch {
    return 'undefined';
  }
}

/** Runs a script as the page's own would run. A function is called and a promise is awaited. */
export async function evaluate(tab: Tab, tabs: Tabs, source: string, timeout: number): Promise<Evaluation> {
  const expression = `Promise.resolve((0, eval)(${JSON.stringify(source)}))
    .then((value) => (typeof value === 'function' ? value() : value))
    .then((value) => JSON.stringify(value))`;
  const running = tab.session
    .send('Runtime.evaluate', { expression, awaitPromise: true, timeout })
    .then(({ result, exceptionDetails }): Evaluation => {
      if (!exceptionDetails) return { json: asJson(String(result.value)) };
      return { thrown: result.description?.split('\n    at ')[0] ?? String(result.value) };
    })
    .catch((error: unknown): Evaluation => ({ thrown: messageOf(error).replace(/^.*\): /, '') }));
  const finished = await tab.untilDialog(running, { sends: true, withinMs: timeout + 500 });
  if (!finished) return 'dialog';
  if (!tab.page.isClosed() && tab.isReadable) await requireNoPassword(tab, tabs.all, true);
  return finished.value;
}
