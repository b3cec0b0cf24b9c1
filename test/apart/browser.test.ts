import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { useDesktop } from '../support/desktop.ts';
import { useHost, type TestClient } from '../support/host.ts';
import { useSite } from '../support/site.ts';
import { button, filesFolder } from './support.ts';

const desktop = useDesktop();
const site = useSite();
const host = useHost(() => ({ ...desktop.env, OFFHAND_TOOLS: 'all' }));
const app = 'browser';
let client: TestClient;

const browser = (action: string, args: object = {}) => client.call('browser', { action, ...args });
const visit = (html: string) => client.ok('browser', { action: 'navigate', url: site.serve(html) });
const told = () => site.told;
const applied = { outcome: 'delivered', effect: 'applied' };
const refused = (code: string) => ({ outcome: 'refused', code });

beforeAll(async () => {
  await desktop.cover();
  client = await host.connect();
  await client.ok('browser', { action: 'open' });
});
beforeEach(() => void (site.told = {}));
afterEach(() => desktop.expectUndisturbed());
afterAll(() => client.close());

describe('a page answers to the ordinary tools', () => {
  test('a form is filled in and sent, with input that the page trusts', async () => {
    const { text } = await visit(`<title>Order</title>
      <form onsubmit="event.preventDefault(); tell({ trusted, ...Object.fromEntries(new FormData(this)) }); result.append('Thank you')">
        <label>Name <input name="name" oninput="trusted = event.isTrusted" onchange="tell({ committed: value })"></label>
        <label>Notes <textarea name="notes"></textarea></label>
        <label>Size <select name="size"><option>Small<option>Large</select></label>
        <label>Day <input name="day" type="date"></label>
        <label><input name="gift" type="checkbox"> Gift</label>
        <button>Send</button>
      </form><p id="result"></p>`);
    expect(text).toContain('button "Send"');
    for (const [label, value] of Object.entries({
      Name: 'Zoë 😀',
      Size: 'Large',
      Day: '2030-02-03',
      Gift: 'true',
    })) {
      expect(
        (await client.call('set_value', { app, locator: `getByLabel('${label}')`, value })).receipt,
      ).toMatchObject(applied);
      if (label === 'Name') await expect.poll(told).toEqual({ committed: value });
    }
    await client.ok('type_text', { app, locator: "getByLabel('Notes')", text: 'café au lait\n日本語' });
    await client.ok('select_text', { app, locator: "getByLabel('Notes')", text: 'lait' });
    await client.ok('type_text', { app, text: 'thé' });
    const sent = await client.call('click', { app, locator: button('Send') });
    expect(sent.receipt).toMatchObject(applied);
    expect(sent.text).toContain('Thank you');
    await expect.poll(told).toMatchObject({
      trusted: true,
      name: 'Zoë 😀',
      notes: 'café au thé\n日本語',
      size: 'Large',
      day: '2030-02-03',
      gift: 'on',
    });
  });

  test('a sentence reads as it is written, with its links', async () => {
    const { text } = await visit('<p>See <a href="/a">these</a> <a href="/b">terms</a>, and<br>agree.</p>');
    expect(text).toContain('"See these terms, and agree."');
  });

  test("copying and pasting in a page leaves the person's clipboard alone", async () => {
    await client.ok('clipboard', { action: 'write', text: 'theirs' });
    await visit(
      '<input aria-label="Box" value="mine" onpaste="tell({ pasted: event.clipboardData.getData(`text`) })">',
    );
    for (const key of ['ctrl+a', 'ctrl+c', 'ctrl+v'])
      await client.ok('press_key', { app, key, locator: "getByLabel('Box')" });
    await expect.poll(told).toEqual({ pasted: 'mine' });
    expect(await desktop.run('xclip', '-selection', 'clipboard', '-o')).toBe('theirs');
  });

  test('a rich text editor takes text at its selection', async () => {
    await visit(
      '<div contenteditable aria-label="Letter" oninput="tell({ html: innerHTML })"><p>Dear <b>Sam</b>,</p>\n<p>see you   soon</p></div>',
    );
    await client.ok('select_text', { app, locator: "getByLabel('Letter')", text: 'soon' });
    await client.ok('type_text', { app, text: 'later' });
    await expect.poll(() => site.told.html).toMatch(/<b>Sam<\/b>.*see you\s+later<\/p>/s);
  });

  test('a button far below is found with a query, scrolled to and pressed', async () => {
    const rows = Array.from(
      { length: 300 },
      (_, at) => `<tr><td>Customer ${at}.<td><button onclick="tell({ row: ${at} })">Edit</button>`,
    );
    const { text } = await visit(`<table>${rows.join('')}</table>`);
    expect(text).not.toContain('Customer 250.');
    const found = await client.ok('get_app_state', {
      app,
      query: 'Customer 250.',
      include_screenshot: false,
    });
    await client.ok('click', { app, element_index: /\[(\d+)\] button "Edit"/.exec(found.text)![1] });
    await expect.poll(told).toEqual({ row: 250 });
  });

  test("the pixel seen is the pixel clicked, inside another site's iframe too", async () => {
    const inner = site.serve(
      '<body style="margin: 0; height: 200px" onclick="tell({ at: [event.x, event.y] })">',
      'localhost',
    );
    await visit(
      `<iframe src="${inner}" style="position: absolute; left: 100px; top: 50px; border: 0"></iframe>`,
    );
    const { text, images } = await client.ok('get_app_state', { app });
    expect([text, images.length]).toEqual([expect.stringContaining('1280x768'), 1]);
    await client.ok('click', { app, x: 130, y: 90 });
    await expect.poll(told).toEqual({ at: [30, 40] });
  });

  test('keys, the wheel, hovering and dragging arrive', async () => {
    await visit(`<body style="height: 5000px" onkeydown="tell({ key: [event.ctrlKey, event.key] })" onscroll="tell({ scrolled: scrollY > 300 })">
      <div draggable="true" onmouseenter="tell({ hovered: true })" style="height: 100px">Card</div>
      <div ondragover="event.preventDefault()" ondrop="tell({ dropped: true })" style="height: 100px">Done</div>`);
    await client.ok('get_app_state', { app });
    await client.ok('hover', { app, locator: "getByText('Card')" });
    await client.ok('drag', { app, from_x: 50, from_y: 50, to_x: 50, to_y: 160 });
    await client.ok('press_key', { app, key: 'ctrl+shift+k' });
    await client.ok('scroll', { app, direction: 'down', pages: 0.7 });
    await expect.poll(told).toEqual({ hovered: true, dropped: true, key: [true, 'K'], scrolled: true });
  });

  test('a covered button and an index from an earlier page are refused', async () => {
    const html =
      '<button onclick="tell({ pressed: true })">Buy</button><div style="position: fixed; inset: 0" onclick="tell({ cover: true })"></div>';
    const element_index = /\[(\d+)\] button "Buy"/.exec((await visit(html)).text)![1];
    expect((await client.call('click', { app, element_index })).receipt).toMatchObject(
      refused('out_of_view'),
    );
    await browser('reload');
    expect((await client.call('click', { app, element_index })).receipt).toMatchObject(
      refused('stale_element'),
    );
    expect(site.told).toEqual({});
  });
});

describe('navigation and tabs', () => {
  test('a link, back and forward each answer with the page that they lead to', async () => {
    await visit(`<a href="${site.serve('<h1>Second</h1>')}">Onward</a>`);
    expect((await client.ok('click', { app, locator: "getByRole('link')" })).text).toContain(
      'heading "Second"',
    );
    expect((await browser('back')).text).toContain('link "Onward"');
    expect((await browser('forward')).text).toContain('heading "Second"');
    expect((await browser('forward')).receipt).toMatchObject(refused('unsupported'));
  });

  test('a page that cannot be loaded is an error that says why', async () => {
    const { isError, text, receipt } = await browser('navigate', {
      url: site.serve((response) => response.destroy()),
    });
    expect([isError, receipt.effect, text]).toEqual([
      true,
      'not-applied',
      expect.stringContaining('net::ERR_'),
    ]);
  });

  test('a server that does not answer holds up neither the call nor the next navigation', async () => {
    const { text } = await browser('navigate', { url: site.serve(() => {}), timeout_ms: 500 });
    expect(text).toContain('still loading');
    expect((await visit('<h1>Here</h1>')).text).toContain('heading "Here"');
  });

  test.each([
    'file:///etc/hostname',
    ' FILE:/etc/hostname',
    'view-source:file:///etc/hostname',
    'chrome://settings',
    'about:version',
    'javascript:1',
  ])('%j is refused', async (url) => {
    for (const action of ['navigate', 'new_tab', 'download', 'open']) {
      expect((await browser(action, { url })).receipt).toMatchObject(refused('access_denied'));
    }
  });

  test('tabs are windows: they open, are listed, take input in the background and close', async () => {
    await visit(
      `<title>First</title><a target="_blank" href="${site.serve('<title>Popup</title>')}">Pop</a>`,
    );
    const second = await browser('new_tab', {
      url: site.serve('<title>Second</title><button onclick="tell({ in: 2 })">Go</button>'),
    });
    expect((await client.call('get_app_state', { app })).receipt).toMatchObject(refused('ambiguous_target'));
    await client.ok('click', { app, window_id: second.receipt.window_id, locator: button('Go') });
    await expect.poll(told).toEqual({ in: 2 });
    expect((await browser('close_tab', { window_id: second.receipt.window_id })).receipt.outcome).toBe(
      'closed',
    );

    await client.ok('click', { app, locator: "getByRole('link')" });
    const tabs = async () => (await browser('tabs')).text;
    await expect
      .poll(tabs)
      .toMatch(/^browser window \d+ "First" "http.*\nbrowser window \d+ "Popup" "http[^\n]*$/);
    await browser('close_tab', { window_id: Number(/(\d+) "Popup"/.exec(await tabs())![1]) });
    expect(await tabs()).not.toContain('Popup');
  });

  test('a frozen tab is reported, delays no other, and can be closed', async () => {
    const frozen = await browser('new_tab', {
      url: site.serve('<button onclick="setTimeout(() => { for (;;); })">Hang</button>', 'localhost'),
    });
    const { window_id } = frozen.receipt;
    const other = Number(/window (\d+)/.exec((await browser('tabs')).text)![1]);
    await client.call('click', { app, window_id, locator: button('Hang') });
    expect((await client.call('get_app_state', { app, window_id })).receipt).toMatchObject(
      refused('app_not_responding'),
    );
    await client.ok('get_app_state', { app, window_id: other });
    expect((await browser('close_tab', { window_id })).receipt.outcome).toBe('closed');
  });
});

test('a frozen iframe of another site is left out, and the page around it is read', async () => {
  const inner = site.serve('<script>onmessage = () => { for (;;); }</script>', 'localhost');
  const url = site.serve(
    `<button onclick="frames[0].postMessage('', '*')">Hang</button><iframe src="${inner}"></iframe>`,
  );
  const { window_id } = (await browser('new_tab', { url })).receipt;
  await client.ok('click', { app, window_id, locator: button('Hang') });
  const { text } = await client.ok('get_app_state', { app, window_id, include_screenshot: false });
  expect(text).toMatch(/button "Hang"[^]*cut short/);
  await browser('close_tab', { window_id });
});

test('a stop ends a navigation that is waiting, and a browser that dies is forgotten', async () => {
  const other = await host.connect();
  const openOne = async () =>
    Number(/pid (\d+)/.exec((await other.ok('browser', { action: 'open' })).text)![1]);
  process.kill(await openOne(), 'SIGKILL');
  await expect
    .poll(async () => (await other.call('get_app_state', { app })).receipt.code)
    .toBe('app_not_found');
  await openOne();

  const waiting = other.call('browser', {
    action: 'navigate',
    url: site.serve(() => void (site.told.asked = true)),
  });
  await expect.poll(told).toEqual({ asked: true });
  await other.call('stop');
  expect((await waiting).receipt).toMatchObject({ outcome: 'unknown', code: 'stopped' });
  other.close();
});

describe('dialogs', () => {
  test('a confirm is shown as a dialog, blocks the page, and is answered with a click', async () => {
    await visit(`<button onclick="tell({ sure: confirm('Delete it?') })">Delete</button>`);
    const asked = await client.call('click', { app, locator: button('Delete') });
    expect(asked.receipt).toMatchObject(applied);
    expect(asked.text).toMatch(/\+ \[\d+\] dialog "Confirm"[^]*Delete it\?/);
    expect((await client.ok('get_app_state', { app })).text).toContain('button "Cancel"');
    expect((await browser('reload')).receipt.outcome).toBe('refused');
    await client.ok('click', { app, locator: button('Cancel') });
    await expect.poll(told).toEqual({ sure: false });
  });

  test('a double click whose first half opens a dialog is delivered, and leaves no button held', async () => {
    await visit(
      `<button onmousedown="alert('Hi')">Early</button><button onclick="tell({ late: true })">Late</button>`,
    );
    expect(
      (await client.call('click', { app, locator: button('Early'), click_count: 2 })).receipt,
    ).toMatchObject(applied);
    await client.ok('press_key', { app, key: 'Return' });
    await client.ok('click', { app, locator: button('Late') });
    await expect.poll(told).toEqual({ late: true });
  });

  test('a prompt that opens while the page loads takes an answer', async () => {
    expect((await visit("<script>tell({ name: prompt('Who?', 'nobody') })</script>")).text).toContain(
      'dialog "Prompt"',
    );
    expect((await browser('dialog', { accept: true, text: 'Ada' })).receipt).toMatchObject(applied);
    await expect.poll(told).toEqual({ name: 'Ada' });
    expect((await browser('dialog', { accept: true })).receipt).toMatchObject(refused('element_not_found'));
  });

  test('a page with unsaved changes is not closed unasked', async () => {
    const url = site.serve(
      '<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>',
    );
    const { window_id } = (await browser('new_tab', { url })).receipt;
    await client.ok('click', { app, window_id, locator: button('Edit') });
    expect((await browser('close_tab', { window_id })).receipt.effect).toBe('not-applied');
    await browser('dialog', { window_id, accept: true });
    await expect.poll(async () => (await browser('tabs')).text).not.toContain(url);
  });
});

describe('uploads and downloads', () => {
  const picker = `<input id="input" type="file" hidden onchange="files[0].text().then((text) => tell({ [files[0].name]: text }))">
    <button onclick="input.click()">Attach</button>`;

  test('a file from the folder is uploaded, and no other', async () => {
    await visit(picker);
    await client.ok('files', { action: 'put', name: 'note.txt', text: 'héllo' });
    expect(
      (await browser('upload', { locator: button('Attach'), files: ['/etc/hostname'] })).receipt.outcome,
    ).toBe('refused');
    expect(
      (await browser('upload', { locator: button('Attach'), files: ['note.txt'] })).receipt,
    ).toMatchObject(applied);
    await expect.poll(told).toEqual({ 'note.txt': 'héllo' });
  });

  test('a chooser that a click opens is shown as a dialog', async () => {
    await visit(picker);
    await client.ok('files', { action: 'put', name: 'other.txt', text: 'two' });
    expect((await client.ok('click', { app, locator: button('Attach') })).text).toContain(
      'dialog "Choose files"',
    );
    await browser('upload', { files: ['other.txt'] });
    await expect.poll(told).toEqual({ 'other.txt': 'two' });
  });

  test('downloads land in the folder under safe names, and replace nothing', async () => {
    const url = site.serve((response) =>
      response.setHeader('content-disposition', 'attachment; filename="report.csv"').end('a,b'),
    );
    await visit(`<a href="${url}">Export</a>`);
    const byClick = await browser('download', { locator: "getByRole('link')" });
    expect([byClick.receipt.effect, byClick.text]).toEqual([
      'applied',
      expect.stringContaining('"report.csv" (3 bytes)'),
    ]);
    expect((await browser('download', { url })).text).toContain('"report (2).csv"');
    const folder = await filesFolder(client);
    for (const name of ['report.csv', 'report (2).csv'])
      expect(readFileSync(join(folder, name), 'utf8')).toBe('a,b');
    expect(await browser('download', { timeout_ms: 100 })).toMatchObject({
      isError: true,
      text: 'No download has begun.',
    });
  });
});

describe('evaluate', () => {
  const evaluate = (expression: string, more = {}) => browser('evaluate', { expression, ...more });

  test('gives JSON, awaits, and reports what the script threw or changed', async () => {
    await visit('<script>const total = 42</script>');
    expect((await evaluate('({ total })')).text).toContain('result {"total":42}');
    expect((await evaluate('async () => document.body.append("Added")')).text).toMatch(
      /result undefined\n\+ .*Added/,
    );
    expect(await evaluate('missing()')).toMatchObject({
      isError: true,
      text: expect.stringContaining('missing is not defined'),
    });
  });

  test('a script that never ends is stopped, and the page lives on', async () => {
    expect((await evaluate('for (;;);', { timeout_ms: 300 })).isError).toBe(true);
    expect((await evaluate('1 + 1')).text).toContain('result 2');
  });

  test('is refused while a password is filled in, in an iframe too', async () => {
    const field = '<label>Password <input type="password"></label>';
    for (const html of [field, `<iframe src="${site.serve(field)}"></iframe>`]) {
      await visit(html);
      expect((await evaluate('1')).isError).toBe(false);
      await client.ok('set_value', { app, locator: "getByLabel('Password')", value: 'hunter2' });
      expect((await evaluate('tell({ ran: true })')).receipt).toMatchObject(refused('access_denied'));
      const seen = [await client.ok('get_app_state', { app }), await client.call('read_text', { app })];
      expect(seen.map(({ text }) => text).join()).not.toContain('hunter2');
    }
    expect(site.told).toEqual({});
    expect(readFileSync(host.paths.log, 'utf8')).not.toContain('hunter2');
  });
});
