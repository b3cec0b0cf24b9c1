import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchCalc } from '../support/office.ts';
import { byRole, expectRefused, indexOf, useBridge } from '../support/bridge.ts';

const { desktop, work } = useBridge();

test('galculator computes 7 x 6, and each click answers with only what changed', async () => {
  const calculator = await work(desktop.launch('galculator'));
  const state = await calculator.read();
  expect(state.text).toMatch(/^Galculator \(pid \d+\) window \d+ "galculator" state s1\n/);
  expect(state.text).toMatch(/button "7"\n\[\d+\] button "8"\n\[\d+\] button "9"/);

  const press = (key: string) => calculator.ok('click', { element_index: indexOf(state, `button "${key}"`) });
  const first = await press('7');
  expect(first.text).toMatch(
    /^delivered, applied: click \[\d+\] button "7" \(accessibility\)\n~ \[\d+\] textbox.* value="7"/,
  );
  for (const key of ['*', '6']) await press(key);
  expect((await press('=')).text).toContain('value="42"');

  await calculator.ok('select_menu', { path: ['Edit', 'Copy Display Value'] });
  expect(await desktop.run('xclip', '-o', '-selection', 'clipboard')).toBe('42');
});

test('Mousepad takes text, has a word replaced, and saves through its menu and dialog', async () => {
  const editor = await work(desktop.launch('mousepad'), { focusReturned: true });
  const file = join(desktop.home, 'letter.txt');
  const field = { element_index: indexOf(await editor.read(), 'textbox') };

  await editor.apply('type_text', { ...field, text: 'café au lait\n\tПривет, 世界 🎉 é\nthe end' });
  await editor.apply('select_text', { ...field, text: 'lait' });
  await editor.apply('type_text', { text: 'miel' });
  const dialog = await editor.apply('select_menu', { path: ['File', 'Save As'] });
  expect(dialog.text).toMatch(/\n\+ \[\d+\] dialog "Save As"/);
  await editor.apply('set_value', { element_index: indexOf(dialog, 'textbox "Name'), value: file });
  await editor.apply('click', { element_index: indexOf(dialog, 'button "Save"') });

  await expect.poll(() => readFile(file, 'utf8')).toBe('café au miel\n\tПривет, 世界 🎉 é\nthe end');
});

test('text far down a long document is found by wait_for and by a query', async () => {
  const file = join(desktop.home, 'long.txt');
  await writeFile(file, `${'a line of filler\n'.repeat(400)}needle`);
  const editor = await work(desktop.launch('mousepad', [file], { title: 'long.txt' }));

  await editor.until({ text: 'needle' });
  const gone = await editor.call('wait_for', { text_gone: 'needle', timeout_ms: 0 });
  expect(gone.receipt.verdict).toBe('unsatisfied');
  expect((await editor.read({ query: 'needle' })).text).toContain('textbox');
});

test('wait_for recognizes text in a window without a tree, and never calls it gone', async () => {
  const terminal = await work(
    desktop.launch('xterm', ['-fa', 'Mono', '-fs', '14', '-e', 'echo Build finished; cat']),
  );

  expect((await terminal.until({ text: 'build finished' })).text).toContain('recognized from the pixels');
  const gone = await terminal.call('wait_for', { text_gone: 'error', timeout_ms: 0 });
  expect(gone.receipt.verdict).toBe('unknown');
});

test('a toggle button that is up takes a value', async () => {
  const factory = await work(desktop.launch('gtk3-widget-factory'));
  const toggle = { locator: "getByRole('button', { name: 'togglebutton' }).first()" };

  expect((await factory.apply('set_value', { ...toggle, value: 'true' })).text).toContain(
    '"togglebutton" pressed',
  );
});

test('select_text refuses a passage that is missing or stands twice, and places the caret', async () => {
  const file = join(desktop.home, 'twice.txt');
  await writeFile(file, 'one 🎉 two one');
  const editor = await work(desktop.launch('mousepad', [file], { title: 'twice.txt' }));
  const field = byRole('textbox');

  expectRefused(await editor.call('select_text', { ...field, text: 'three' }), 'element_not_found');
  expectRefused(await editor.call('select_text', { ...field, text: 'one' }), 'ambiguous_target');
  await editor.apply('select_text', { ...field, text: 'two' });
  expect((await editor.ok('read_text', { selection: true })).text).toBe('"two"');
  await editor.apply('select_text', { ...field, text: 'one', prefix: 'two ', selection: 'cursor_before' });
  await editor.apply('type_text', { text: 'and ' });
  await editor.apply('press_key', { key: 'ctrl+s' });

  expect(await readFile(file, 'utf8')).toBe('one 🎉 two and one');
});

test('FeatherPad has a preference changed, and text appended and saved', async () => {
  const file = join(desktop.home, 'notes.txt');
  await writeFile(file, 'first\n');
  const editor = await work(desktop.launch('featherpad', ['--standalone', file], { title: 'notes.txt' }), {
    focusReturned: true,
  });

  await editor.ok('select_menu', { path: ['Options', 'Preferences'] });
  await editor.until(byRole('tab', 'Text'));
  await editor.apply('click', byRole('tab', 'Text'));
  const ticked = await editor.apply('set_value', {
    locator: "getByRole('checkbox', { name: 'line numbers' })",
    value: true,
  });
  expect(ticked.text).toMatch(/~ \[\d+\] checkbox ".*line numbers" checked/);
  expect((await editor.apply('click', byRole('button', 'Close'))).text).toMatch(
    /\n- \[\d+\] dialog "Preferences"/,
  );
  await editor.ok('press_key', { key: 'ctrl+End' });
  await editor.apply('type_text', { text: 'second ü' });
  await editor.apply('select_menu', { path: ['File', 'Save'] });

  await expect.poll(() => readFile(file, 'utf8')).toBe('first\nsecond ü\n');
  await expect
    .poll(() => readFile(join(desktop.home, '.config/featherpad/fp.conf'), 'utf8'))
    .toContain('lineNumbers=true');
});

test('Calc has cells set by name, sums them, and shows the result', async () => {
  const file = join(desktop.home, 'sum.csv');
  await writeFile(file, 'Amount\n');
  const sheet = await work(launchCalc(desktop, file), { focusReturned: true });

  await sheet.apply('set_value', { ...byRole('cell', 'A2'), value: 12 });
  await sheet.apply('set_value', { ...byRole('cell', 'A3'), value: '30' });
  const sum = await sheet.apply('set_value', { ...byRole('cell', 'A4'), value: '=SUM(A2:A3)' });
  expect(sum.text).toMatch(/cell "A4".* value="42"/);
  await sheet.ok('press_key', { key: 'ctrl+s' });
  await sheet.until({ locator: "getByRole('button', { name: 'Use Text CSV' })" });
  await sheet.ok('click', { locator: "getByRole('button', { name: 'Use Text CSV' })" });

  await expect.poll(() => readFile(file, 'utf8')).toBe('Amount\n12\n30\n42\n');
});
