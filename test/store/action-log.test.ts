import fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dayMs } from '../../main/base/time.ts';
import { ActionLog } from '../../main/store/action-log.ts';
import type { LogEntry } from '../../main/store/log-entry.ts';
import { SettingsStore } from '../../main/store/settings.ts';
import { fillDisk } from '../support/full-disk.ts';
import { scratchFolder } from '../support/scratch.ts';

function entry(summary: string): LogEntry {
  const time = new Date().toISOString();
  return {
    time,
    client: 'test',
    tool: 'click',
    summary,
    outcome: 'delivered',
    effect: 'applied',
    durationMs: 12,
  };
}

function setUp() {
  const home = scratchFolder();
  const file = join(home, 'actions.jsonl');
  const settings = new SettingsStore(join(home, 'settings.json'), {});
  const open = () => {
    const log = new ActionLog(file, settings);
    onTestFinished(() => log.close());
    return log;
  };
  const files = () => fs.readdirSync(home).filter((name) => name.endsWith('.jsonl'));
  return { file, settings, open, files, log: open() };
}

const summaries = async (log: ActionLog) => (await log.read()).map(({ summary }) => summary);

test('an entry is on disk at once, as one versioned line in a private file', () => {
  const { file, log } = setUp();
  const written = entry('two\nlines');
  const listener = vi.fn();
  log.appended.subscribe(listener);
  log.append(written);
  expect(fs.readFileSync(file, 'utf8')).toBe(`${JSON.stringify({ version: 1, ...written })}\n`);
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  expect(listener).toHaveBeenCalledWith(written);
});

test.for([
  ['a BOM and CRLF', (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['CR alone', (text: string) => text.replaceAll('\n', '\r')],
] as const)('a log that an editor saved with %s loses no entry', async ([, resave]) => {
  const { file, log } = setUp();
  log.append(entry('first'));
  log.append(entry('second'));
  fs.writeFileSync(file, resave(fs.readFileSync(file, 'utf8')));
  log.append(entry('third'));
  expect(await summaries(log)).toEqual(['first', 'second', 'third']);
});

test('a log that is cleared during a read ends that read without an error', async () => {
  const { file, log } = setUp();
  log.append(entry('rotated'));
  fs.copyFileSync(file, file.replace('.jsonl', '.1.jsonl'));
  fs.renameSync(file, file.replace('.jsonl', '.2.jsonl'));
  const reading = summaries(log);
  log.clear();
  expect((await reading).length).toBeLessThan(2);
});

test('a kill at any byte loses only the entry being written', async () => {
  const { file, log } = setUp();
  const texts = fc.array(fc.string({ unit: 'binary' }), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(texts, fc.nat(), async (before, position) => {
      log.clear();
      const ends = before.map((text) => (log.append(entry(text)), fs.statSync(file).size));
      const cut = position % (ends.at(-1)! + 1);
      fs.truncateSync(file, cut);
      log.append(entry('after'));
      // An entry that lacks only its newline is whole.
      expect(await summaries(log)).toEqual([
        ...before.filter((_, index) => ends[index]! - 1 <= cut),
        'after',
      ]);
    }),
  );
});

test('on a full disk entries wait, and are written once each when there is room', async () => {
  const { log, open } = setUp();
  log.append(entry('a'));
  const free = fillDisk(40);
  log.append(entry('b'));
  log.append(entry('c'));
  expect([await summaries(log), log.problems]).toEqual([
    ['a', 'b', 'c'],
    [expect.stringContaining('ENOSPC')],
  ]);
  free();
  await expect.poll(() => log.problems).toEqual([]);
  expect(await summaries(open())).toEqual(['a', 'b', 'c']);
});

test('100,000 entries rotate, and read back in order while other work goes on', async () => {
  const { log, files } = setUp();
  const written = Array.from({ length: 100_000 }, (_, index) => String(index));
  for (const summary of written) log.append(entry(summary));
  expect(files().length).toBeGreaterThan(1);

  let turns = 0;
  let timer = setImmediate(function count() {
    turns++;
    timer = setImmediate(count);
  });
  const read = summaries(log);
  log.append(entry('later'));
  expect((await read).join()).toBe(written.join());
  clearImmediate(timer);
  expect(turns).toBeGreaterThan(200);

  log.clear();
  expect([files(), await log.read()]).toEqual([[], []]);
});

test('entries older than the retention leave the disk', async () => {
  const { file, settings, open, files } = setUp();
  const then = new Date(Date.now() - 10 * dayMs);
  open().append({ ...entry('old'), time: then.toISOString() });
  fs.utimesSync(file, then, then);
  const log = open();
  log.append(entry('new'));
  expect(await summaries(log)).toEqual(['old', 'new']);
  settings.update({ logRetentionDays: 7 });
  expect([await summaries(log), files()]).toEqual([['new'], ['actions.jsonl']]);
});

test('lines in a newer format are kept, and passed over', async () => {
  const { file, log } = setUp();
  fs.writeFileSync(file, '{"version":2}\n');
  log.append(entry('ours'));
  expect(await summaries(log)).toEqual(['ours']);
  expect(fs.readFileSync(file, 'utf8')).toContain('{"version":2}\n');
});
