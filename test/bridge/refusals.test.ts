import { describe, expect, test } from 'vitest';
import { byRole, expectRefused, indexOf, inWindow, page, useBridge } from '../support/bridge.ts';
import { launchProbe } from '../support/probe.ts';

const { desktop, connect, cover, work } = useBridge();

/** A window that reports every press, click and key that reaches it. */
async function openProbe() {
  const probe = await launchProbe(desktop, 'GTK 3');
  const app = await work(probe);
  const press = { element_index: indexOf(await app.read(), 'button "Press') };
  return { probe, app, press };
}

describe('each is refused with its code, and nothing is sent', () => {
  test('a minimized window, which stays minimized', async () => {
    const { probe, app, press } = await openProbe();
    await desktop.minimize(probe);
    await cover();

    expectRefused(await app.call('get_app_state'), 'window_unavailable');
    expectRefused(await app.call('click', press), 'window_unavailable');
    const asked = await app.call('click', { ...press, allow_window_recovery: true });
    expectRefused(asked, 'risk_path_off');
    expect(asked.text).toContain('"Window Recovery"');
    expect([await desktop.isMinimized(probe), await probe.events()]).toEqual([true, []]);
  });

  test('an index that was never given, or was given to another client', async () => {
    const { probe, app, press } = await openProbe();
    expectRefused(await app.call('click', { element_index: 9999 }), 'stale_element');
    expectRefused(await inWindow(await connect(), probe).call('click', press), 'stale_element');
    expect(await probe.events()).toEqual([]);
  });

  test('a point outside the window', async () => {
    const { probe, app } = await openProbe();
    await app.ok('get_app_state');
    for (const point of [
      { x: 5000, y: 20 },
      { x: -1, y: 20 },
      { x: 1001, y: 0, space: 'norm' },
      { x: -5, y: -5, space: 'desktop' },
    ]) {
      expectRefused(await app.call('click', point), 'out_of_view');
    }
    expect(await probe.events()).toEqual([]);
  });

  test("a resized window's old frame, although a moved window's still lands", async () => {
    const { probe, app } = await openProbe();
    const { frame_id, sha256 } = (await app.ok('get_app_state')).receipt;
    expect(sha256).toMatch(/^[0-9a-f]{64}$/);
    await desktop.move(probe, 40, 60);
    await app.ok('click', { x: 100, y: 25, frame_id });
    await expect.poll(probe.events).toEqual(['press']);

    await desktop.resize(probe, 700, 500);
    expectRefused(await app.call('click', { x: 100, y: 25, frame_id }), 'stale_frame');
    expectRefused(await app.call('click', { x: 100, y: 25 }), 'stale_frame');
    expect(await probe.events()).toEqual(['press']);
  });

  test('a state that was superseded or spent', async () => {
    const { probe, app, press } = await openProbe();
    const [older, newest] = [(await app.read()).receipt.state_id, (await app.read()).receipt.state_id];

    expectRefused(await app.call('click', { ...press, state_id: older }), 'stale_state');
    await app.ok('click', { ...press, state_id: newest });
    expectRefused(await app.call('click', { ...press, state_id: newest }), 'stale_state');
    await expect.poll(probe.events).toEqual(['press']);
  });

  test('an ambiguous app, with its candidates', async () => {
    const [first, second] = [
      await work(desktop.launch('galculator')),
      await work(desktop.launch('galculator')),
    ];
    const result = await first.client.call('type_text', { app: 'galculator', text: '5' });

    expectRefused(result, 'ambiguous_target');
    for (const window of [first, second]) {
      expect(result.text).toContain(`window ${window.id}`);
      expect((await window.read()).text).toContain('value="0"');
    }
    expectRefused(await first.client.call('get_app_state', { app: 'no such app' }), 'app_not_found');
  });

  test('a risk path that is off', async () => {
    const { probe, app, press } = await openProbe();
    const result = await app.call('click', { ...press, click_method: 'global' });

    expectRefused(result, 'risk_path_off');
    expect(result.text).toContain('"Real Pointer and Focus"');
    expectRefused(await app.call('type_text', { text: 'x', key_method: 'global' }), 'risk_path_off');
    expectRefused(await app.call('window', { action: 'focus' }), 'risk_path_off');
    expectRefused(await app.call('click', { ...press, click_method: 'sky_click' }), 'unsupported');
    expect(await probe.events()).toEqual([]);
  });

  test('a connection that has stopped itself, while others carry on', async () => {
    const { probe, app, press } = await openProbe();
    expect((await app.client.ok('stop')).receipt.outcome).toBe('closed');

    expectRefused(await app.call('click', press), 'stopped');
    expectRefused(await app.client.call('list_apps'), 'stopped');
    expect(await probe.events()).toEqual([]);
    expect((await (await connect()).ok('list_apps')).text).toContain(`window ${probe.id}`);
  });

  test("a subagent's call", async () => {
    const { probe, app, press } = await openProbe();
    for (const meta of [
      { 'com.zcode/request-context': { runtime_scope: 'subagent' } },
      { 'com.zcode/request-context.runtime_scope': 'subagent' },
    ]) {
      expectRefused(await app.client.call('click', { ...app.address, ...press }, { meta }), 'subagent');
    }
    expect(await probe.events()).toEqual([]);
  });

  test.each([
    ['click', {}, 'Give a target'],
    ['click', { x: 1 }, 'both x and y'],
    ['click', { x: 1, y: 1, element_index: '1' }, 'one target only'],
    ['click', { element_index: 'first' }, 'element_index'],
    ['click', { x: 1, y: 1, colour: 'red' }, 'colour'],
    ['click', { locator: '#save > button' }, 'getByRole'],
    ['press_key', { key: 'ctrl+nonsense' }, 'nonsense'],
    ['scroll', { direction: 'sideways' }, 'direction'],
    ['type_text', { text: 'bell\u0007' }, 'control character'],
    ['teleport', {}, 'teleport'],
  ])('wrong arguments: %s %j', async (tool, args, cause) => {
    const result = await (await connect()).call(tool, { app: 'anything', ...args });
    expectRefused(result, 'invalid_arguments');
    expect([result.receipt.stage, result.text]).toEqual(['validation', expect.stringContaining(cause)]);
  });
});

test('an element that was relabelled unseen is stale, and one that was only moved is still itself', async () => {
  const html = `<title>Swap</title><div id=row><button onclick="document.title='OK pressed'">OK</button><button id=other onclick="document.title='Other pressed'">Cancel</button></div>
    <button onclick="row.prepend(other); other.textContent = 'Delete all'">Shuffle</button>`;
  const browser = await work(desktop.launchChromium(html));
  await browser.until(byRole('button', 'Shuffle'));
  const state = await browser.read();
  const somebodyElse = inWindow(await connect(), browser);
  await somebodyElse.ok('click', byRole('button', 'Shuffle'));
  await somebodyElse.until(byRole('button', 'Delete all'));

  expectRefused(await browser.call('click', { element_index: indexOf(state, '"Cancel"') }), 'stale_element');
  await browser.ok('click', { element_index: indexOf(state, '"OK"') });

  await expect.poll(() => desktop.title(browser)).toContain('OK pressed');
});

test('a click that changes nothing is not called applied, even in a window that changes by itself', async () => {
  const browser = await work(desktop.launchChromium(page('clock.html'), { title: 'Clock' }));
  await browser.until({ text: 'Tick' });
  const state = await browser.read();
  await browser.until({ text_gone: /Tick \d+/.exec(state.text)![0] });

  const { receipt } = await browser.ok('click', { element_index: indexOf(state, '"Idle"') });

  expect(receipt).toMatchObject({ outcome: 'delivered', effect: 'unknown' });
});
