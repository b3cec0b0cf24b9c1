import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { formatLine, type LogEntry } from '../../main/store/log-entry.ts';
import { MenuBarApp } from '../support/app.ts';
import { useDesktop } from '../support/desktop.ts';
import { launchDiary } from '../support/diary.ts';
import { patiently } from '../support/wire.ts';

const desktop = useDesktop({ compositor: true });
const app = new MenuBarApp();
let panel: Page;

function oldEntry(number: number): LogEntry {
  const entry = { time: new Date().toISOString(), tool: 'click', summary: `step ${number}.`, durationMs: 5 };
  return number % 1000 === 0
    ? { ...entry, client: 'rare', outcome: 'refused', effect: 'not-applied', reason: 'It was out of view.' }
    : { ...entry, client: 'busy', outcome: 'delivered', effect: 'applied' };
}

beforeAll(async () => {
  const home = join(desktop.home, 'state');
  mkdirSync(home);
  const lines = Array.from({ length: 100_000 }, (_, index) => formatLine(oldEntry(index + 1)));
  writeFileSync(join(home, 'actions.jsonl'), lines.join(''));
  await app.start({ ...desktop.env, OFFHAND_HOME: home });
  panel = await app.openPanel();
});
afterAll(() => app.close());

const newestRow = () => panel.locator('tbody tr').first().getByRole('cell').allInnerTexts();
const details = () => panel.getByRole('region', { name: 'Selected call' }).innerText();

test('holds 100,000 calls in a screenful of rows, and the keyboard reaches both ends', async () => {
  await panel.getByText('100,000 calls').waitFor({ timeout: 60_000 });
  expect(await panel.getByRole('row').count()).toBeLessThan(80);
  await panel.getByRole('button', { name: 'Clear…' }).press('Tab');
  expect(await details()).toMatch(/step 100000\.[^]*It was out of view\./);
  await panel.keyboard.press('End');
  await panel.keyboard.press('ArrowUp');
  expect(await details()).toContain('step 2.');
  expect(await panel.getByRole('row').count()).toBeLessThan(80);
});

test('new calls do not move the rows that the person has scrolled to', async () => {
  await panel.keyboard.press('PageUp');
  const place = () => panel.locator(':focus').boundingBox();
  const before = await place();
  await (await app.connect()).ok('list_apps');
  await panel.getByText('100,001 calls').waitFor();
  expect(await place()).toEqual(before);
  await panel.keyboard.press('Home');
});

test('shows each call as it happens, with hostile names as text, and the reason for a refusal', async () => {
  const diary = await launchDiary(desktop, '<img src=x>');
  const client = await app.connect({ name: '<i>agent</i>' });
  await client.ok('click', diary.target('Near'));
  await expect
    .poll(newestRow)
    .toEqual([
      expect.stringMatching(/^\d\d:\d\d:\d\d$/),
      '<i>agent</i>',
      expect.stringMatching(/^<img src=x>$/i),
      expect.stringContaining('button "Near"'),
      'accessibility',
      expect.stringMatching(/Applied|Delivered/),
      expect.stringMatching(/\d m?s$/),
    ]);
  await client.call('click', { app: '<u>nothing', x: 1, y: 1 });
  await expect.poll(async () => (await newestRow()).join(' ')).toMatch(/<u>nothing.*Refused/);
  await panel.getByRole('region', { name: 'Connected clients' }).getByText('<i>agent</i>').waitFor();
  expect(await panel.locator('i, u, img').count()).toBe(0);
});

test('filters by outcome, client and words, and exports what is shown', async () => {
  await panel.getByRole('radio', { name: 'Problems' }).check();
  await panel.getByText('101 of 100,003 calls').waitFor();
  await panel.getByRole('combobox', { name: 'Client' }).selectOption({ label: 'rare' });
  await panel.getByText('100 of 100,003 calls').waitFor();
  await panel.getByRole('searchbox').fill('VIEW 0000.');
  await panel.getByText('10 of 100,003 calls').waitFor();

  const file = join(desktop.home, 'offhand-actions.jsonl');
  await panel.getByRole('button', { name: 'Export…' }).click();
  const dialog = await desktop.waitForWindow('Export Action Log');
  // The dialog takes no notice of Save until it has read its folder.
  await vi.waitUntil(
    async () => {
      await desktop.run('xdotool', 'key', 'alt+s');
      return (await desktop.windows()).every(({ id }) => id !== dialog.id);
    },
    { ...patiently, interval: 500 },
  );
  const exported = () =>
    readFileSync(file, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  await expect.poll(exported).toHaveLength(10);
  expect(exported()[0]).toMatchObject({ version: 1, summary: 'step 10000.' });
});

test('clears the log, only after a confirmation', async () => {
  await panel.getByRole('button', { name: 'Clear…' }).click();
  await panel.keyboard.press('Enter');
  await panel.getByText('10 of 100,003 calls').waitFor();
  await panel.getByRole('button', { name: 'Clear…' }).click();
  await panel.getByRole('button', { name: 'Clear Log' }).click();
  await panel.getByText('No Activity Yet').waitFor();
  await panel.close();
  await (await app.openPanel()).getByText('No Activity Yet').waitFor();
});
