// Five whole tasks behind the person's window. Each starts from a read, and uses only what answers have shown.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { byRole, indexOf, page } from '../../test/support/bridge.ts';
import type { TestApp } from '../../test/support/desktop.ts';
import { fileWith, invoices, launchOffice } from '../rig/apps.ts';
import { type Cell, printTable, timed } from '../support/figures.ts';
import { useRig } from '../rig/rig.ts';

const { desktop, work } = useRig();
const rows: Cell[][] = [];

const at = (answer: { text: string }, line: string | RegExp) => ({ element_index: indexOf(answer, line) });
const expectSaved = (file: string) => expect.poll(() => readFile(file, 'utf8'));

async function begin(launching: Promise<TestApp>, loaded: object) {
  const app = await work(launching);
  await app.until({ ...loaded, stable: true });
  await desktop.cover();
  const total = { calls: 0, characters: 0, ms: 0 };
  async function call(tool: string, args: object) {
    const result = await timed(() => app.ok(tool, args));
    total.calls++;
    total.characters += result.text.length;
    total.ms += result.ms;
    return result;
  }
  const read = (args: object = {}) => call('get_app_state', { include_screenshot: false, ...args });
  async function finish(task: string) {
    await desktop.expectUndisturbed({ focusReturned: true });
    const hasLost = (await desktop.person.events()).some((event) => event.startsWith('FocusOut'));
    rows.push([
      task,
      total.calls,
      total.characters,
      total.ms,
      hasLost ? 'taken by a dialog, and put back' : 'kept',
    ]);
  }
  return { app, call, read, finish };
}

test('Mousepad', async () => {
  const { call, read, finish } = await begin(desktop.launch('mousepad'), byRole('textbox'));
  const file = join(desktop.home, 'letter.txt');
  await call('type_text', {
    ...at(await read(), 'textbox'),
    text: 'Dear Sam,\nThe cat left. The cat is back.\n',
  });
  const finder = await call('select_menu', { path: ['Search', 'Find and Replace'] });
  await call('set_value', { ...at(finder, /"Search for/), value: 'cat' });
  await call('set_value', { ...at(finder, /"Replace with/), value: 'café' });
  await call('click', at(finder, /checkbox "Replace all/));
  await call('click', { locator: "getByRole('button', { name: 'Replace' })" });
  await call('click', at(finder, 'button "Close"'));
  const dialog = await call('select_menu', { path: ['File', 'Save As'] });
  await call('set_value', { ...at(dialog, 'textbox "Name'), value: file });
  await call('click', at(dialog, 'button "Save"'));
  await expectSaved(file).toBe('Dear Sam,\nThe café left. The café is back.\n');
  await finish('Mousepad: write, find and replace, Save As');
});

test('Calc', async () => {
  const file = await fileWith(desktop, 'sum.csv', 'Amount\n');
  const { call, read, finish } = await begin(
    launchOffice(desktop, file, 'CSV:44,34,76'),
    byRole('cell', 'A2'),
  );
  const state = await read();
  const values = [12, 30, 7, 45, 6, '=SUM(A2:A6)'];
  const steps = values.map((value, row) => ({
    tool: 'set_value',
    args: { ...byRole('cell', `A${row + 2}`), value },
  }));
  await call('batch', { steps: [...steps, { tool: 'click', args: byRole('cell', 'A7') }] });
  expect((await call('click', at(state, 'button "Bold"'))).text).toMatch(/button "Bold".* (pressed|checked)/);
  await call('press_key', { key: 'ctrl+s' });
  const keep = { locator: "getByRole('button', { name: 'Use Text CSV' })" };
  await call('wait_for', keep);
  await call('click', keep);
  await expectSaved(file).toBe('Amount\n12\n30\n7\n45\n6\n100\n');
  await finish('Calc: five numbers, a bold sum, save');
});

test('a web form', async () => {
  const launching = desktop.launchChromium(page('form.html'), { title: 'Order form' });
  const { app, call, read, finish } = await begin(launching, byRole('button', 'Submit'));
  const form = await read();
  await call('type_text', { ...at(form, 'textbox "Name"'), text: 'Zoë' });
  await call('set_value', { ...at(form, 'combobox "Country"'), value: 'Peru' });
  await call('click', at(form, 'checkbox "Gift wrap"'));
  await call('set_value', { ...at(form, 'date "Delivery"'), value: '2027-03-14' });
  await call('click', at(await call('click', at(form, 'button "Submit"')), 'button "Confirm"'));
  const order = { name: 'Zoë', country: 'Peru', gift: true, delivery: '2027-03-14' };
  await expect.poll(() => desktop.title(app)).toContain(JSON.stringify(order));
  await finish('Web form: text, select, checkbox, date, submit');
});

test('a long table', async () => {
  const launching = desktop.launchChromium(await invoices(desktop, 300), { title: 'Invoices' });
  const { app, call, read, finish } = await begin(launching, { text: 'Customer 1 Ltd' });
  await read();
  await call('click', at(await read({ query: 'Customer 275' }), 'button "Pay"'));
  await expect.poll(() => desktop.title(app)).toContain('Paid 275');
  await finish("A far row's button in a 300-row table");
});

test('FeatherPad', async () => {
  const file = await fileWith(desktop, 'notes.txt', 'first\n');
  const { call, read, finish } = await begin(
    desktop.launch('featherpad', ['--standalone']),
    byRole('button', 'Open'),
  );
  await read();
  await call('select_menu', { path: ['File', 'Open'] });
  await call('type_text', {
    locator: "getByRole('dialog').getByLabel('File name').first()",
    text: file,
    submit: true,
  });
  await call('wait_for', { title: 'notes.txt' });
  await call('select_menu', { path: ['Options', 'Preferences'] });
  await call('wait_for', byRole('tab', 'Text'));
  await call('click', at(await call('click', byRole('tab', 'Text')), /checkbox ".*line numbers"/));
  await call('click', byRole('button', 'Close'));
  await call('press_key', { key: 'ctrl+End' });
  await call('type_text', { text: 'second ü' });
  await call('select_menu', { path: ['File', 'Save'] });
  await expectSaved(file).toBe('first\nsecond ü\n');
  await expectSaved(join(desktop.home, '.config/featherpad/fp.conf')).toContain('lineNumbers=true');
  await finish('FeatherPad: open, change a preference, append, save');
});

afterAll(() =>
  printTable('Whole tasks', ['Task', 'Calls', 'Characters', 'Tool time (ms)', "The person's focus"], rows),
);
