import { join } from 'node:path';
import { attached } from '../../base/attached.ts';
import { Emitter } from '../../base/emitter.ts';
import { Failure, messageOf } from '../../base/failure.ts';
import { count, quote, quoteCut } from '../../base/quote.ts';
import { pause } from '../../base/waiting.ts';
import type { Download } from '../../desktop/page/downloads.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import { findBrowser, pagesOf } from '../../observe/windows/tabs.ts';
import { observed, type Call, type Reply } from '../../session/call.ts';
import type { Desk } from '../../session/desk.ts';
import { folderOf } from '../../session/folder.ts';
import { describeEntry } from '../apart/files.ts';
import { announce, hasTarget, type TargetArgs } from '../pipeline/target.ts';
import { click } from '../pointer/click.ts';
import { actOnTab, defaultTimeoutMs, loadTab, loggedUrl, type TabArgs } from './tab-actions.ts';

const chooserMs = 3_000;

interface Ending {
  line: string;
  isWhole: boolean;
}

interface Inbox {
  /** The downloads that no `download` call has reported yet. */
  ended: Ending[];
  changed: Emitter;
  isKept: boolean;
}

const inboxes = attached<Desk, Inbox>(() => ({ ended: [], changed: new Emitter(), isKept: false }));

/** Sends a browser's downloads into the files folder. */
export async function keepDownloads(call: Call, desk: Desk): Promise<void> {
  const { downloads } = pagesOf(desk);
  const [folder, inbox] = [folderOf(call), inboxes(desk)];
  const store = ({ id, name, state }: Download): Ending => {
    if (state === 'canceled')
      return { line: `The download of ${quoteCut(name, 80)} failed.`, isWhole: false };
    try {
      const entry = folder.adopt(join(folder.incoming, id), name);
      return {
        line: `Downloaded ${describeEntry(entry)} into the files folder, ${quote(folder.path)}.`,
        isWhole: true,
      };
    } catch (error) {
      return { line: `${quoteCut(name, 80)} could not be kept: ${messageOf(error)}`, isWhole: false };
    }
  };
  if (!inbox.isKept) {
    inbox.isKept = true;
    downloads.ended.subscribe((download) => {
      const ended = store(download);
      inbox.ended.push(ended);
      call.session.notices.push(ended.line);
      inbox.changed.emit();
    });
  }
  await downloads.divertTo(folder.incoming);
}

async function nextDownload({ signal }: Call, desk: Desk, timeoutMs: number): Promise<Ending | undefined> {
  const inbox = inboxes(desk);
  if (inbox.ended.length === 0) {
    const arrival = new AbortController();
    const unsubscribe = inbox.changed.subscribe(() => arrival.abort());
    await pause(timeoutMs, AbortSignal.any([signal, arrival.signal])).catch(() => undefined);
    unsubscribe();
    signal.throwIfAborted();
  }
  return inbox.ended.shift();
}

/** Clicks the target or fetches the URL, if one is given, and waits for a download to end. */
export async function download(call: Call, args: TabArgs & TargetArgs & { url?: string }): Promise<Reply> {
  const { url, timeout_ms = defaultTimeoutMs } = args;
  const desk = await findBrowser(call, args);
  const { downloads, connection } = pagesOf(desk);
  const starts = hasTarget(args) || url !== undefined;
  const deadline = performance.now() + timeout_ms;
  if (starts) inboxes(desk).ended.length = 0;
  await keepDownloads(call, desk);
  try {
    const started = !starts
      ? observed('')
      : await actOnTab(call, args, async (stage, tab) => {
          if (url === undefined) return { ...(await click(stage, args)), verify: () => 'applied' };
          const summary = announce(stage, `download ${loggedUrl(url)}`);
          await stage.send('browser', async () => {
            await loadTab(call, tab, { url }, timeout_ms);
          });
          return { summary, verify: () => 'applied' };
        });
    const ended = await nextDownload(call, desk, deadline - performance.now());
    const { notices } = call.session;
    if (ended && notices.includes(ended.line)) notices.splice(notices.indexOf(ended.line), 1);
    const waiting =
      downloads.running > 0
        ? 'The download is still running. Call download without a target to wait on.'
        : 'No download has begun.';
    const reply = ended?.isWhole || !starts ? started : withoutEffect(started);
    return {
      ...reply,
      text: [reply.text, ended?.line ?? waiting].filter(Boolean).join('\n'),
      unsatisfied: !ended?.isWhole,
    };
  } finally {
    // The person's own downloads must go where they always do.
    if (connection.attached) await downloads.divertTo(undefined).catch(() => undefined);
  }
}

function withoutEffect(reply: Reply): Reply {
  return {
    ...reply,
    receipt: { ...reply.receipt, effect: 'unknown' },
    text: reply.text.replace('delivered, applied', 'delivered, effect unknown'),
  };
}

/** Gives files to the open file chooser, after clicking the target that opens one. */
export async function upload(call: Call, args: TabArgs & TargetArgs & { files: string[] }): Promise<Reply> {
  const paths = await Promise.all(args.files.map((name) => folderOf(call).locate(name)));
  return actOnTab(call, args, async (stage, tab) => {
    if (hasTarget(args) && !tab.chooser) {
      await click(stage, args);
      await trackerOf(stage.place).until(chooserMs, call.signal, async () => tab.chooser);
    }
    const { chooser, dialog } = tab;
    if (!chooser)
      throw new Failure(
        'element_not_found',
        'No file chooser is open. Give as the target the control that opens one.',
      );
    if (paths.length > 1 && !chooser.isMultiple()) {
      throw new Failure(
        'invalid_arguments',
        'That chooser takes one file. It is open: call upload again with one.',
      );
    }
    const summary = announce(stage, `upload ${count(paths.length, 'file')}`);
    await stage.send('browser', async () => {
      await dialog?.answer(true);
      await tab.untilDialog(chooser.setFiles(paths), { sends: true });
    });
    return { summary, verify: () => 'applied' };
  });
}
