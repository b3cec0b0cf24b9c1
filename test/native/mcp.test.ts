import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { loadImage } from '@napi-rs/canvas';
import { expect, onTestFinished } from 'vitest';
import { startBridge } from '../../main/bridge.ts';
import { readResult } from '../support/host.ts';
import { AXFailure, axError } from './mac/accessibility.ts';
import type { Window } from './mac/app.ts';
import { rect } from './mac/element.ts';
import { openBrowser, openForm, pageList } from './mac/form.ts';
import { program, standInTest as test, startMac } from './mac/session.ts';

/** The whole path of a Mac: the SDK's client, the native launcher, the bridge, the driver and the helper. */
async function connect(settings = {}) {
  const { mac, desktop } = await startMac();
  const env = {
    OFFHAND_HOME: join(mac.folder, 'home'),
    OFFHAND_APP_ACCESS: 'all',
    OFFHAND_TOOLS: 'all',
    ...settings,
  };
  const bridge = await startBridge({ env, desktop });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: program('offhand'), args: ['mcp'], env }));
  onTestFinished(() => client.close().finally(() => bridge.close()));

  const call = async (name: string, args: object) =>
    readResult(await client.callTool({ name, arguments: { ...args } }));
  const inForm = (name: string, args: object = {}) => call(name, { app: 'Forms', ...args });
  return { mac, call, inForm };
}

const indexOf = (text: string, row: string) => Number(new RegExp(`\\[(\\d+)\\] ${row}`).exec(text)![1]);
const role = (name: string, label: string) => `getByRole('${name}', { name: '${label}' })`;
const applied = { outcome: 'delivered', effect: 'applied' };

test("a client reads, fills in and saves a form behind the person's window", async () => {
  const { mac, call, inForm } = await connect();
  const form = openForm(mac);
  expect((await call('list_apps', {})).text).toContain('Order form');
  const { text, images } = await inForm('get_app_state');
  expect(text).toContain('rows 1-10 of 50');
  expect(text).not.toContain('hunter2');
  expect(images).toHaveLength(1);

  const steps = [
    ['click', { element_index: indexOf(text, 'checkbox "Subscribe"') }],
    ['type_text', { locator: role('textbox', 'Name'), text: 'Zoë 日本' }],
    ['set_value', { locator: role('slider', 'Volume'), value: '65' }],
    ['scroll', { direction: 'down', pages: 2 }],
    ['scroll', { direction: 'down', pages: 0.5 }],
  ] as const;
  for (const [tool, args] of steps) {
    expect((await inForm(tool, args)).receipt, tool).toMatchObject({ ...applied, route: 'accessibility' });
  }
  expect([form.subscribe, form.name, form.volume].map(({ attributes }) => attributes.AXValue)).toEqual([
    1,
    'Zoë 日本',
    65,
  ]);
  expect((await inForm('get_app_state')).text).toContain('rows 26-35 of 50');

  await inForm('select_menu', { path: ['File', 'Export', 'PDF'] });
  await inForm('press_key', { key: 'cmd+shift+s' });
  expect(form.state.chosen).toEqual(['PDF', 'Save As…']);
  await expect.poll(() => form.app.believesActive).toBe(false);
  expect(mac.posted.filter(({ channel }) => channel !== 'record')).toEqual([]);
  expect(mac.disturbances).toEqual([]);
});

test.for([
  ['Retina', { x: 100, y: 80 }],
  ['negative-origin', { x: -900, y: -50 }],
] as const)('on a %s display, the pixel seen is the pixel clicked', async ([, origin]) => {
  const { mac, inForm } = await connect();
  const form = openForm(mac, origin);
  const [image] = (await inForm('get_app_state')).images;
  const scale = (await loadImage(image!)).width / 400;
  const { receipt } = await inForm('click', { x: Math.round(140 * scale), y: Math.round(52 * scale) });
  expect(receipt).toMatchObject({ outcome: 'delivered', route: 'app_post' });
  const { windowLocation } = mac.posted.find(({ type }) => type === 'leftDown')!;
  expect(Math.hypot(windowLocation!.x - 140, windowLocation!.y - 52)).toBeLessThan(1);
  expect([form.state.presses, mac.disturbances]).toEqual([1, []]);
});

test('Chrome is typed into by keys, and clicked by sky_click when asked', async () => {
  const { mac, call } = await connect();
  const { search, state } = openBrowser(mac, 'Chrome');
  for (const value of ['tea', 'café ☕']) {
    const { receipt } = await call('set_value', { app: 'Chrome', locator: role('textbox', 'Search'), value });
    expect(receipt).toMatchObject({ ...applied, route: 'app_post' });
    expect(search.attributes.AXValue).toBe(value);
  }
  const { receipt } = await call('click', {
    app: 'Chrome',
    locator: role('button', 'Buy'),
    click_method: 'sky_click',
  });
  expect([receipt.route, state.presses, mac.disturbances]).toEqual(['sky_click', 1, []]);
});

test('a list in an Electron page scrolls without the wheel, and skips nothing', async () => {
  const { mac, call } = await connect();
  const { page } = openBrowser(mac, 'Electron');
  const channels = pageList('Channel', 60, rect(-1200, 200, 200, 380));
  const messages = pageList('Message', 100, rect(-1000, 100, 600, 480));
  page.children.length = 0;
  page.add(channels, messages);
  const inApp = (name: string, args: object) => call(name, { app: 'Electron', ...args });
  const shown = async () => (await inApp('get_app_state', { include_screenshot: false })).text;
  expect(await shown()).toContain('Message 24');
  expect(await shown()).not.toContain('Message 25');

  const { receipt } = await inApp('scroll', { direction: 'down' });
  expect(receipt).toMatchObject({ ...applied, route: 'accessibility' });
  expect([channels.offset, messages.offset]).toEqual([0, 250]);
  await inApp('scroll', { direction: 'down', pages: 2 });
  expect(messages.offset).toBe(1_030);
  await inApp('scroll', { direction: 'down', locator: "getByText('Channel 3', { exact: true })" });
  expect([channels.offset > 0, messages.offset]).toEqual([true, 1_030]);

  await inApp('scroll', { direction: 'up', pages: 100 });
  expect(messages.offset).toBe(0);
  expect((await inApp('scroll', { direction: 'up' })).text).toMatch(/^refused.*probably at its end/);
  expect([mac.posted, mac.disturbances]).toEqual([[], []]);
});

test('a page action that AppKit carries out and then calls an error counts by its effect', async () => {
  const { mac, inForm } = await connect();
  const { list } = openForm(mac);
  const page = list.actions.AXScrollDownByPage!;
  list.on('AXScrollDownByPage', () => {
    page();
    throw new AXFailure(axError.attributeUnsupported);
  });
  expect((await inForm('scroll', { direction: 'down', pages: 2 })).receipt).toMatchObject(applied);
  expect((await inForm('get_app_state')).text).toContain('rows 21-30 of 50');
});

test("a menu command for a window behind the person's, in the same app, never reaches theirs", async () => {
  const { mac, inForm } = await connect();
  const form = openForm(mac);
  mac.front = form.app;
  const theirs = form.app.open('Their letter', rect(600, 80, 400, 500));
  const commands = [
    ['select_menu', { path: ['File', 'Delete'] }],
    ['press_key', { key: 'cmd+shift+s' }],
  ] as const;
  for (const [tool, args] of commands) {
    const { receipt } = await inForm(tool, { ...args, window_id: form.window.id });
    expect(receipt).toMatchObject({ outcome: 'refused', code: 'background_unavailable' });
  }
  expect(form.state.chosen).toEqual([]);
  await inForm('select_menu', { path: ['File', 'Delete'], window_id: theirs.id });
  expect(form.state.chosen).toEqual(['Delete']);
});

test.for([
  ['another Space', 'window_unavailable', (window: Window) => (window.spaces = [2])],
  ['Stage Manager', 'window_unavailable', (window: Window) => (window.serverFrame = rect(10, 300, 100, 125))],
  ['minimized', 'window_unavailable', (window: Window) => (window.element.attributes.AXMinimized = true)],
  ['locked', 'screen_locked', (window: Window) => (window.app.mac.locked = true)],
  [
    'Privacy & Security > Accessibility',
    'permission_missing',
    (window: Window) => (window.app.mac.grants.accessibility = false),
  ],
] as const)('a refusal says "%s", and nothing is touched', async ([cause, code, change]) => {
  const { mac, inForm } = await connect();
  const form = openForm(mac);
  change(form.window);
  await expect
    .poll(() => inForm('get_app_state', { include_screenshot: false }))
    .toMatchObject({ text: expect.stringContaining(cause) });
  const { receipt, text } = await inForm('click', { locator: role('button', 'Save') });
  expect([receipt.outcome, receipt.code, text]).toEqual(['refused', code, expect.stringContaining(cause)]);
  expect([form.state.presses, mac.posted, mac.disturbances]).toEqual([0, [], []]);
});

test('without Screen Recording a client still gets the tree, and hears why there is no image', async () => {
  const { mac, inForm } = await connect();
  mac.grants.screenRecording = false;
  const form = openForm(mac);
  const { text, images, isError } = await inForm('get_app_state');
  expect([isError, images]).toEqual([false, []]);
  expect(text).toContain('Screen & System Audio Recording');
  await inForm('click', { element_index: indexOf(text, 'button "Save"') });
  expect(form.state.presses).toBe(1);
});

test('a helper killed in mid-click leaves the click unknown, and the next call works', async () => {
  const { mac, inForm } = await connect();
  const form = openForm(mac);
  form.save.on(
    'AXPress',
    () => form.state.presses++ === 0 && process.kill(mac.helpers[0]!, 'SIGKILL') && new Promise(() => {}),
  );
  const click = async () => (await inForm('click', { locator: role('button', 'Save') })).receipt.outcome;
  expect([await click(), form.state.presses]).toEqual(['unknown', 1]);
  expect([await click(), form.state.presses]).toEqual(['delivered', 2]);
});

test('an app that activates itself on opening has the focus taken back', async () => {
  const { mac, call } = await connect();
  mac.install('Forms', 'com.example.forms');
  mac.onOpen = () => ({ pid: openForm(mac, undefined, (mac.front = mac.addApp('Forms'))).app.pid });
  expect((await call('open_app', { app: 'Forms' })).receipt).toMatchObject(applied);
  await expect.poll(() => [mac.front, mac.windows[0]]).toEqual([mac.person.app, mac.person]);
});

test("the person's three Escapes stop the client", async () => {
  const { mac, inForm } = await connect();
  openForm(mac);
  await inForm('get_app_state');
  await expect.poll(() => mac.isTapOn).toBe(true);
  for (const _ of [1, 2, 3]) mac.tap({ type: 10, fields: { 9: 53 } });
  await expect.poll(async () => (await inForm('get_app_state')).receipt.code).toBe('human_stop');
});
