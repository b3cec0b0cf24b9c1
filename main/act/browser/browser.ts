import { Failure } from '../../base/failure.ts';
import { count, plain, quoteCut } from '../../base/quote.ts';
import { unlessAborted } from '../../base/waiting.ts';
import { attachChromium } from '../../desktop/page/attach.ts';
import type { BrowserConnection } from '../../desktop/page/connection.ts';
import { launchChromium } from '../../desktop/page/launch.ts';
import { PageDesktop } from '../../desktop/page/page-desktop.ts';
import type { Tab } from '../../desktop/page/tab.ts';
import { appState } from '../../observe/app-state.ts';
import { requireApp, requireBrowser } from '../../observe/windows/app-access.ts';
import { findApp } from '../../observe/windows/find-place.ts';
import { findBrowser, findTab, pagesOf, tabLines, type TabAddress } from '../../observe/windows/tabs.ts';
import { sending, type Call, type Reply } from '../../session/call.ts';
import { createDesk, type Desk } from '../../session/desk.ts';
import { closeDesk, openDesk, ownDesk, ownDesks } from '../../session/own-desks.ts';
import { sandboxEnvironment } from '../apart/sandbox.ts';
import { shieldPerson } from '../focus/shield.ts';
import { applied, closed } from '../pipeline/done.ts';
import { inTurn } from '../pipeline/queue.ts';
import { describeArrival, loadTab, loggedUrl } from './tab-actions.ts';
import { keepDownloads } from './transfers.ts';

interface Opening {
  name?: string;
  url?: string;
  timeout_ms?: number;
}

function addBrowser(
  call: Call,
  name: string | undefined,
  shownIn: Desk | undefined,
  connect: () => Promise<BrowserConnection>,
): Promise<Desk> {
  const { host, session } = call;
  return openDesk(call, { name, stem: 'browser' }, async (chosen) => {
    const pages = await PageDesktop.open(await connect(), {
      decode: (png, whole, area) => host.vision.decode(png, whole, area),
      recognizeText: (bitmap) => host.desk.desktop.recognizeText(bitmap),
    });
    const desk = { ...createDesk('pages', pages, chosen), shownIn };
    pages.ended.subscribe(() => void closeDesk(session, desk));
    return { desk, close: () => pages.close() };
  });
}

/** Loads the URL, if there is one, and answers with the page, which saves the client a call. */
async function present(
  call: Call,
  desk: Desk,
  tab: Tab,
  summary: string,
  { url, timeout_ms }: Opening,
): Promise<Reply> {
  Object.assign(call.trace, {
    sent: true,
    route: 'browser',
    summary: url ? `${summary} at ${loggedUrl(url)}` : summary,
  });
  const arrival = url === undefined ? 'loaded' : await loadTab(call, tab, { url }, timeout_ms);
  const state = await appState(call, { address: { app: desk.name, window_id: tab.id }, screenshot: false });
  const { receipt, text } = applied(call, summary, ...[describeArrival(arrival) ?? [], state.text].flat());
  return {
    receipt: { ...receipt, route: 'browser', state_id: state.receipt.state_id },
    text,
    unsatisfied: typeof arrival === 'object',
  };
}

/** Only in a sandbox does the browser get a window, so it can never take the person's focus. */
export async function openBrowser(call: Call, args: Opening & { sandbox?: string }): Promise<Reply> {
  const sandbox = args.sandbox === undefined ? undefined : ownDesk(call.session, 'sandbox', args.sandbox);
  await requireBrowser(call, sandbox);
  const options = sandbox ? { env: sandboxEnvironment(sandbox), headed: true } : { env: process.env };
  const desk = await addBrowser(call, args.name, sandbox, () => launchChromium(options));
  await keepDownloads(call, desk);
  const { tabs } = pagesOf(desk);
  return present(call, desk, tabs.all[0] ?? (await tabs.create()), `open a browser named ${desk.name}`, args);
}

export async function attachBrowser(
  call: Call,
  args: { app: string; window_id?: number; name?: string },
): Promise<Reply> {
  const { desk: shownIn, app } = await findApp(call, args);
  if (shownIn.kind === 'pages')
    throw new Failure('invalid_arguments', `${plain(args.app)} is a browser of this connection already.`);
  await requireApp(call, shownIn, app);
  await requireBrowser(call, shownIn);
  const earlier = ownDesks(call.session, 'pages').find(
    (one) => one.shownIn === shownIn && pagesOf(one).connection.app.pid === app.pid,
  );
  const desk = earlier ?? (await addBrowser(call, args.name, shownIn, () => attachChromium(app)));
  return applied(call, `attach to ${plain(app.name)} as ${desk.name}`, ...(await tabLines(desk)));
}

export async function newTab(call: Call, args: TabAddress & Opening): Promise<Reply> {
  const desk = await findBrowser(call, args);
  const pages = pagesOf(desk);
  return inTurn(desk.shownIn ?? desk, pages.connection.app.pid, call.signal, async () => {
    const endShield = await shieldPerson(call, desk);
    try {
      call.signal.throwIfAborted();
      const opening = sending(call.trace, () => pages.tabs.create(), 'browser');
      return await present(call, desk, await unlessAborted(opening, call.signal), 'open a tab', args);
    } finally {
      await endShield();
    }
  });
}

/** It asks the page nothing, so a frozen one can be closed too. */
export async function closeTab(call: Call, args: TabAddress): Promise<Reply> {
  const { place, tab } = await findTab(call, args);
  const { desk, app, window } = place;
  return inTurn(desk.shownIn ?? desk, app.pid, call.signal, async () => {
    call.signal.throwIfAborted();
    Object.assign(call.trace, { sent: true, summary: `close tab ${tab.id}` });
    if (await pagesOf(desk).tabs.close(tab))
      return closed(call, `close tab ${tab.id} ${quoteCut(window.title, 80)}`);
    const receipt = { outcome: 'delivered', effect: 'not-applied', stage: 'target' } as const;
    return {
      receipt,
      text: `delivered, not-applied: close tab ${tab.id}\nThe page has unsaved changes and asks first. Answer with the dialog action.`,
    };
  });
}

export async function closeBrowser(call: Call, name: string | undefined): Promise<Reply> {
  const desk = ownDesk(call.session, 'pages', name?.split('/')[0]);
  const { connection, tabs } = pagesOf(desk);
  const summary = connection.attached
    ? `detach from ${plain(connection.app.name)}, which stays open`
    : `close ${desk.name} and its ${count(tabs.all.length, 'tab')}`;
  await sending(call.trace, () => closeDesk(call.session, desk));
  return closed(call, summary);
}
