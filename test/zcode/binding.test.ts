import { afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startBridge } from '../../main/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { TestHost, useHost } from '../support/host.ts';
import { launchProbe, type Probe } from '../support/probe.ts';
import { scratchFolder } from '../support/scratch.ts';
import { connectAgent, elementIn, type Agent } from './agent.ts';
import { launchSlate, type Slate } from './slate.ts';

const desktop = useDesktop();
const host = useHost(() => desktop.env);
const button = { name: 'Press' };
let agent: Agent;
let probe: Probe;
let slate: Slate;

beforeAll(async () => {
  probe = await launchProbe(desktop, 'GTK 3');
  slate = await launchSlate(desktop);
});
beforeEach(async () => {
  agent = await connectAgent(host);
  await desktop.cover();
  await probe.forget();
});
afterEach(() => desktop.expectUndisturbed());

const click = (target: object) => agent.act('left_click', { target });
const refusal = (target: object, more = {}) => agent.refusal('left_click', { target, ...more });
const expectPresses = (count: number) => expect.poll(probe.events).toEqual(Array(count).fill('press'));

async function repeat(times: number, work: () => Promise<unknown>) {
  for (let done = 0; done < times; done++) await work();
}

describe.each([
  ['state', (window = probe) => agent.element(window, button)],
  ['frame', (window = probe) => agent.pixel(window, 100, 25)],
])('a %s', (kind, aim) => {
  test('is spent by an action, but not by a refusal', async () => {
    const target = await aim();
    await agent.refusal('perform_action', { target, action: 'explode' });
    await click(target);
    expect(await refusal(target)).toMatch(new RegExp(`^stale_${kind} .*was spent`));
    await expectPresses(1);
  });

  test('serves one of several actions that arrive together', async () => {
    const target = await aim();
    const results = await Promise.all([1, 2, 3].map(() => agent.call('left_click', { target })));
    const statuses = results.map(({ json }) => json.action_receipt.dispatch_status);
    expect(statuses).toEqual(['accepted', 'not_sent', 'not_sent']);
    await expectPresses(1);
  });

  test('is unknown to another connection', async () => {
    const target = await aim();
    agent = await connectAgent(host);
    expect(await refusal(target)).toMatch(new RegExp(`^stale_${kind} .*unknown`));
    await expectPresses(0);
  });

  test('is refused beside an app_ref that names another app', async () => {
    expect(await refusal(await aim(), { app_ref: { pid: slate.pid } })).toMatch(new RegExp(`^stale_${kind}`));
    await expectPresses(0);
  });

  test('is void once its window is resized', async () => {
    const target = await aim();
    const { width, height } = await desktop.frame(probe);
    await desktop.resize(probe, width + 10, height);
    await desktop.cover();
    expect(await refusal(target)).toMatch(new RegExp(`^stale_${kind} .*(size|resized)`));
    await expectPresses(0);
  });

  test('expires after ten minutes', async () => {
    // The host runs in this process, so that its clock can be set forward.
    const bridge = await startBridge({
      env: { ...desktop.env, OFFHAND_HOME: scratchFolder(), OFFHAND_APP_ACCESS: 'all' },
    });
    onTestFinished(() => bridge.close());
    agent = await connectAgent(Object.assign(new TestHost(), { paths: bridge.paths }));
    // X lets only one host at a time capture a covered window.
    const window = await launchProbe(desktop, 'GTK 3');
    await desktop.cover();
    const target = await aim(window);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 600_001, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    expect(await refusal(target)).toMatch(new RegExp(`^stale_${kind} .*expired`));
    expect(await window.events()).toEqual([]);
  });
});

test('a newer read of the same window supersedes a state, and one of another window does not', async () => {
  const [older, newer] = [await agent.element(probe, button), await agent.element(probe, button)];
  await agent.read(slate);
  expect(await refusal(older)).toMatch(/^stale_state .*superseded/);
  await click(newer);
  await expectPresses(1);
});

test('eight states are kept', async () => {
  const kept = await agent.element(probe, button);
  await repeat(7, () => agent.read(slate));
  await click(kept);
  const evicted = await agent.element(probe, button);
  await repeat(8, () => agent.read(slate));
  expect(await refusal(evicted)).toMatch(/^stale_state .*no longer kept/);
  await expectPresses(1);
});

test('sixteen frames are kept, and newer ones leave older ones usable', async () => {
  const [evicted, kept] = [await agent.pixel(probe, 100, 25), await agent.pixel(probe, 100, 25)];
  await repeat(15, () => agent.pixel(probe, 0, 0));
  expect(await refusal(evicted)).toMatch(/^stale_frame .*no longer kept/);
  await click(kept);
  await expectPresses(1);
});

test('a state and the image taken with it are spent together', async () => {
  const point = { type: 'coordinate', x: 100, y: 25 };
  await click(elementIn(await agent.read(probe, { include_screenshot: true }), button));
  expect(await refusal(point)).toMatch(/^stale_frame .*was spent/);
  const state = await agent.read(probe, { include_screenshot: true });
  await click(point);
  expect(await refusal(elementIn(state, button))).toMatch(/^stale_state .*was spent/);
  await expectPresses(2);
});

test('coordinates need an image, and must lie in it', async () => {
  expect(await refusal({ type: 'coordinate', x: 1, y: 1 })).toMatch(/^stale_frame .*none yet/);
  expect(await refusal(await agent.pixel(probe, 5_000, 1))).toMatch(/^out_of_view/);
});

test('an index that no state gave is refused', async () => {
  expect(await refusal({ ...(await agent.element(probe, button)), index: 999 })).toMatch(/^stale_element/);
});
