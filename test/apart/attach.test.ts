import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { builtApp, sandboxSwitches } from '../support/app.ts';
import { useDesktop, type TestApp } from '../support/desktop.ts';
import { useHost, type TestClient } from '../support/host.ts';
import { decode } from '../support/pictures.ts';
import { useSite } from '../support/site.ts';
import { button, filesFolder } from './support.ts';

const desktop = useDesktop();
const site = useSite();
const host = useHost(() => ({ ...desktop.env, OFFHAND_TOOLS: 'all' }));
const app = 'browser';
const told = () => site.told;

describe("a browser on the person's desktop", () => {
  let chromium: TestApp;
  let client: TestClient;
  let window_id: number;

  beforeAll(async () => {
    const file = site.serve((response) =>
      response.setHeader('content-disposition', 'attachment; filename="a.txt"').end('kept'),
    );
    const url = site.serve(`<title>Theirs</title><label>Name <input oninput="tell({ name: value })"></label>
      <button onclick="tell({ trusted: event.isTrusted })" oncontextmenu="tell({ menu: true })">Save</button>
      <button onclick="tell({ sure: confirm('Sure?') })">Ask</button> <a href="${file}">Export</a>
      <div style="position: fixed; right: 0; bottom: 0; padding: 30px" onclick="tell({ corner: true })"></div>
      <script>const innerWidth = 40, innerHeight = 30;</script>`);
    chromium = await desktop.launchChromium(url, { title: 'Theirs', args: ['--remote-debugging-port=0'] });
    for (const [key, title] of [
      ['ctrl+h', 'History'],
      ['ctrl+1', 'Theirs'],
    ] as const) {
      await desktop.run('xdotool', 'windowactivate', '--sync', chromium.id, 'key', key);
      await desktop.waitForWindow(title);
    }
    await desktop.cover();
    client = await host.connect();
    const { text } = await client.ok('browser', { action: 'attach', app: String(chromium.pid) });
    window_id = Number(/window (\d+) "Theirs"/.exec(text)![1]);
  });
  afterAll(() => chromium.quit());

  test('takes clicks and text while it stays behind their window', async () => {
    await client.ok('type_text', { app, window_id, locator: "getByLabel('Name')", text: 'Ada' });
    await client.ok('click', { app, window_id, locator: button('Save') });
    await client.ok('click', { app, window_id, locator: button('Save'), mouse_button: 'right' });
    await expect.poll(told).toEqual({ name: 'Ada', trusted: true, menu: true });
    expect((await client.ok('get_app_state', { app, window_id })).images).toHaveLength(1);
    await desktop.expectUndisturbed();
  });

  test('the pixel seen is the pixel clicked, whatever the page has named innerWidth', async () => {
    const picture = await decode((await client.ok('screenshot', { app, window_id })).images[0]!);
    await client.ok('click', { app, window_id, x: picture.width - 20, y: picture.height - 20 });
    await expect.poll(told).toMatchObject({ corner: true });
  });

  test('opens a tab, and works in it, without leaving the one that they were in', async () => {
    const url = site.serve('<title>Mine</title><button onclick="tell({ mine: true })">Go</button>');
    const tab = {
      app,
      window_id: (await client.ok('browser', { action: 'new_tab', url })).receipt.window_id,
    };
    expect((await client.ok('get_app_state', tab)).text).toMatch(/^frame f/m);
    await client.ok('click', { ...tab, locator: button('Go') });
    await expect.poll(told).toMatchObject({ mine: true });
    expect((await client.ok('get_app_state', tab)).text).toMatch(/^frame f/m);
    await client.ok('browser', { action: 'close_tab', ...tab });
    expect(await desktop.title(chromium)).toContain('Theirs');
    await desktop.expectUndisturbed();
  });

  test('lets a tab that it has worked in fall back into the background', async () => {
    const url = site.serve(`<button onclick="tell({ seen: document.visibilityState })">Go</button>
      <script>document.onvisibilitychange = () => tell({ now: document.visibilityState })</script>`);
    const opened = await client.ok('browser', { action: 'new_tab', url });
    const tab = { app, window_id: opened.receipt.window_id };
    await client.ok('click', { ...tab, locator: button('Go') });
    await expect.poll(told, { timeout: 30_000 }).toMatchObject({ seen: 'visible', now: 'hidden' });
    await client.ok('browser', { action: 'close_tab', ...tab });
    await desktop.expectUndisturbed();
  });

  test("keeps the browser's own pages to itself", async () => {
    const tabs = (await client.ok('browser', { action: 'tabs' })).text;
    const own = { app, window_id: Number(/window (\d+) off limits/.exec(tabs)![1]) };
    const state = await client.call('get_app_state', own);
    expect([state.text.includes('History'), state.images]).toEqual([false, []]);
    expect((await client.call('browser', { action: 'evaluate', expression: '1', ...own })).receipt.code).toBe(
      'access_denied',
    );
    expect((await client.call('press_key', { key: 'Tab', ...own })).receipt.code).toBe('access_denied');
  });

  test("gives the focus back when a page's dialog takes it", async () => {
    await client.ok('click', { app, window_id, locator: button('Ask') });
    await client.ok('browser', { action: 'dialog', window_id, accept: true });
    await expect.poll(told).toMatchObject({ sure: true });
    await expect.poll(async () => (await desktop.witness()).active).toBe(desktop.person.id);
    await desktop.expectUndisturbed({ focusReturned: true });
  });

  test('downloads into the files folder only while asked to', async () => {
    await client.ok('browser', { action: 'download', window_id, locator: "getByRole('link')" });
    expect(readFileSync(join(await filesFolder(client), 'a.txt'), 'utf8')).toBe('kept');
    await client.ok('click', { app, window_id, locator: "getByRole('link')" });
    await expect.poll(() => existsSync(join(desktop.home, 'Downloads', 'a.txt'))).toBe(true);
  });

  test('stays open, with its tabs, when the client leaves', async () => {
    client.close();
    const next = await host.connect();
    expect((await next.ok('browser', { action: 'attach', app: 'Chromium' })).text).toContain('"Theirs"');
    expect((await next.ok('browser', { action: 'close' })).text).toContain('stays open');
    expect(await desktop.title(chromium)).toContain('Theirs');
  });
});

test("an Electron app's own page is driven, but runs no script that could open other files", async () => {
  const [main, page] = [join(desktop.home, 'main.cjs'), join(desktop.home, 'index.html')];
  writeFileSync(
    page,
    `<title>Notes</title><button onclick="document.title = 'Pressed ' + event.isTrusted">New</button>`,
  );
  writeFileSync(
    main,
    `const { app, BrowserWindow } = require('electron');
    app.whenReady().then(() => new BrowserWindow().loadFile(${JSON.stringify(page)}));`,
  );
  const args = [...sandboxSwitches, '--disable-gpu', '--remote-debugging-port=0', main];
  const notes = await desktop.launch(builtApp.command, args, { title: 'Notes' });
  await desktop.cover();
  const client = await host.connect();
  await client.ok('browser', { action: 'attach', app: String(notes.pid), name: 'notes' });
  await client.ok('click', { app: 'notes', locator: button('New') });
  await expect.poll(() => desktop.title(notes)).toBe('Pressed true');
  expect((await client.call('browser', { action: 'evaluate', expression: '1' })).receipt.code).toBe(
    'access_denied',
  );
  await desktop.expectUndisturbed();
});

test('an app without a debugging port is refused, with the way to get one', async () => {
  const { pid } = await desktop.launch('galculator');
  const { receipt, text } = await (
    await host.connect()
  ).call('browser', { action: 'attach', app: String(pid) });
  expect([receipt.outcome, text]).toEqual(['refused', expect.stringContaining('--remote-debugging-port=0')]);
});
