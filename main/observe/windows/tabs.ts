import { Failure } from '../../base/failure.ts';
import { quoteCut } from '../../base/quote.ts';
import { PageDesktop } from '../../desktop/page/page-desktop.ts';
import type { Tab } from '../../desktop/page/tab.ts';
import { observed, type Call, type Reply } from '../../session/call.ts';
import type { Desk, Place } from '../../session/desk.ts';
import { ownDesk, ownDesks } from '../../session/own-desks.ts';
import { requireApp } from './app-access.ts';
import { findPlace, type Address } from './find-place.ts';
import { sceneOf } from './place.ts';

/** `app` is a browser's name, and `window_id` one of its tabs. Either may go unsaid where there is only one. */
export type TabAddress = Pick<Address, 'app' | 'window_id' | 'element_index'>;

export function pagesOf({ desktop }: Desk): PageDesktop {
  if (desktop instanceof PageDesktop) return desktop;
  throw new Failure('unsupported', 'That is no browser of this connection. Open one, or attach to the app.');
}

export async function findBrowser(call: Call, { app, window_id }: TabAddress): Promise<Desk> {
  const holdsTab = (desk: Desk): boolean =>
    pagesOf(desk).tabs.all.some(({ id, dialog }) => id === window_id || (dialog && dialog.id === window_id));
  const holder = app === undefined ? ownDesks(call.session, 'pages').find(holdsTab) : undefined;
  const desk = holder ?? ownDesk(call.session, 'pages', app?.split('/')[0]);
  const { app: browser } = pagesOf(desk).connection;
  call.trace.app = browser.name;
  await requireApp(call, desk, browser);
  return desk;
}

export async function findTab(call: Call, address: TabAddress): Promise<{ place: Place; tab: Tab }> {
  const desk = await findBrowser(call, address);
  const { tabs } = pagesOf(desk);
  const window_id = address.window_id === undefined ? undefined : tabs.get(address.window_id).id;
  const place = await findPlace(call, { app: desk.name, window_id, element_index: address.element_index });
  return { place, tab: tabs.get(place.window.id) };
}

export async function tabLines(desk: Desk): Promise<string[]> {
  const { windows } = await sceneOf(desk);
  return pagesOf(desk).tabs.all.flatMap((tab) => {
    const window = windows.find(({ id }) => id === tab.id);
    if (!window) return [];
    const about = tab.isReadable && [
      quoteCut(window.title, 120),
      quoteCut(tab.page.url(), 200),
      tab.dialog && 'shows a dialog',
    ];
    return [`${desk.name} window ${tab.id}`, ...(about || ['off limits'])].filter(Boolean).join(' ');
  });
}

export async function listTabs(call: Call, { app }: TabAddress): Promise<Reply> {
  const names = app === undefined ? ownDesks(call.session, 'pages').map(({ name }) => name) : [app];
  const lines = await Promise.all(
    names.map(async (name) => tabLines(await findBrowser(call, { app: name }))),
  );
  return observed(lines.flat().join('\n') || 'No tab is open. The open and new_tab actions make one.');
}
