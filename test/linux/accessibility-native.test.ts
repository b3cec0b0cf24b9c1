import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { center, contains } from '../../main/base/geometry.ts';
import { useDesktop } from '../support/desktop.ts';
import { launchKnownWindow } from '../support/known-window.ts';
import { only } from '../support/nodes.ts';
import { press, useReader } from '../support/reader.ts';

const desktop = useDesktop();
const reader = useReader(desktop);
const select = { type: 'select' } as const;

describe.each(['GTK 3', 'GTK 4', 'Qt 5', 'Qt 6'] as const)('%s', (toolkit) => {
  let app: Awaited<ReturnType<typeof launchKnownWindow>>;
  let view: Awaited<ReturnType<typeof reader.open>>;

  beforeAll(async () => {
    app = await launchKnownWindow(desktop, toolkit, { rows: 10_000 });
    await desktop.cover();
    view = await reader.open(app);
  });
  afterEach(() => desktop.expectUndisturbed());
  afterAll(() => app.quit());

  test('a field offers no press, and takes text whole', async () => {
    const field = await view.find('textbox', 'Name');
    expect(field.actions).not.toContain('press');
    await view.perform(field, { type: 'insert_text', text: 'café au lait' });
    await view.perform(field, { type: 'insert_text', text: ' 🥐' });
    await expect.poll(app.witness).toMatchObject({ text: 'café au lait 🥐' });
    expect((await view.find('textbox', 'Name')).value).toBe('café au lait 🥐');
  });

  test('only the page of the selected tab is in view', async () => {
    const editors = async () => (await view.nodes()).filter(({ states }) => states.includes('multiline'));
    await view.perform(await view.find('tab', 'Notes'), select);
    await expect.poll(app.reports).toContain('tab=1');
    await expect.poll(editors).toMatchObject([{ role: 'textbox', actions: [] }]);
    expect((await view.find('tab', 'Notes')).states).toContain('selected');
    await view.perform(await view.find('tab', 'Stock'), select);
    await expect.poll(editors).toEqual([]);
  });

  // GTK 4 publishes nothing of its older tables and combo boxes, and the window has no menu there.
  if (toolkit === 'GTK 4') return;

  test('a table of 10,000 rows gives those in view, with their places', async () => {
    const table = (await view.nodes()).find(({ role }) => role === 'table')!;
    expect(table.rows).toEqual({ first: 1, last: (table.children.length - 2) / 2, total: 10_000 });
    expect(table.children.length).toBeLessThan(40);
    expect(table.children.slice(0, 2).map(({ name }) => name)).toEqual(['Item', 'Weight']);
    expect(only(table.children, 'cell', '6 kg').cell).toEqual({ row: 1, column: 1 });
  });

  test('a small budget goes to the buttons before the rows', async () => {
    const { root, truncated } = await view.read('visible', 34);
    expect(truncated).toBe(true);
    expect(JSON.stringify(root)).toContain('"Done"');
  });

  test('selecting a row replaces the selection', async () => {
    for (const name of ['Row 2', 'Row 4']) await view.perform(await view.find('cell', name), select);
    await expect.poll(async () => (await app.reports()).at(-1)).toBe('row=Row 4');
    expect((await view.find('cell', 'Row 2')).states).not.toContain('selected');
  });

  test('closed menus are read with their shortcuts, and pressed unopened', async () => {
    const items = await view.nodes('menus');
    expect(items[0]?.role).toBe('menubar');
    expect(only(items, 'menuitem', 'Export')).toMatchObject({ shortcut: 'ctrl+shift+e', states: ['hidden'] });
    await view.perform(only(items, 'menuitem', 'First'), press);
    await expect.poll(app.reports).toContain('menu=First');
  });

  test('a closed combo box has its choice as its value, and hidden options', async () => {
    expect((await view.find('combobox', 'Color')).value).toBe('Red');
    const { root } = await view.driver.readTree(view.window, {
      scope: 'all',
      root: (await view.find('combobox', 'Color')).handle,
      maxNodes: 100,
    });
    const blue = only(root!.children[0]!.children, 'option', 'Blue');
    expect(blue.states).toContain('hidden');
    if (toolkit === 'GTK 3') {
      await view.perform(blue, select);
      await expect.poll(app.reports).toContain('choice=Blue');
    } else {
      await expect(view.perform(blue, select)).rejects.toMatchObject({
        code: 'unsupported',
        maybeSent: false,
      });
    }
  });

  // Qt publishes no scroll bars for its tables.
  if (toolkit !== 'GTK 3') return;

  test('a far row is found, and keeps its handle as it scrolls into view', async () => {
    const { children } = (await view.nodes('all')).find(({ role }) => role === 'table')!;
    const far = only(children, 'cell', 'Row 1500');
    await view.perform(far, { type: 'scroll_into_view' });
    const shown = await view.find('cell', 'Row 1500');
    expect(shown.handle).toBe(far.handle);
    expect(contains(view.window.frame, center(shown.frame!))).toBe(true);
  });
});

test.each(['GTK 3', 'GTK 4', 'Qt 5'] as const)(
  '%s: a press that opens a modal dialog blocks nothing',
  async (toolkit) => {
    const app = await launchKnownWindow(desktop, toolkit);
    const view = await reader.open(app);
    await view.perform(await view.find('button', 'Ask'), press);
    const dialog = await reader.open(({ title, pid }) => title === 'Question' && pid === app.pid);
    expect(await view.find('button', 'Save')).toBeDefined();
    await dialog.perform(await dialog.find('button', 'OK'), press);
    await expect.poll(app.reports).toContain('answer=ok');
    await expect.poll(() => dialog.read().catch(({ code }) => code)).toBe('window_unavailable');
    await app.quit();
  },
);

test.each(['GTK 3', 'GTK 4'] as const)('%s: twin windows each give their own tree', async (toolkit) => {
  const app = await launchKnownWindow(desktop, toolkit, { windows: 2 });
  const twins = async () => (await desktop.windows()).filter(({ pid }) => pid === app.pid);
  await expect.poll(twins).toHaveLength(2);
  for (const twin of await twins()) {
    const view = await reader.open(twin);
    const label = await view.nodes();
    const number = label.find(({ name }) => name.startsWith('Window '))!.name.slice(-1);
    expect(await app.reports()).toContain(`window ${number}=${twin.id}`);
  }
  await app.quit();
});

test.each([
  ['GTK 3', { GDK_SCALE: '2' }],
  ['GTK 3', { GTK_CSD: '1' }],
  ['Qt 5', { QT_SCALE_FACTOR: '1.5' }],
  ['Qt 6', { QT_SCALE_FACTOR: '1.5' }],
] as const)('%s with %o: a frame is where the control takes a click', async (toolkit, env) => {
  const app = await launchKnownWindow(desktop, toolkit, { env });
  const view = await reader.open(app);
  const checkbox = await view.find('checkbox', 'Subscribe');
  await view.click(checkbox);
  await expect.poll(app.witness).toMatchObject({ checked: true });
  expect(await view.driver.hitTest(view.window, center(checkbox.frame!))).toBe(checkbox.handle);
  await app.quit();
});

test.each([{}, { GDK_SCALE: '2' }, { GTK_CSD: '1' }])(
  'GTK 4 with %o: a frame is where the real pointer hits',
  async (env) => {
    const app = await launchKnownWindow(desktop, 'GTK 4', { env });
    const view = await reader.open(app);
    await view.clickForReal(await view.find('checkbox', 'Subscribe'));
    await expect.poll(app.witness).toMatchObject({ checked: true });
    await app.quit();
  },
);

test.each(['GTK 3', 'Qt 5'] as const)(
  '%s: an open menu hangs in its window, with frames inside its popup',
  async (toolkit) => {
    const app = await launchKnownWindow(desktop, toolkit);
    const view = await reader.open(app);
    await view.perform(await view.find('menuitem', 'File'), press);
    const popup = await reader.open(({ kind, pid }) => kind === 'popup' && pid === app.pid);
    const item = await view.find('menuitem', 'Export');
    expect(contains(popup.window.frame, center(item.frame!))).toBe(true);
    expect((await view.driver.lineage(popup.window, item.handle))[0]).toEqual(item);
    await app.quit();
  },
);
