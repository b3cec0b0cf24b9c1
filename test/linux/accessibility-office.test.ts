import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useDesktop } from '../support/desktop.ts';
import { only } from '../support/nodes.ts';
import { useReader } from '../support/reader.ts';

const desktop = useDesktop();
const reader = useReader(desktop);

async function openInOffice(name: string, content: string, filter: string) {
  const file = join(desktop.home, name);
  await writeFile(file, content);
  const profile = `-env:UserInstallation=file://${desktop.home}/${name}-profile`;
  const args = [profile, '--norestore', '--nologo', `--infilter=${filter}`, file];
  const app = await desktop.launch('soffice', args, { title: name, env: { SAL_USE_VCLPLUGIN: 'gtk3' } });
  const view = await reader.open(app);
  // LibreOffice raises itself once more when the document has loaded.
  await expect.poll(async () => JSON.stringify(await view.read())).toContain(content.slice(0, 4));
  await desktop.cover();
  return { app, ...view };
}

test('Calc gives the cells in view, at their true places, and moves its cursor', async () => {
  const rows = Array.from({ length: 150 }, (_, index) => `Item ${index + 1},${index * 2}`);
  const view = await openInOffice('stock.csv', rows.join('\n'), 'CSV:44,34,76');
  const cell = await view.find('cell', 'B3');
  expect(cell).toMatchObject({ value: '4', cell: { row: 2, column: 1 } });
  expect((await view.nodes()).filter(({ role }) => role === 'menubar')).toHaveLength(1);

  expect((await view.find('cell', 'B3')).handle).toBe(cell.handle);
  await expect(view.perform(cell, { type: 'set_text', text: 'words' })).rejects.toMatchObject({
    code: 'unsupported',
  });

  // The name box is Calc's own word for where the cursor is.
  const nameBox = async () =>
    (await view.nodes()).filter(({ role }) => role === 'textbox').map(({ value }) => value);
  await view.perform(await view.find('cell', 'A5'), { type: 'select' });
  await expect.poll(nameBox).toContain('A5');
  await desktop.expectUndisturbed();
  await view.clickForReal(await view.find('cell', 'C7'));
  await expect.poll(nameBox).toContain('C7');

  expect(only(await view.nodes('all'), 'cell', 'A150')).toMatchObject({ value: 'Item 150' });
  expect(only(await view.nodes('menus'), 'menuitem', 'Save').shortcut).toBe('ctrl+s');
  await view.app.quit();
});

test('Writer gives its paragraphs, and takes text at the caret', async () => {
  const view = await openInOffice('letter.txt', 'Dear 😀 Sam\nGoodbye', 'Text (encoded):UTF8');
  const paragraphs = async () => (await view.nodes()).filter(({ role }) => role === 'paragraph');
  await expect.poll(paragraphs).toMatchObject([{ value: 'Dear 😀 Sam' }, { value: 'Goodbye' }]);
  const [first] = await paragraphs();
  await view.perform(first!, { type: 'select_text', start: 8, end: 11 });
  await view.perform(first!, { type: 'insert_text', text: 'café au lait' });
  expect((await view.driver.readText(view.window, first!.handle)).text).toBe('Dear 😀 café au lait');
  await desktop.expectUndisturbed();
  await view.app.quit();
});

async function folderOfFiles(name: string) {
  const folder = join(desktop.home, name);
  await mkdir(folder);
  for (let number = 1; number <= 2_000; number++) await writeFile(join(folder, `file-${number}.txt`), '');
  return folder;
}

test('a file dialog with 2,000 files keeps its buttons, and counts the rest', async () => {
  const folder = await folderOfFiles('dialog');
  const app = await desktop.launch('zenity', ['--file-selection', `--filename=${folder}/`]);
  const view = await reader.open(app);
  await expect.poll(() => view.find('table', 'Files')).toMatchObject({ rows: { first: 1, total: 2_000 } });
  const nodes = await view.nodes();
  expect(only(nodes, 'cell', 'file-2.txt').cell).toEqual({ row: 1, column: 0 });
  expect(only(nodes, 'button', 'Cancel').actions).toEqual(['press']);
  expect(nodes.length).toBeLessThan(400);
  await app.quit();
});

test('PCManFM gives the icons in view of 2,000, and counts the rest', async () => {
  const app = await desktop.launch('pcmanfm', [await folderOfFiles('icons')]);
  // An icon that is asked for before it is laid out calls itself out of view until the next scroll.
  const colours = () =>
    desktop.run('import', '-window', app.id, '-crop', '80x60+260+70', '-format', '%k', 'info:');
  await expect.poll(async () => Number(await colours())).toBeGreaterThan(10);
  const view = await reader.open(app);
  const iconView = async () => (await view.nodes()).find(({ omitted = 0 }) => omitted > 1_900);
  await expect.poll(iconView).toBeDefined();
  expect((await view.find('listitem', 'file-2.txt')).actions).toEqual(['open']);
  await app.quit();
});
