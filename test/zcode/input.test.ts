import { afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { page } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { startHost, useHost } from '../support/host.ts';
import { launchKnownWindow } from '../support/known-window.ts';
import { launchProbe } from '../support/probe.ts';
import { patiently } from '../support/wire.ts';
import { connectAgent, elementIn, type Agent } from './agent.ts';
import { launchSlate, type Slate } from './slate.ts';

const desktop = useDesktop();
const host = useHost(() => desktop.env);
let agent: Agent;
let slate: Slate;

beforeAll(async () => void (slate = await launchSlate(desktop)));
beforeEach(async () => {
  agent = await connectAgent(host);
  await desktop.cover();
  slate.forget();
});
afterEach(() => desktop.expectUndisturbed());

describe('the pointer', () => {
  test.each([
    ['left_click', 20, 'up 1 20,30'],
    ['double_click', 60, 'double 1 60,30'],
    ['triple_click', 100, 'triple 1 100,30'],
    ['right_click', 140, 'up 3 140,30'],
    ['middle_click', 180, 'up 2 180,30'],
    ['left_click', 220, 'down 1 220,30 shift', { modifiers: 'shift' }],
  ])('%s at x %i arrives as "%s"', async (tool, x, note, more = {}) => {
    await agent.act(tool, { target: await agent.pixel(slate, x, 30), ...more });
    await expect.poll(slate.notes).toContain(note);
  });

  test('mouse_move hovers, and scroll turns the wheel', async () => {
    await agent.act('mouse_move', { coordinate: await agent.pixel(slate, 70, 80) });
    await expect.poll(slate.lastMove).toBe('move 70,80');
    const target = await agent.pixel(slate, 70, 80);
    await agent.act('scroll', { target, scroll_direction: 'up', scroll_amount: 1 });
    await expect.poll(slate.notes).toEqual(['wheel up']);
  });

  test('left_click_drag presses at one target and releases at the other', async () => {
    const from_target = await agent.pixel(slate, 10, 110);
    await agent.act('left_click_drag', { from_target, to: { ...from_target, x: 90, y: 150 } });
    await expect.poll(slate.notes).toEqual(['down 1 10,110', 'up 1 90,150']);
  });

  test('strategy a11y refuses where only events would do', async () => {
    const target = await agent.pixel(slate, 10, 10);
    expect(await agent.refusal('left_click', { target, strategy: 'a11y' })).toMatch(/^unsupported/);
    const keys = { app_ref: { pid: slate.pid }, text: 'a', strategy: 'a11y' };
    expect(await agent.refusal('type', keys)).toContain('Leave strategy out');
    expect(slate.notes()).toEqual([]);
  });
});

describe('a held button', () => {
  async function hold(by: Agent, x: number, window = slate) {
    await by.act('left_mouse_down', { target: await by.pixel(window, x, 200) });
    await expect.poll(window.notes).toEqual([`down 1 ${x},200`]);
  }

  test('drags between calls, and keeps other clicks out until left_mouse_up', async () => {
    await hold(agent, 50);
    const target = await agent.pixel(slate, 150, 250);
    expect(await agent.refusal('left_click', { target })).toContain('left_mouse_up first');
    expect(await agent.refusal('left_mouse_down', { target })).toContain('left_mouse_up first');
    await agent.act('mouse_move', { coordinate: target });
    await expect.poll(slate.lastMove).toBe('drag 150,250');
    await agent.act('left_mouse_up');
    await expect.poll(slate.notes).toEqual(['down 1 50,200', 'up 1 150,250']);
    expect(await agent.refusal('left_mouse_up')).toContain('holds no button');
  });

  test("is not another connection's to release", async () => {
    await hold(agent, 90);
    expect(await (await connectAgent(host)).refusal('left_mouse_up')).toContain('holds no button');
    expect(slate.notes()).toHaveLength(1);
    await agent.act('left_mouse_up');
  });

  test.each([
    ["the client's stop", 130, () => agent.ok('stop_computer_control', { reason: null })],
    ['the end of the turn', 170, () => agent.client.sdk.notification({ method: 'notifications/turn-ended' })],
    ['a disconnect', 210, async () => agent.client.close()],
  ])('is released by %s', async (_, x, end) => {
    await hold(agent, x);
    await end();
    await expect.poll(slate.notes).toEqual([`down 1 ${x},200`, `up 1 ${x},200`]);
  });

  test.each([
    ["the person's stop", 250, 'stop'],
    ['the host quitting', 290, 'quit'],
  ])('is released by %s', async (_, x, end) => {
    const own = await startHost(desktop.env);
    onTestFinished(() => own.close());
    // X lets only one host at a time capture a covered window.
    const window = await launchSlate(desktop);
    await desktop.cover();
    await hold(await connectAgent(own), x, window);
    await (end === 'stop' ? own.run('stop') : own.quit());
    await expect.poll(window.notes).toEqual([`down 1 ${x},200`, `up 1 ${x},200`]);
  });

  test.each(['GTK 4', 'Qt 6', 'Chromium'] as const)('drags in %s', async (toolkit) => {
    const probe = await launchProbe(desktop, toolkit);
    await desktop.cover();
    const [canvas, frame] = [await probe.pointOf('canvas'), await desktop.frame(probe)];
    const { image_ref } = await agent.read(probe, { include_screenshot: true });
    const scale = image_ref.width / frame.width;
    const [x, y] = [canvas.x - frame.x, canvas.y - frame.y].map((length) => Math.round(length * scale));
    await agent.act('left_mouse_down', { target: { type: 'coordinate', x, y } });
    await agent.act('mouse_move', { coordinate: await agent.pixel(probe, x! + 80, y! + 40) });
    expect(await probe.events()).not.toContainEqual(expect.stringMatching(/^drag/));
    await agent.act('left_mouse_up');
    await expect.poll(probe.events).toContainEqual(expect.stringMatching(/^drag \d+,\d+/));
  });
});

describe('the keyboard', () => {
  const app_ref = () => ({ pid: slate.pid });

  test('key repeats, and repeat 0 sends nothing', async () => {
    const none = await agent.ok('key', { app_ref: app_ref(), text: 'F4', repeat: 0 });
    expect(none.action_receipt.dispatch_status).toBe('not_sent');
    await agent.act('key', { app_ref: app_ref(), text: 'F5', repeat: 2 });
    await expect.poll(slate.notes).toEqual(['key F5', 'key up F5', 'key F5', 'key up F5']);
  });

  test('hold_key that a stop interrupts lets go, and is possibly_sent', async () => {
    const holding = agent.call('hold_key', { app_ref: app_ref(), text: 'F6', duration: 99 });
    await expect.poll(slate.notes).toEqual(['key F6']);
    await agent.ok('stop_computer_control');
    const { json, isError } = await holding;
    expect(isError).toBe(true);
    expect(json.action_receipt).toMatchObject({ action_sent: true, dispatch_status: 'possibly_sent' });
    await expect.poll(slate.notes).toEqual(['key F6', 'key up F6']);
  });

  test.each(['key', 'type'])("%s without a place never reaches the person's window", async (tool) => {
    expect(await agent.refusal(tool, { text: 'a' })).toContain('app_ref');
  });

  test('type never selects all outside a text field', async () => {
    const target = await agent.pixel(slate, 5, 5);
    expect(await agent.refusal('type', { target, text: 'a' })).toMatch(/^(unsupported|element_not_found)/);
    expect(slate.notes()).toEqual([]);
  });
});

describe('controls', () => {
  let known: Awaited<ReturnType<typeof launchKnownWindow>>;
  beforeAll(async () => void (known = await launchKnownWindow(desktop, 'GTK 3')));
  const field = () => agent.element(known, { kind: 'textbox', editable: true });
  const text = async () => (await known.witness()).text;

  test('type replaces a field, and inserts over a selection by event', async () => {
    await agent.act('type', { target: await field(), text: 'first' });
    await agent.act('type', { target: await field(), text: 'naïve 😀 plan' });
    await expect.poll(text).toBe('naïve 😀 plan');
    await agent.act('select_text', { target: await field(), text_range: [9, 4] });
    const { action_receipt } = await agent.act('type', {
      target: await field(),
      text: 'idea',
      strategy: 'event',
    });
    expect(action_receipt.path).toBe('app_post');
    await expect.poll(text).toBe('naïve 😀 idea');
    await agent.act('select_text', { target: await field(), text_range: null });
    await agent.act('type', { app_ref: { pid: known.pid }, text: 's' });
    await expect.poll(text).toBe('naïve 😀 ideas');
    expect(await agent.refusal('select_text', { target: await field(), text_range: [9, 40] })).toContain(
      'the text ends at 14',
    );
  });

  test('set_value writes by accessibility, or by keys', async () => {
    await agent.act('set_value', { target: await agent.element(known, { kind: 'slider' }), value: '7' });
    await expect.poll(known.witness).toMatchObject({ number: 7 });
    const { action_receipt } = await agent.act('set_value', {
      target: await field(),
      value: 'keys',
      strategy: 'event',
    });
    expect(action_receipt).toMatchObject({ path: 'app_post', effect: 'applied' });
    await expect.poll(text).toBe('keys');
  });

  test('perform_action takes an action that the full state lists, and return_state gives the next state', async () => {
    const state = await agent.read(known, { detail: 'full' });
    const target = elementIn(state, { kind: 'checkbox' });
    expect(await agent.refusal('perform_action', { target, action: 'explode' })).toContain('It has press');
    const next = await agent.act('perform_action', { target, action: 'press', return_state: 'compact' });
    await expect.poll(known.witness).toMatchObject({ checked: true });
    expect(next.state.elements).toContainEqual(
      expect.objectContaining({ kind: 'checkbox', states: ['checked'] }),
    );
    await agent.act('left_click', { target: elementIn(next.state, { kind: 'checkbox' }) });
    await expect.poll(known.witness).toMatchObject({ checked: false });
  });

  test('a password is in no state', async () => {
    const { elements } = await agent.read(known, { detail: 'full' });
    const password = elements.find(({ states }: any) => states?.includes('password'));
    expect(Object.keys(password)).not.toContain('value');
  });
});

test('what changes by itself between two reads is not taken for the effect of a click', async () => {
  const browser = await desktop.launchChromium(page('clock.html'), { title: 'Clock' });
  onTestFinished(() => browser.quit());
  await desktop.cover();
  const ticks = new Set<string>();
  const target = await vi.waitUntil(async () => {
    const state = await agent.read(browser);
    for (const tick of JSON.stringify(state).match(/Tick \d+/) ?? []) ticks.add(tick);
    return ticks.size > 1 && elementIn(state, { name: 'Idle' });
  }, patiently);

  const { action_receipt, message } = await agent.act('left_click', { target });
  expect(action_receipt.effect, message).toBe('unknown');
});
