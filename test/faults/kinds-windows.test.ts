import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { byRole, expectRefused, inWindow, useBridge } from '../support/bridge.ts';
import { launchKnownWindow } from '../support/known-window.ts';
import { launchCalc } from '../support/office.ts';
import { launchProbe } from '../support/probe.ts';

const { desktop, work } = useBridge();

const longText =
  `Привет, 世界 🎉 e\u0301 “quoted”\n${'The quick brown fox jumps over it, #1. '.repeat(13)}\n`.repeat(10);

test.each(['GTK 3', 'GTK 4'] as const)(
  'of two %s windows with one title, only the named one gets input',
  async (toolkit) => {
    const known = await launchKnownWindow(desktop, toolkit, { windows: 2, rows: 3 });
    const twins = async () => (await desktop.windows()).filter(({ pid }) => pid === known.pid);
    await expect.poll(twins).toHaveLength(2);
    const { client } = await work(known);
    const windows = (await twins()).map((window) => inWindow(client, window));

    for (const window of windows) {
      await window.apply('set_value', { ...byRole('checkbox'), value: true });
      await window.ok('click', { locator: "getByRole('textbox').first()" });
      for (const key of String(window.id)) await window.ok('press_key', { key });
    }

    for (const window of windows) {
      const number = (await known.reports()).find((line) => line.endsWith(`=${window.id}`))!.split('=')[0]!;
      const { text } = await window.read();
      expect(text.toLowerCase()).toContain(`"${number}"`);
      expect(text).toContain(`value="${window.id}"`);
    }
  },
);

test('two Chromium profiles are told apart, and a page under a popover shows it and counts the rest', async () => {
  const html = `<title>Profile</title><input aria-label=Name oninput="document.title = value">
    ${'<p>A paragraph of a long page.</p>'.repeat(3_000)}
    <div id=ask popover=manual style="margin: auto 0 0"><button>Accept cookies</button></div><script>ask.showPopover()</script>`;
  const bystander = await work(desktop.launchChromium(html));
  const browser = await work(desktop.launchChromium(html));
  expectRefused(await browser.client.call('type_text', { app: 'chromium', text: 'x' }), 'ambiguous_target');

  await bystander.until(byRole('textbox', 'Name'));
  await bystander.apply('type_text', { ...byRole('textbox', 'Name'), text: 'behind' });
  await expect.poll(() => desktop.title(bystander)).toMatch(/^behind/);
  expect(await desktop.title(browser)).toMatch(/^Profile/);

  const { text } = await bystander.read();
  expect(text).toContain('button "Accept cookies"');
  expect(text).toMatch(/2,?9\d\d/);
});

test('a file dialog with 2,000 files lists its buttons and counts its rows', async () => {
  const folder = join(desktop.home, 'many');
  await mkdir(folder);
  for (let file = 0; file < 2_000; file++) await writeFile(join(folder, `file ${file}`), '');
  const app = await work(desktop.launchFixture('kinds/gtk.py', ['3', folder]), { focusReturned: true });
  await app.ok('click', byRole('button', 'Browse…'));
  await expect.poll(async () => (await app.read()).text, { timeout: 60_000 }).toMatch(/rows 1-\d+ of 2,?000/);
  expect((await app.read()).text).toMatch(/button "Cancel"\n.*button "Open"/);
});

test('a key that closes the window is delivered, with no advice to try again', async () => {
  const editor = await work(desktop.launch('mousepad'));
  const { text } = await editor.apply('press_key', { key: 'ctrl+q' });
  expect(text).toMatch(/^delivered, applied: .*\n- window \d+ closed$/);
});

test.each(['GTK 4', 'Chromium'] as const)(
  '%s takes 5,000 characters exactly, and a click changes none',
  async (toolkit) => {
    const probe = await launchProbe(desktop, toolkit);
    const app = await work(probe);
    const field = { locator: "getByRole('textbox').last()" };
    await app.until(byRole('button', 'Press'));
    await app.ok('type_text', { ...field, text: longText });
    await expect.poll(probe.text, { timeout: 60_000 }).toBe(longText);
    await app.ok('click', field);
    expect(await probe.text()).toBe(longText);
  },
  // Chromium gets each as a key, and tells the accessibility bus of it.
  240_000,
);

test('xterm is refused text that it would ignore, and is shown although it has no tree', async () => {
  const terminal = await work(desktop.launch('xterm'));
  expectRefused(await terminal.call('type_text', { text: 'echo' }), 'background_unavailable');
  const { text, images } = await terminal.ok('get_app_state');
  expect(text).toContain('publishes no accessibility tree');
  expect(images).toHaveLength(1);
});

test('Firefox has a long select set in one call, and tells the page', async () => {
  const options = Array.from({ length: 80 }, (_, city) => `<option>City ${city + 1}</option>`).join('');
  const html = `<select style="position: fixed; right: 9px; top: 9px" aria-label=City onchange="document.title = value">${options}</select>`;
  const browser = await work(launchProbe(desktop, 'Firefox', html));
  await browser.until(byRole('combobox', 'City'));
  for (const value of ['City 70', 'City 2']) {
    await browser.apply('set_value', { ...byRole('combobox', 'City'), value });
    await expect.poll(() => desktop.title(browser)).toContain(`${value} `);
  }
});

test('Calc scrolls, has a cell set far outside the view, and gives its whole text', async () => {
  const file = join(desktop.home, 'items.csv');
  await writeFile(file, Array.from({ length: 300 }, (_, row) => `Item ${row + 1},0\n`).join(''));
  const sheet = await work(launchCalc(desktop, file), { focusReturned: true });
  await sheet.read();

  expect((await sheet.apply('scroll', { direction: 'down' })).text).toMatch(/rows (2\d|3[0-4])-/);
  await sheet.apply('set_value', { ...byRole('cell', 'B250'), value: 7 });
  await sheet.apply('set_value', { ...byRole('cell', 'B3'), value: 8 });
  expect((await sheet.ok('read_text')).text.match(/Item \d+/g)).toHaveLength(300);
  await sheet.ok('press_key', { key: 'ctrl+s' });
  await sheet.until({ locator: "getByRole('button', { name: 'Use Text CSV' })" });
  await sheet.ok('click', { locator: "getByRole('button', { name: 'Use Text CSV' })" });

  await expect
    .poll(async () => (await readFile(file, 'utf8')).match(/.*,[^0]/g))
    .toEqual(['Item 3,8', 'Item 250,7']);
});
