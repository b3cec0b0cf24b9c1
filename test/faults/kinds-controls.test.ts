import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { byRole, expectRefused, indexOf, inWindow, useBridge } from '../support/bridge.ts';
import type { TestApp } from '../support/desktop.ts';
import { launchKnownWindow } from '../support/known-window.ts';
import { decode } from '../support/pictures.ts';

const { desktop, host, connect, cover, work } = useBridge();

function launchAwkward(toolkit: string, env = {}) {
  const [name, version] = toolkit.toLowerCase().split(' ');
  return desktop.launchFixture(`kinds/${name}.py`, [version!], { env });
}

/** Menus are the windows that the window manager does not list. */
async function hasMenu({ pid }: TestApp) {
  return (await desktop.run('xdotool', 'search', '--onlyvisible', '--pid', pid)).includes('\n');
}

describe.each(['GTK 3', 'GTK 4', 'Qt 5', 'Qt 6'])('in %s', (toolkit) => {
  let window: TestApp;
  let app: ReturnType<typeof inWindow>;
  const title = () => desktop.title(window);
  const field = byRole('textbox');

  beforeAll(async () => {
    window = await launchAwkward(toolkit);
    app = inWindow(await host.connect(), window);
  });
  beforeEach(() => cover());
  afterAll(() => window.quit());

  test('a field that commits as it loses the focus has committed', async () => {
    await app.apply('set_value', { ...field, value: 'café au lait' });
    await expect.poll(title).toBe('committed café au lait');
  });

  test('a long choice list is set in one call, and left closed by a wrong label', async () => {
    expectRefused(
      await app.call('set_value', { ...byRole('combobox'), value: 'Atlantis' }),
      'element_not_found',
    );
    await expect.poll(() => hasMenu(window)).toBe(false);
    for (const value of ['City 70', 'City 2']) {
      await app.apply('set_value', { ...byRole('combobox'), value });
      await expect.poll(title).toBe(value);
    }
  });

  test.skipIf(toolkit === 'GTK 4')(
    'typing that opens a completion list leaves the person their keyboard',
    async () => {
      await app.ok('set_value', { ...field, value: '' });
      await app.ok('click', field);
      await app.ok('press_key', { key: 'shift+c', hold_ms: 1_000 });
      await expect.poll(() => hasMenu(window)).toBe(true);
      await desktop.expectUndisturbed();
      await app.client.ok('end_turn', {});
      await expect.poll(() => hasMenu(window)).toBe(false);
    },
  );

  test('a context menu is listed, or else said to be open', async () => {
    await app.ok('set_value', { ...field, value: 'words' });
    await app.ok('click', { ...field, mouse_button: 'right' });
    // GTK 4 hides whatever is inside a field.
    const isSilent = toolkit === 'GTK 4';
    await expect
      .poll(async () => (await app.read()).text)
      .toMatch(isSilent ? 'A menu is open' : 'Select All');
    await desktop.expectUndisturbed();
    if (isSilent) for (const key of ['Up', 'Up', 'Return']) await app.ok('press_key', { key });
    else await app.ok('click', { element_index: indexOf(await app.read(), 'Select All') });
    await expect
      .poll(async () => (await app.ok('read_text', { ...field, selection: true })).text)
      .toBe('"words"');
  });

  test.each(['end_turn', 'stop', 'leaving'])('an abandoned menu is closed by %s', async (ending) => {
    const client = await connect();
    await inWindow(client, window).ok('click', { ...field, mouse_button: 'right' });
    await expect.poll(() => hasMenu(window)).toBe(true);
    if (ending === 'leaving') client.close();
    else await client.call(ending, {});
    await expect.poll(() => hasMenu(window)).toBe(false);
  });
});

test.each([
  ['GTK 3', { GDK_SCALE: '2' }],
  ['GTK 4', { GDK_SCALE: '1' }],
  ['GTK 4', { GDK_SCALE: '2' }],
  ['Qt 5', { QT_SCALE_FACTOR: '2' }],
])(
  'in %s with %o, the pixel seen in a shrunken image is the pixel clicked, and so is an element',
  async (toolkit, env) => {
    const window = await launchAwkward(toolkit, env);
    await desktop.move(window, -10, 60);
    const app = await work(window);
    const { images } = await app.ok('screenshot', { max_edge: 300 });
    await app.ok('click', (await decode(images[0]!)).find(0xff0000));
    await expect.poll(() => desktop.title(window)).toBe('dot');

    await app.apply('set_value', { ...byRole('textbox'), value: 'x' });
    await expect.poll(() => desktop.title(window)).toBe('committed x');
    await app.ok('click', { locator: "getByRole('button').first()", click_method: 'app_post' });
    await expect.poll(() => desktop.title(window)).toBe('dot');
  },
);

describe.each(['GTK 3', 'Qt 5', 'Qt 6'] as const)('the known window in %s', (toolkit) => {
  let known: Awaited<ReturnType<typeof launchKnownWindow>>;
  let app: ReturnType<typeof inWindow>;

  beforeAll(async () => {
    known = await launchKnownWindow(desktop, toolkit, { rows: 667 });
    app = inWindow(await host.connect(), known);
  });
  beforeEach(() => cover());
  afterAll(() => known.quit());

  test('shows a checkbox and a choice in the change list', async () => {
    await app.read();
    expect((await app.apply('click', byRole('checkbox'))).text).toMatch(
      /~ \[\d+\] checkbox "Subscribe" checked/,
    );
    const chosen = await app.apply('set_value', { ...byRole('combobox'), value: 'blue' });
    expect(chosen.text).toMatch(/~ \[\d+\] combobox "Color".* value="Blue"/);
    expect(await known.reports()).toEqual(expect.arrayContaining(['checked=true', 'choice=Blue']));
  });

  test('takes a menu path in one call, and a click by pixel on its menu bar', async () => {
    await app.ok('select_menu', { path: ['File', 'Recent', 'First'] });
    await expect.poll(known.reports).toContain('menu=First');
    const { x, y } = await desktop.frame(known);
    await app.apply('click', { x: x + 15, y: y + 10, space: 'desktop' });
    await app.ok('click', { ...byRole('menuitem', 'Export'), click_method: 'app_post' });
    await expect.poll(known.reports).toContain('menu=Export');
  });

  test('scrolls a page of a long table without skipping a row, reaches far rows and reads them all', async () => {
    const rowsOf = ({ text }: { text: string }) => /rows (\d+)-(\d+) of 667/.exec(text)!.slice(1).map(Number);
    const [, last] = rowsOf(await app.read());
    const [first] = rowsOf(await app.apply('scroll', { direction: 'down' }));
    expect(first).toSatisfy((row: number) => row > last! / 2 && row <= last! + 1);
    for (const row of ['Row 600', 'Row 40']) {
      await app.apply('click', byRole('cell', row));
      await expect.poll(known.reports).toContain(`row=${row}`);
    }
    expect((await app.ok('read_text', byRole('table'))).text.match(/Row \d+ \| \d+ kg/g)).toHaveLength(667);
  });

  test('reports a button that opens a blocking dialog as delivered, and goes on answering', async () => {
    await cover({ focusReturned: true });
    await app.ok('click', byRole('button', 'Ask'));
    await app.until({ text: 'Sure?' });
    expectRefused(await app.call('select_menu', { path: ['File', 'Export'] }), 'element_disabled');
    await app.apply('click', byRole('button', 'OK'));
    await expect
      .poll(async () => (await known.reports()).filter((line) => line === 'answer=ok'))
      .toHaveLength(1);
  });
});
