import { Failure, messageOf } from '../../base/failure.ts';
import type { Tab } from './tab.ts';

export type Destination = { url: string } | 'back' | 'forward' | 'reload';

/** Why a navigation ended. A page that is `slow` has not come yet, and may still. */
export type Arrival = 'loaded' | 'slow' | 'dialog' | 'download' | { problem: string };

/** A page that can be read is not kept waiting for its last image. */
const restOfLoadMs = 1_000;

export async function requireHistory(tab: Tab, direction: 'back' | 'forward'): Promise<void> {
  const { currentIndex, entries } = await tab.session.send('Page.getNavigationHistory');
  if (entries[currentIndex + (direction === 'back' ? -1 : 1)]) return;
  throw new Failure('unsupported', `This tab has no page to go ${direction} to.`);
}

async function travel({ page }: Tab, to: Destination, timeout: number): Promise<Arrival> {
  // A page that comes back from the browser's cache never says that it has loaded.
  const options = { waitUntil: 'commit', timeout } as const;
  try {
    if (typeof to === 'object') await page.goto(to.url, { timeout, waitUntil: 'domcontentloaded' });
    else await page[({ back: 'goBack', forward: 'goForward', reload: 'reload' } as const)[to]](options);
  } catch (error) {
    const message = messageOf(error);
    if (/Download is starting/.test(message)) return 'download';
    if (/Timeout \d+ms/.test(message)) return 'slow';
    const [problem] = /net::\w+/.exec(message) ?? [];
    if (problem) return { problem };
    if (!/interrupted by another navigation/.test(message)) throw error;
  }
  await page.waitForLoadState('load', { timeout: restOfLoadMs }).catch(() => undefined);
  return 'loaded';
}

export async function navigate(tab: Tab, to: Destination, timeoutMs: number): Promise<Arrival> {
  const withinMs = timeoutMs + 2 * restOfLoadMs;
  return (await tab.untilDialog(travel(tab, to, timeoutMs), { sends: true, withinMs }))?.value ?? 'dialog';
}
