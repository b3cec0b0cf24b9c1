import { describe, expect } from 'vitest';
import type { InputEvent, Modifier, MouseButton } from '../../main/desktop/input.ts';
import { rect } from './mac/element.ts';
import { layouts, type Posted } from './mac/events.ts';
import { openBrowser, openForm } from './mac/form.ts';
import { standInTest as test, startMac } from './mac/session.ts';

const flags = { shift: 0x20000, control: 0x40000, command: 0x100000, keypad: 0x200000, fn: 0x800000 };
const signature = { 42: 0x6f666668 };
const focused = (...events: InputEvent[]): InputEvent[] => [
  { type: 'focus', on: true },
  ...events,
  { type: 'focus', on: false },
];
const move = (x: number, y: number, buttons: MouseButton[] = []): InputEvent => ({
  type: 'move',
  point: { x, y },
  modifiers: [],
  buttons,
});
const mouse = (x: number, y: number, down: boolean, more = {}): InputEvent => ({
  type: 'button',
  button: 'left',
  down,
  count: 1,
  point: { x, y },
  modifiers: [],
  buttons: [],
  ...more,
});
const click = (x: number, y: number, more = {}) => [mouse(x, y, true, more), mouse(x, y, false, more)];
const key = (name: string, down: boolean, modifiers: Modifier[] = []): InputEvent => ({
  type: 'key',
  key: name,
  down,
  modifiers,
  buttons: [],
});
const types = (posted: Posted[]) => posted.map(({ type }) => type);

/** On the display left of the primary one, and above its top. */
async function startForm() {
  const session = await startMac();
  const form = openForm(session.mac, { x: -900, y: -50 });
  const window = await session.listed(form.window);
  const aim = {
    40: window.pid,
    51: window.id,
    91: window.id,
    92: window.id,
    58: expect.any(Number),
    ...signature,
  };
  return { ...session, form, window, aim };
}

describe('posted to a window', () => {
  test('a click is focus records to the target alone, then each event once with every field', async () => {
    const { mac, desktop, form, window, aim } = await startForm();
    await desktop.sendInput(window, 'app_post', focused(move(-790, 0), ...click(-790, 0)));

    const record = (type: string) => expect.objectContaining({ type, pid: window.pid, window: window.id });
    const event = (type: string, clicks: number) => ({
      type,
      channel: 'SkyLight',
      pid: window.pid,
      button: 0,
      flags: 0,
      stamped: true,
      location: { x: -790, y: 0 },
      windowLocation: { x: 110, y: 50 },
      fields: { ...aim, 1: clicks, 3: 0, 7: 3 },
    });
    expect(mac.posted).toEqual([
      ...['activate', 'makeKey1', 'makeKey2'].map(record),
      event('moved', 0),
      event('leftDown', 1),
      event('leftUp', 1),
      record('deactivate'),
    ]);
    expect(new Set(mac.posted.flatMap(({ fields }) => fields?.[58] ?? [])).size).toBe(1);
    expect(form.state.presses).toBe(1);
    expect(mac.disturbances).toEqual([]);
  });

  test('the focus records have the bytes that the window server expects', async () => {
    const { mac, desktop, window } = await startForm();
    await desktop.sendInput(window, 'app_post', focused());
    const set = ({ bytes }: Posted) => Object.fromEntries([...bytes!.entries()].filter(([, byte]) => byte));
    const common = { 0x04: 0xf8, 0x3c: window.id };
    // The point 300,000 by 300,000, as two doubles.
    const far = {
      0x24: 0x80,
      0x25: 0x4f,
      0x26: 0x12,
      0x27: 0x41,
      0x2c: 0x80,
      0x2d: 0x4f,
      0x2e: 0x12,
      0x2f: 0x41,
    };
    expect(mac.posted.map(set)).toEqual([
      { ...common, 0x08: 0x0d, 0x8a: 1 },
      { ...common, ...far, 0x08: 1, 0x3a: 0x10 },
      { ...common, ...far, 0x08: 2, 0x3a: 0x10 },
      { ...common, 0x08: 0x0d, 0x8a: 2 },
    ]);
  });

  test('a window is told of the focus once, and not of its loss if the person has gone there', async () => {
    const { mac, desktop, form, window } = await startForm();
    for (const _ of [1, 2]) await desktop.sendInput(window, 'app_post', [{ type: 'focus', on: true }]);
    mac.front = form.app;
    await desktop.sendInput(window, 'app_post', [{ type: 'focus', on: false }]);
    await desktop.sendInput(window, 'app_post', focused());
    expect(types(mac.posted)).toEqual(['activate', 'makeKey1', 'makeKey2']);
  });

  test('batches that nobody waits for keep their order', async () => {
    const { mac, desktop, window } = await startForm();
    await Promise.all(
      focused(key('tab', true), key('tab', false)).map((event) =>
        desktop.sendInput(window, 'app_post', [event]),
      ),
    );
    expect(types(mac.posted)).toEqual(['activate', 'makeKey1', 'makeKey2', 'keyDown', 'keyUp', 'deactivate']);
  });

  test('a batch that is stopped while it waits its turn is never sent', async () => {
    const { mac, desktop, window } = await startForm();
    const stop = new AbortController();
    const first = desktop.sendInput(window, 'app_post', [key('tab', true), key('tab', false)]);
    const second = desktop.sendInput(window, 'app_post', click(-790, 0), stop.signal);
    stop.abort(new Error('Stopped'));
    await Promise.all([first, expect(second).rejects.toThrow('Stopped')]);
    expect(types(mac.posted)).toEqual(['keyDown', 'keyUp']);
  });

  test('right and middle clicks carry their button and modifiers', async () => {
    const { mac, desktop, window } = await startForm();
    const events = [
      ...click(-790, 0, { button: 'right' }),
      ...click(-790, 0, { button: 'middle', modifiers: ['meta'] }),
    ];
    await desktop.sendInput(window, 'app_post', events);
    expect(mac.posted.map((event) => [event.type, event.fields![3], event.flags])).toEqual([
      ['rightDown', 1, 0],
      ['rightUp', 1, 0],
      ['otherDown', 2, flags.command],
      ['otherUp', 2, flags.command],
    ]);
  });

  test('a drag goes by the public route, with no click subtype', async () => {
    const { mac, desktop, window } = await startForm();
    await desktop.sendInput(window, 'app_post', [mouse(-800, 300, true), move(-750, 320, ['left'])]);
    await desktop.sendInput(window, 'app_post', [mouse(-750, 320, false)]);
    expect(
      mac.posted.map((event) => [event.type, event.channel, event.fields![7], event.windowLocation]),
    ).toEqual([
      ['leftDown', 'postToPid', 0, { x: 100, y: 350 }],
      ['leftDragged', 'postToPid', 0, { x: 150, y: 370 }],
      ['leftUp', 'postToPid', 0, { x: 150, y: 370 }],
    ]);
  });

  test('each notch of the wheel is an event in lines, counted the way that Quartz does', async () => {
    const { mac, desktop, window, aim } = await startForm();
    const point = { x: -700, y: 250 };
    await desktop.sendInput(window, 'app_post', [
      { type: 'wheel', point, dx: -1, dy: 2, modifiers: [], buttons: [] },
    ]);
    const common = {
      type: 'wheel',
      channel: 'postToPid',
      location: point,
      windowLocation: { x: 200, y: 300 },
      fields: aim,
    };
    expect(mac.posted).toMatchObject([
      { ...common, wheel: { units: 'line', vertical: -3, horizontal: 3 } },
      { ...common, wheel: { units: 'line', vertical: -3, horizontal: 0 } },
    ]);
  });

  test('any Unicode arrives whole in the named window, though its app has another', async () => {
    const { mac, desktop, form, window } = await startForm();
    const sibling = openForm(mac, { x: -400, y: 0 }, form.app);
    for (const one of [form, sibling]) one.window.firstResponder = one.name;
    const text = 'Grüße, мир, 日本語 👩‍👩‍👧‍👦 e\u0301 '.repeat(4);
    await desktop.sendInput(window, 'app_post', focused({ type: 'text', text }));

    expect([form.name.attributes.AXValue, sibling.name.attributes.AXValue]).toEqual([text, '']);
    const keys = mac.posted.filter(({ channel }) => channel === 'postToPid');
    expect(
      keys
        .filter(({ type }) => type === 'keyUp')
        .map((event) => event.text)
        .join(''),
    ).toBe(text);
    expect(new Set(keys.map((event) => `${event.key} ${event.flags}`))).toEqual(new Set(['0 0']));
    expect(mac.disturbances).toEqual([]);
  });

  test('a chord is its modifiers as keys, with flags that add up', async () => {
    const { mac, desktop, window } = await startForm();
    await desktop.sendInput(window, 'app_post', [
      key('control', true, ['control']),
      key('left', true, ['control']),
      key('left', false, ['control']),
      key('control', false),
    ]);
    const arrow = flags.control | flags.keypad | flags.fn;
    expect(mac.posted.map((event) => [event.type, event.key, event.flags])).toEqual([
      ['keyDown', 59, flags.control],
      ['keyDown', 123, arrow],
      ['keyUp', 123, arrow],
      ['keyUp', 59, 0],
    ]);
  });

  test.for([
    ['us', '*', [], { key: 28, flags: flags.shift }],
    ['french', 'a', ['meta'], { key: 12, flags: flags.command }],
    ['french', '1', [], { key: 18, flags: flags.shift }],
    ['russian', 'c', ['meta'], { key: 8, flags: flags.command }],
    ['russian', 'c', ['control'], { key: 8, flags: flags.control }],
    ['russian', 'c', [], { key: 0, flags: 0, text: 'c' }],
  ] as const)(
    'on the %s layout, %s with %j is the key that types it',
    async ([layout, name, held, expected]) => {
      const { mac, desktop, window } = await startForm();
      mac.layouts[0] = layouts[layout];
      await desktop.sendInput(window, 'app_post', [key(name, true, [...held])]);
      expect(mac.posted).toMatchObject([expected]);
    },
  );

  test('nothing is sent when a shortcut has no key, or the window has gone', async () => {
    const { mac, desktop, form, window } = await startForm();
    const send = (event: InputEvent) => desktop.sendInput(window, 'app_post', focused(event));
    await expect(send(key('ж', true, ['meta']))).rejects.toMatchObject({
      code: 'invalid_arguments',
      maybeSent: false,
    });
    form.window.close();
    await expect(send(key('a', true))).rejects.toMatchObject({
      code: 'window_unavailable',
      maybeSent: false,
    });
    expect(mac.posted).toEqual([]);
  });

  test("keys for another window of the person's app are refused, since they would land in theirs", async () => {
    const { mac, desktop, listed } = await startMac();
    const draft = mac.person.app.open('Draft', rect(100, 100, 400, 300));
    mac.windows.reverse();
    const typing = desktop.sendInput(await listed(draft), 'app_post', focused({ type: 'text', text: 'Hi' }));
    await expect(typing).rejects.toMatchObject({ code: 'background_unavailable', maybeSent: false });
    expect(mac.posted).toEqual([]);
  });

  test('a macOS without one of the undocumented calls offers no posted route, and says why', async () => {
    const { mac, desktop, listed } = await startMac();
    mac.missingSymbols = ['SLEventPostToPid'];
    const window = await listed(openForm(mac).window);
    expect(await desktop.traits(window)).toMatchObject({ posted: [], skyClick: false });
    await expect(desktop.sendInput(window, 'app_post', click(200, 130))).rejects.toMatchObject({
      code: 'background_unavailable',
      maybeSent: false,
    });
    const detail = expect.stringContaining('SLEventPostToPid');
    expect(await desktop.checks()).toContainEqual({ name: 'Background input', status: 'warning', detail });
  });
});

test('sky_click primes Chromium off the window, then clicks, each event once through SkyLight', async () => {
  const { mac, desktop, listed, nodes } = await startMac();
  const browser = openBrowser(mac, 'Chrome');
  await nodes(browser.window);
  const events = focused(move(-1090, 110), ...click(-1090, 110), ...click(-1090, 110, { count: 2 }));
  await desktop.sendInput(await listed(browser.window), 'sky_click', events);

  const target = [
    { x: -1090, y: 110 },
    { x: 110, y: 110 },
  ];
  const nowhere = [
    { x: -1, y: -1 },
    { x: -1, y: -1 },
  ];
  const mice = mac.posted.slice(3, -1);
  expect(
    mice.map((event) => [
      event.type,
      event.fields![0],
      event.fields![1],
      event.location,
      event.windowLocation,
    ]),
  ).toEqual([
    ['moved', 2, 0, ...target],
    ['leftDown', 1, 1, ...nowhere],
    ['leftUp', 2, 1, ...nowhere],
    ['leftDown', 3, 1, ...target],
    ['leftUp', 3, 1, ...target],
    ['leftDown', 3, 2, ...target],
    ['leftUp', 3, 2, ...target],
  ]);
  expect(new Set(mice.map(({ channel, fields }) => `${channel} ${fields![7]}`))).toEqual(
    new Set(['SkyLight 3']),
  );
  expect(browser.state.presses).toBe(2);
  expect(mac.disturbances).toEqual([]);
});

test('the global route is the real pointer, with no records and no window fields', async () => {
  const { mac, desktop, form, window } = await startForm();
  await desktop.sendInput(window, 'global', focused(move(-790, 0), ...click(-790, 0)));
  expect(mac.posted.map(({ type, channel, fields }) => [type, channel, fields])).toEqual([
    ['moved', 'cghidEventTap', { 1: 0, 3: 0, ...signature }],
    ['leftDown', 'cghidEventTap', { 1: 1, 3: 0, ...signature }],
    ['leftUp', 'cghidEventTap', { 1: 1, 3: 0, ...signature }],
  ]);
  expect(await desktop.pointer()).toEqual({ x: -790, y: 0 });
  expect(form.state.presses).toBe(1);
});

test("the person's Escapes and moves are reported, and never Offhand's own or any other key", async () => {
  const { mac, desktop, window } = await startForm();
  const heard: object[] = [];
  desktop.events.subscribe((event) => event.type !== 'scene' && heard.push(event));
  await desktop.watchPerson(true);

  await desktop.sendInput(window, 'global', [key('escape', true), key('escape', false), move(5, 5)]);
  mac.tap({ type: 10, fields: { 9: 0 } });
  mac.tap({ type: 10, fields: { 9: 53, 8: 1 } });
  mac.tap({ type: 10, fields: { 9: 53 } });
  mac.tap({ type: 5, location: { x: -20, y: 30 } });
  await expect.poll(() => heard).toEqual([{ type: 'escape' }, { type: 'pointer', point: { x: -20, y: 30 } }]);

  // macOS switches off a tap that it finds slow.
  mac.isTapOn = false;
  mac.tap({ type: 0xfffffffe });
  await expect.poll(() => mac.isTapOn).toBe(true);
  await desktop.watchPerson(false);
  expect(mac.isTapOn).toBe(false);
});

test("the person's Command-Tab and clicks count as switching windows, and their other shortcuts do not", async () => {
  const { mac, desktop } = await startForm();
  const heard: object[] = [];
  desktop.events.subscribe((event) => event.type !== 'scene' && heard.push(event));
  await desktop.watchPerson(true);

  const [s, tab] = [1, 48];
  for (const key of [s, tab]) {
    mac.tap({ type: 12, flags: 0x100000 });
    mac.tap({ type: 10, fields: { 9: key } });
    mac.tap({ type: 12, flags: 0 });
  }
  mac.tap({ type: 1, location: { x: 40, y: 30 } });
  await expect.poll(() => heard).toEqual([{ type: 'switch' }, { type: 'switch', point: { x: 40, y: 30 } }]);
});
