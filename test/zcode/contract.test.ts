import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { useDesktop } from '../support/desktop.ts';
import { startHost, useHost } from '../support/host.ts';
import { decode } from '../support/pictures.ts';
import { launchProbe, type Probe } from '../support/probe.ts';
import { connectAgent, elementIn, type Agent } from './agent.ts';

const desktop = useDesktop();
const host = useHost(() => desktop.env);
let agent: Agent;
let probe: Probe;

beforeAll(async () => void (probe = await launchProbe(desktop, 'GTK 3')));
beforeEach(async () => {
  agent = await connectAgent(host);
  await desktop.cover();
  await probe.forget();
});

const click = 'target* modifiers strategy return_state app_ref';
/** The published contract. A star marks a required parameter. */
const contract = {
  list_apps: '',
  open_application: 'app activate new_instance',
  list_windows: 'app_ref*',
  get_app_state: 'app_ref* detail include_screenshot',
  screenshot: '',
  zoom: 'frame_id region target',
  list_displays: '',
  switch_display: 'index*',
  cursor_position: '',
  left_click: click,
  double_click: click,
  triple_click: click,
  right_click: click,
  middle_click: click,
  scroll: 'target* scroll_direction* scroll_amount* strategy return_state app_ref',
  left_click_drag: 'from_target* to* modifiers return_state app_ref',
  mouse_move: 'coordinate* return_state app_ref',
  left_mouse_down: 'target* return_state app_ref',
  left_mouse_up: 'return_state',
  type: 'text* target strategy return_state app_ref',
  set_value: 'target* value* strategy return_state',
  select_text: 'target* text_range return_state',
  key: 'text* repeat strategy return_state app_ref',
  hold_key: 'text* duration* strategy return_state app_ref',
  perform_action: 'target* action* return_state',
  request_access: 'capabilities',
  stop_computer_control: 'reason',
  wait: 'duration*',
  read_clipboard: '',
  write_clipboard: 'text*',
};
const stillAnswering = ['request_access', 'stop_computer_control'];

test('the socket lists the 30 tools with their parameters, each of them typed', async () => {
  const { tools } = await agent.client.sdk.listTools();
  const listed = tools.map(({ name, inputSchema: { properties = {}, required = [] } }) => {
    for (const schema of Object.values<any>(properties))
      for (const choice of schema.anyOf ?? [schema]) expect(choice, name).toHaveProperty('type');
    return [
      name,
      Object.keys(properties)
        .map((key) => (required.includes(key) ? `${key}*` : key))
        .join(' '),
    ];
  });
  expect(listed).toEqual(Object.entries(contract));
});

test('a note is opened, rewritten and saved with these tools alone', async () => {
  const note = join(desktop.home, 'note.txt');
  writeFileSync(note, 'Dear Sam');
  const opened = await agent.act('open_application', {
    app: { name: 'mousepad', url: pathToFileURL(note).href },
  });
  expect(opened).toMatchObject({ active: false, pid: (await desktop.waitForWindow('note.txt')).pid });
  const editor = elementIn(await agent.read(opened), { editable: true });
  const { state } = await agent.act('select_text', {
    target: editor,
    text_range: [5, 3],
    return_state: 'full',
  });
  const target = elementIn(state, { value: 'Dear Sam' });
  await agent.act('type', { target, text: 'Zoë,\nsee you', strategy: 'event' });
  await agent.act('key', { app_ref: { pid: opened.pid }, text: 'ctrl+s' });
  await expect.poll(() => readFileSync(note, 'utf8')).toBe('Dear Zoë,\nsee you');
  await desktop.expectUndisturbed({ focusReturned: true });
});

describe('apps and windows', () => {
  test('are listed as the window manager has them', async () => {
    const { apps } = await agent.ok('list_apps');
    const row = apps.find(({ pid }: any) => pid === probe.pid);
    expect(row).toMatchObject({ active: false });
    const { x, y, width, height } = await desktop.frame(probe);
    expect((await agent.ok('list_windows', { app_ref: row })).windows).toMatchObject([
      { window_id: probe.id, title: probe.title, bounds: [x, y, width, height], main: true },
    ]);
  });

  test('a running app is found without being started, and activate is a risk path', async () => {
    const app = { pid: probe.pid };
    expect(await agent.ok('open_application', { app })).toMatchObject({
      ...app,
      window: { window_id: probe.id },
      action_receipt: { dispatch_status: 'not_sent' },
    });
    expect(await agent.refusal('open_application', { app, activate: true })).toMatch(/^risk_path_off/);
    await desktop.expectUndisturbed();

    const permissive = await agentOn({ OPEN_ZCODE_CUA_ALLOW_GLOBAL_POINTER: '1' });
    expect(await permissive.act('open_application', { app, activate: true })).toMatchObject({ active: true });
    expect((await desktop.witness()).active).toBe(probe.id);
  });

  test('objects may arrive as JSON text, and nonsense is refused with a receipt', async () => {
    const state = await agent.ok('get_app_state', {
      app_ref: JSON.stringify({ pid: probe.pid, name: null }),
    });
    await agent.act('left_click', {
      target: JSON.stringify(elementIn(state, { name: 'Press', pressable: true })),
    });
    await expect.poll(probe.events).toEqual(['press']);
    for (const target of ['{', { type: 'element' }, { type: 'coordinate', x: -1, y: 0 }, undefined])
      expect(await agent.refusal('left_click', { target })).toMatch(/^invalid_arguments .*target/);
    expect((await agent.call('get_app_state', { app_ref: {} })).json.message).toContain('needs a pid');
    await desktop.expectUndisturbed();
  });
});

test('a state too large for a result is cut to whole elements, and says so', async () => {
  const buttons =
    '<button aria-label="A small button" style="width:9px;height:9px;padding:0"></button>'.repeat(900);
  const page = await desktop.launchChromium(`<title>Crowded</title>${buttons}`);
  onTestFinished(() => page.quit());
  await expect.poll(() => agent.read(page)).toMatchObject({ truncated: true });
  const { text, json } = await agent.call('get_app_state', { app_ref: { pid: page.pid }, detail: 'full' });
  expect(text.length).toBeLessThanOrEqual(40_000);
  expect(json.elements.at(-1)).toMatchObject({
    name: 'A small button',
    actions: expect.arrayContaining(['press']),
  });
});

describe('images', () => {
  test('a screenshot shows the selected display, and its image_ref describes it', async () => {
    const [width, height] = (await desktop.run('xdotool', 'getdisplaygeometry')).split(' ').map(Number);
    expect((await agent.ok('list_displays')).displays).toMatchObject([
      { index: 1, bounds: [0, 0, width, height] },
    ]);
    for (const index of [0, 2])
      expect((await agent.call('switch_display', { index })).json.code).toBe('invalid_arguments');
    await agent.ok('switch_display', { index: 1 });
    expect(await agent.ok('cursor_position')).toMatchObject({
      ...(await desktop.witness()).pointer,
      cursor_display: 1,
    });

    const { raw, json, images } = await agent.call('screenshot');
    const image = await decode(images[0]!);
    const sha256 = createHash('sha256').update(images[0]!).digest('hex');
    expect(raw.content[0].type).toBe('image');
    expect(json.image_ref).toMatchObject({
      width: image.width,
      height: image.height,
      sha256: `sha256:${sha256}`,
    });
    expect(raw._meta['open.zcode.cua/frame-integrity-v1']).toMatchObject({
      frame_id: json.image_ref.frame_id,
      sha256,
    });
    expect(image.at(100, 300)).toBe(0x3465a4);
  });

  test('zoom crops the frame as it was, and its pixels can be clicked', async () => {
    const whole = await agent.call('get_app_state', {
      app_ref: { pid: probe.pid },
      include_screenshot: true,
    });
    const other = await connectAgent(host);
    await other.act('type', { target: await other.element(probe, { editable: true }), text: 'MMMMMMMM' });
    const zoomed = await agent.call('zoom', { region: [10, 10, 110, 80] });
    const [source, crop] = [await decode(whole.images[0]!), await decode(zoomed.images[0]!)];
    const pixels = (at: typeof crop.at, offset: number) =>
      Array.from({ length: 7_000 }, (_, count) =>
        at(offset + (count % 100), offset + Math.floor(count / 100)),
      );
    expect([crop.width, crop.height]).toEqual([100, 70]);
    expect(pixels(crop.at, 0)).toEqual(pixels(source.at, 10));

    await agent.ok('zoom', { frame_id: whole.json.image_ref.frame_id, region: [100, 200, 200, 300] });
    await agent.act('left_click', { target: { type: 'coordinate', x: 5, y: 5 } });
    await expect.poll(probe.events).toEqual(['click']);
    await desktop.expectUndisturbed();
  });

  test('zoom shows an element alone, and refuses a region that is none', async () => {
    const target = await agent.element(probe, { name: 'Press' });
    expect((await agent.ok('zoom', { target, region: null })).image_ref).toMatchObject({
      width: 200,
      height: 50,
    });
    for (const args of [{}, { region: [50, 50, 20, 20] }, { target, region: [0, 0, 9, 9] }])
      expect((await agent.call('zoom', args)).json.code).toBe('invalid_arguments');
  });
});

test('the clipboard passes text both ways', async () => {
  await agent.act('write_clipboard', { text: 'from the agent ✓' });
  expect(await desktop.run('xclip', '-o', '-selection', 'clipboard')).toBe('from the agent ✓');
  const copier = spawn('xclip', ['-quiet', '-selection', 'clipboard'], { env: desktop.env });
  onTestFinished(() => void copier.kill());
  copier.stdin.end('from "the person"');
  await expect
    .poll(() => agent.ok('read_clipboard'))
    .toEqual({ text: 'from "the person"', truncated: false });
  await desktop.expectUndisturbed();
});

async function agentOn(variables: object) {
  const own = await startHost({ ...desktop.env, ...variables });
  onTestFinished(() => own.close());
  return connectAgent(own);
}

describe('the guards', () => {
  test('stop_computer_control ends a wait and latches that connection alone', async () => {
    expect(await agent.ok('wait', { duration: -1 })).toEqual({ waited_seconds: 0 });
    expect(await agent.ok('request_access', { capabilities: null })).toMatchObject({ ready: true });
    const waiting = agent.call('wait', { duration: 30 });
    await agent.ok('stop_computer_control', { reason: 'done' });
    expect((await waiting).json.code).toBe('computer_control_stopped');
    for (const tool of Object.keys(contract).filter((name) => !stillAnswering.includes(name)))
      expect((await agent.call(tool)).json.code, tool).toBe('computer_control_stopped');
    expect(await agent.ok('request_access')).toMatchObject({ ready: false, stopped: true });
    await (await connectAgent(host)).read(probe);
  });

  test.each([
    { 'com.zcode/request-context': { runtime_scope: 'subagent' } },
    { 'com.zcode/request-context.runtime_scope': 'subagent' },
  ])('a subagent is refused every tool: %j', async (meta) => {
    for (const tool of Object.keys(contract))
      expect((await agent.call(tool, {}, { meta })).json.code, tool).toBe(
        'SUBAGENT_COMPUTER_USE_UNAVAILABLE',
      );
  });

  const aboutProbe = (): [string, object][] => [
    ...['list_windows', 'get_app_state'].map((tool): [string, object] => [
      tool,
      { app_ref: { pid: probe.pid } },
    ]),
    ['key', { app_ref: { pid: probe.pid }, text: 'ctrl+k' }],
    ['open_application', { app: { pid: probe.pid } }],
    ['read_clipboard', {}],
    ['write_clipboard', { text: 'x' }],
  ];

  test('under "ask" with nobody to ask, apps and the clipboard are refused and displays are masked', async () => {
    const asking = await agentOn({ OFFHAND_APP_ACCESS: 'ask' });
    for (const [tool, args] of aboutProbe())
      expect((await asking.call(tool, args)).json.code, tool).toBe('access_denied');
    const { images } = await asking.call('screenshot');
    expect((await decode(images[0]!)).find(0x3465a4)).toBeUndefined();
    expect(await probe.events()).toEqual([]);
  });

  test('under "opened", only what the connection started exists', async () => {
    const limited = await agentOn({ OFFHAND_APP_ACCESS: 'opened' });
    const displays = ['screenshot', 'list_displays', 'cursor_position'].map((tool): [string, object] => [
      tool,
      {},
    ]);
    for (const [tool, args] of [...aboutProbe(), ...displays])
      expect((await limited.call(tool, args)).json.code, tool).toBe('access_denied');
    const calculator = await limited.act('open_application', { app: { name: 'galculator' } });
    expect((await limited.ok('list_apps')).apps).toMatchObject([{ pid: calculator.pid }]);
    await limited.element(calculator, { name: '7' });
    await desktop.expectUndisturbed({ focusReturned: true });
  });
});
