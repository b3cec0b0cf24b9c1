import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { center } from '../../main/base/geometry.ts';
import { chromiumFlags, fixture, type TestApp, useDesktop } from '../support/desktop.ts';
import { launchFirefox } from '../support/firefox.ts';
import { only } from '../support/nodes.ts';
import { press, useReader } from '../support/reader.ts';

const desktop = useDesktop();
const reader = useReader(desktop);
const page = fixture('accessibility/orders.html');

describe.each([
  ['Chromium', () => desktop.launchChromium(page, { title: 'Orders' })],
  ['Firefox', () => launchFirefox(desktop, pathToFileURL(page).href, 'Orders')],
])('%s', (browser, launch) => {
  let app: TestApp;
  let view: Awaited<ReturnType<typeof reader.open>>;
  const title = () => desktop.title(app);

  beforeAll(async () => {
    app = await launch();
    await desktop.cover();
    view = await reader.open(app);
    await view.find('heading', 'Orders');
  });
  afterEach(() => desktop.expectUndisturbed());
  afterAll(() => app.quit());

  test('a form has its labels, states and values, and nothing secret', async () => {
    const nodes = await view.nodes();
    expect(only(nodes, 'button', 'Save')).toMatchObject({
      testId: 'save',
      description: 'Saves it',
      actions: ['press'],
    });
    expect(only(nodes, 'textbox', 'Name')).toMatchObject({
      value: 'a😀b',
      placeholder: 'Your name',
      actions: [],
    });
    expect(only(nodes, 'combobox', 'Color').value).toBe('Green');
    expect(only(nodes, 'switch', 'Alerts').states).toContain('checked');
    expect(only(nodes, 'textbox', 'Letter').value).toBe('one\ntwo');
    expect(only(nodes, 'searchbox', 'Filter').value).toBe('');
    expect(nodes.map(({ name }) => name)).toContain('Read ');
    expect(JSON.stringify(nodes)).not.toMatch(/\uFFFC|hunter2|•••/);
  });

  test('a box that scrolls is marked so', async () => {
    expect((await view.nodes()).find(({ testId }) => testId === 'box')?.states).toContain('scrollable');
  });

  test('a popover at the end of a long page is in view, and a hit test finds it on top', async () => {
    const accept = await view.find('button', 'Accept');
    const hit = async () => (await view.driver.hitTest(view.window, center(accept.frame!)))!;
    const handles = async () =>
      (await view.driver.lineage(view.window, await hit())).map(({ handle }) => handle);
    await expect.poll(handles).toContain(accept.handle);
  });

  test('a slider and a closed list change only if the page is told', async () => {
    const [blue, slider] = [await view.find('option', 'Blue', 'all'), await view.find('slider', 'Volume')];
    const choose = () => view.perform(blue, { type: 'select' });
    const slide = () => view.perform(slider, { type: 'set_number', value: 65 });
    await slide();
    await expect.poll(title).toContain('volume 65');
    if (browser === 'Firefox')
      return expect(choose()).rejects.toMatchObject({ code: 'unsupported', maybeSent: false });
    await choose();
    await expect.poll(title).toContain('chose Blue');
    await expect.poll(() => view.find('combobox', 'Color')).toMatchObject({ value: 'Blue' });
  });

  test('a write, which the browser would drop, is refused', async () => {
    const write = view.perform(await view.find('textbox', 'Name'), { type: 'set_text', text: 'x' });
    await expect(write).rejects.toMatchObject({ code: 'unsupported', maybeSent: false });
  });

  test('a button 250 rows down is counted, found, scrolled to and pressed', async () => {
    const table = async () => (await view.nodes()).find(({ role }) => role === 'table')!;
    expect((await table()).rows).toMatchObject({ first: 1, total: 301 });
    const far = await view.find('button', 'Open 250', 'all');
    expect(far.states).toContain('offscreen');
    await view.perform(far, { type: 'scroll_into_view' });
    expect((await view.find('button', 'Open 250')).handle).toBe(far.handle);
    expect((await table()).rows?.first).toBeGreaterThan(200);
    await view.perform(far, press);
    await expect.poll(title).toContain('opened 250');
  });
});

test('Chromium gives the tree of a page that loaded while it was covered', async () => {
  const app = await desktop.launchChromium(
    `<title>Start</title><a href="${pathToFileURL(page).href}">Go</a>`,
  );
  await desktop.cover();
  const view = await reader.open(app);
  await view.perform(await view.find('link', 'Go'), press);
  expect(await view.find('heading', 'Orders')).toBeDefined();
  await desktop.expectUndisturbed();
  await app.quit();
});

test('Chromium shows what a page changed while it was covered', async () => {
  const script = `onvisibilitychange = () => { if (document.hidden) document.title = field.value = 'Changed'; }`;
  const app = await desktop.launchChromium(
    `<title>Start</title><input id="field" aria-label="Note"><script>document.${script}</script>`,
  );
  await desktop.cover();
  await expect.poll(() => desktop.title(app)).toContain('Changed');
  const view = await reader.open(app);
  await expect.poll(() => view.find('textbox', 'Note')).toMatchObject({ value: 'Changed' });
  await app.quit();
});

test('Chromium with accessibility off is explained', async () => {
  const profile = await mkdtemp(join(desktop.home, 'chromium-'));
  const flags = chromiumFlags.filter((flag) => flag !== '--force-renderer-accessibility');
  const args = [...flags, `--user-data-dir=${profile}`, pathToFileURL(page).href];
  const app = await desktop.launch('chromium', args, {
    title: 'Orders',
    env: { ACCESSIBILITY_ENABLED: '0' },
  });
  expect((await (await reader.open(app)).read()).problem).toContain('--force-renderer-accessibility');
  await app.quit();
});
