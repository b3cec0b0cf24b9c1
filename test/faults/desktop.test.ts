import { once } from 'node:events';
import { expect, test } from 'vitest';
import { expectRefused, indexOf } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { isRunning, useHost } from '../support/host.ts';
import { launchSubject, pressButton } from '../support/subject.ts';
import { descendantsOf, serverOf, stillHeld } from './leftovers.ts';

const desktop = useDesktop();
const host = useHost(() => ({ ...desktop.env, OFFHAND_TOOLS: 'all' }));

test('when the accessibility bus dies during an action, that is delivered, and apps are still reached', async () => {
  const old = await launchSubject(desktop);
  await desktop.cover();
  const client = await host.connect();
  const element_index = indexOf(await client.ok('get_app_state', { app: old.app }), '"Press"');
  const holding = client.call('press_key', { app: old.app, key: 'F2', hold_ms: 2_000 });
  await expect.poll(old.notes).toContain('down F2');
  process.kill(serverOf(desktop, /dbus-daemon.*accessibility\.conf/), 'SIGKILL');

  const { receipt, text } = await holding;
  expect(receipt.outcome, text).toBe('delivered');
  expect(text).not.toContain('closed');
  expect(stillHeld(old.notes())).toEqual([]);
  expectRefused(await client.call('click', { app: old.app, element_index }), 'stale_element');
  // GTK does not join the new bus, so the old app is left with its pixels.
  expect((await client.ok('get_app_state', { app: old.app })).text).toContain('no accessibility tree');
  await client.ok('click', { app: old.app, x: 200, y: 40 });
  await expect.poll(old.notes).toContain('press');
  await desktop.expectUndisturbed();

  const fresh = await launchSubject(desktop);
  await client.ok('click', { app: fresh.app, ...pressButton });
  await expect.poll(fresh.notes).toEqual(['press']);
});

test('when the X server dies during an action, that is unknown, later calls say why, and the host ends cleanly', async () => {
  const subject = await launchSubject(desktop, { faults: { 'down F2': 'freeze' } });
  const { app } = subject;
  const client = await host.connect();
  await client.ok('record', { app, action: 'start' });
  const waiting = client.call('watch', { seconds: 60 });
  const pressing = client.call('press_key', { app, key: 'F2' });
  await expect.poll(subject.notes).toContain('down F2');
  const children = descendantsOf(host.process.pid!);
  process.kill(serverOf(desktop, /Xvfb/));

  expect((await pressing).receipt).toMatchObject({ outcome: 'unknown', code: 'desktop_unavailable' });
  for (const result of [await waiting, await client.call('click', { app, ...pressButton })]) {
    expectRefused(result, 'desktop_unavailable');
    expect(result.text).toMatch(/X server .* is gone.* restart Offhand/);
  }
  expect((await client.ok('record', { action: 'stop' })).text).toContain('X server');
  expect((await client.ok('diagnose')).text).toMatch(/failed: .*X server/);

  host.process.kill();
  expect(await once(host.process, 'exit'), host.output).toEqual([0, null]);
  await expect.poll(() => children.filter(isRunning)).toEqual([]);
});
