import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { steadyName } from '../../main/desktop/steady-name.ts';
import { byLabel, byRole, expectRefused, indexOf, page, useBridge } from '../support/bridge.ts';

const { desktop, work } = useBridge();

const pages = {
  form: { title: 'Order form', lastText: 'Archive' },
  table: { title: 'Invoices', lastText: 'Customer 300' },
  'virtual-list': { title: 'Virtual list', lastText: 'Track 9' },
};

async function open(name: keyof typeof pages) {
  const { title, lastText } = pages[name];
  const browser = await work(desktop.launchChromium(page(`${name}.html`), { title }));
  await browser.until({ text: lastText });
  return browser;
}

const order = async (window: { id: number }) =>
  JSON.parse(/{.*}/.exec(await desktop.title(window))?.[0] ?? '{}');

test('a form reads as its sentences and controls, with their states and values', async () => {
  const { text } = await (await open('form')).read();
  const lines = text.split('\n').map((line) => line.replace(/^ *\[\d+\] /, ''));
  expect(lines).toEqual(
    expect.arrayContaining([
      'text "Fields marked bold are required. See the terms first."',
      'link "terms"',
      'textbox "Email" placeholder="you@example.org"',
      'textbox "Password" password',
      'textbox "City" value="Old town"',
      'combobox "Country" value="France"',
      'date "Delivery"',
      'slider "Volume" value="10" range=0..100',
      'radio "Slow" checked',
      'button "Archive" disabled',
    ]),
  );
  expect(lines).not.toContain('text "City"');
});

test('a form of eleven fields and a dialog is filled, submitted and verified in one batch', async () => {
  const browser = await open('form');
  const set = (label: string, value: unknown) => ({ tool: 'set_value', args: { ...byLabel(label), value } });
  const steps = [
    { tool: 'type_text', args: { ...byLabel('Name'), text: 'Zoë 日本' } },
    set('Email', 'zoe@example.org'),
    set('Password', 'tr0ub4dor'),
    set('City', 'Lima'),
    set('Country', 'Peru'),
    set('Delivery', '2027-03-14'),
    set('Quantity', 12),
    set('Volume', 40),
    set('Notes', 'two\nlines'),
    set('Gift wrap', true),
    { ...set('Fast', true), label: 'filled' },
    { tool: 'click', args: byRole('button', 'Submit') },
    { tool: 'wait_for', args: { text: 'Place the order?' } },
    { tool: 'click', args: byRole('button', 'Confirm') },
    { tool: 'wait_for', args: { text: 'Order placed' } },
  ];
  const { text, receipt, images } = await browser.ok('batch', { steps });

  await expect
    .poll(() => order(browser))
    .toEqual({
      name: 'Zoë 日本',
      email: 'zoe@example.org',
      password: '9 characters',
      city: 'Lima',
      country: 'Peru',
      delivery: '2027-03-14',
      quantity: '12',
      volume: '40',
      notes: 'two\nlines',
      gift: true,
      speed: 'fast',
    });
  expect(receipt.steps).toHaveLength(steps.length);
  expect(images).toHaveLength(1);
  expect(text).toMatch(/\n[+~] +\[\d+\] date "Delivery" value="2027-03-14"/);
  expect(text).not.toContain('tr0ub4dor');
});

test('a batch is validated before its first step, and stops at its first failure', async () => {
  const browser = await open('form');
  const city = (value: string) => ({ tool: 'set_value', args: { ...byLabel('City'), value } });

  const invalid = await browser.call('batch', {
    steps: [city('Never'), { tool: 'press_key', args: { key: 'nonsense' } }],
  });
  expectRefused(invalid, 'invalid_arguments');
  expect(invalid.text).toContain('Step 2');
  expect((await browser.read()).text).toContain('value="Old town"');

  const stopped = await browser.call('batch', {
    steps: [city('Quito'), { tool: 'click', args: byRole('button', 'Archive') }, city('Never')],
  });
  expect(stopped.isError).toBe(true);
  expect(stopped.receipt).toMatchObject({
    outcome: 'delivered',
    code: 'element_disabled',
    steps: [{ effect: 'applied' }, { outcome: 'refused' }],
  });
  expect((await browser.read()).text).toContain('value="Quito"');
});

test('set_value names what a control takes, and sends nothing when it has the value', async () => {
  const browser = await open('form');
  const set = (label: string, value: string) => browser.call('set_value', { ...byLabel(label), value });

  const missing = await set('Country', 'Narnia');
  expectRefused(missing, 'element_not_found');
  expect(missing.text).toContain('"France", "Japan", "Peru"');
  expectRefused(await set('Volume', '101'), 'invalid_arguments');
  expectRefused(await set('Delivery', '2027-02-30'), 'invalid_arguments');
  expectRefused(await set('Gift wrap', 'maybe'), 'invalid_arguments');
  expect((await set('Gift wrap', 'false')).receipt).toMatchObject({ outcome: 'observed', effect: 'applied' });
});

test('a button 250 rows below the fold is found with its row, and pressed', async () => {
  const browser = await open('table');
  expect((await browser.read()).text).toMatch(/table, rows 1-\d+ of 301/);

  const found = await browser.read({ query: 'customer 275' });
  expect(found.text).toMatch(
    /row "275 \| Customer 275 Ltd \| 1925.00" offscreen\n +\[\d+\] button "Pay" offscreen/,
  );
  expect(found.text.length).toBeLessThan(400);
  await browser.ok('click', { element_index: indexOf(found, 'button "Pay"') });

  await expect.poll(() => desktop.title(browser)).toContain('Paid 275');
});

test('a stored state is paged and searched without another read', async () => {
  const browser = await open('table');
  const first = await browser.read({ query: 'Customer' });
  const [, state_id, offset] = /pass state_id "(s\d+)" and offset (\d+)/.exec(first.text)!;
  await browser.ok('click', { locator: "getByRole('button', { name: 'Pay' }).first()" });

  const next = await browser.read({ state_id, offset: Number(offset) });
  expect(next.receipt.state_id).toBe(state_id);
  expect(next.text).toMatch(
    /^.*"Invoices - Chromium".*\n.*Customer \d\d Ltd|^.*"Invoices - Chromium".*\n.*button "Pay"/,
  );
  expect(next.text).not.toContain('Customer 1 Ltd');
  expect((await browser.read({ state_id, query: 'Customer 300' })).text).toContain('Customer 300 Ltd');
});

test('scroll moves by pages and lists the rows that came into view', async () => {
  const browser = await open('table');
  await browser.read();
  const { text } = await browser.apply('scroll', { direction: 'down', pages: 2 });
  expect(text).toMatch(/~ \[\d+\] table, rows [3-6]\d-\d+ of 301/);
  expect(text).toMatch(/\+ \[\d+\] row "60 \| Customer 60 Ltd/);
});

test('read_text gives a long page whole', async () => {
  const { text } = await (await open('table')).ok('read_text');
  const rows = JSON.parse(text)
    .split('\n')
    .filter((line: string) => line.includes('Ltd'));
  expect(rows).toEqual(
    Array.from({ length: 300 }, (_, n) => `${n + 1} | Customer ${n + 1} Ltd | ${(n + 1) * 7}.00`),
  );
});

const allTracks = Array.from({ length: 120 }, (_, n) => `Track ${n + 1}`);

test('read_text gives a virtualized list whole, without repeats, and puts it back', async () => {
  const browser = await open('virtual-list');
  await browser.apply('scroll', { ...byRole('list'), direction: 'down', pages: 1.7 });
  const position = 'Virtual list at 480 - Chromium';
  await expect.poll(() => desktop.title(browser)).toBe(position);

  const { text } = await browser.ok('read_text', byRole('list'));

  expect(JSON.parse(text).split('\n')).toEqual(allTracks);
  await expect.poll(() => desktop.title(browser)).toBe(position);
});

test.each([240, 600])('read_text loses no row of a list that once leaps %i pixels ahead', async (leap) => {
  const html = `${await readFile(new URL(page('virtual-list.html')), 'utf8')}<script>
    const draw = list.onscroll;
    list.onscroll = () => {
      if (list.scrollTop >= 2400) [list.onscroll, list.scrollTop] = [draw, list.scrollTop + ${leap}];
      draw();
    };
  </script>`;
  const browser = await work(desktop.launchChromium(html));
  await browser.until({ text: 'Track 9' });

  const { text } = await browser.ok('read_text', byRole('list'));

  expect(JSON.parse(text).split('\n')).toEqual(allTracks);
});

test('wait_for ends on the change, and says when a condition does not hold', async () => {
  const html = `<title>Slow</title><button onclick="setTimeout(() => (p.textContent = 'Ready'), 1500)">Load</button><p id=p>Waiting</p>`;
  const browser = await work(desktop.launchChromium(html));
  await browser.until({ text: 'Waiting' });

  const early = await browser.call('wait_for', { text: 'Ready', timeout_ms: 0 });
  expect([early.isError, early.receipt.outcome, early.receipt.verdict]).toEqual([
    true,
    'observed',
    'unsatisfied',
  ]);
  await browser.ok('click', byRole('button', 'Load'));
  const waited = await browser.until({ text: 'Ready', text_gone: 'Waiting', title: 'slow', stable: true });
  expect(waited.receipt.verdict).toBe('satisfied');
  await browser.ok('wait_for', { ...byRole('button', 'Gone'), state: 'absent', timeout_ms: 0 });
});

test("a tab is named after its page, without Chromium's running count of its memory", async () => {
  const browser = await open('form');
  const tabs = async () => (await browser.read()).text.match(/tab ".*"/g);
  expect(await tabs()).toEqual(['tab "Order form"']);
  expect(steadyName('tab', 'Order form - Memory usage - 22.6 MB')).toBe('Order form');
  expect(steadyName('tab', 'Disk - Free - 20 GB')).toBe('Disk - Free - 20 GB');
});
