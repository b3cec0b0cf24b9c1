import { beforeAll, expect, test } from 'vitest';
import { byRole, useBridge } from '../support/bridge.ts';
import { launchProbe } from '../support/probe.ts';

const { desktop, work } = useBridge();

// Under a window manager that it does not know, Offhand has no spare seat for a menu to grab.
beforeAll(async () => {
  const manager = /0x\w+/.exec(await desktop.run('xprop', '-root', '_NET_SUPPORTING_WM_CHECK'))![0];
  await desktop.run(
    'xprop',
    '-id',
    manager,
    '-f',
    '_NET_WM_NAME',
    '8u',
    '-set',
    '_NET_WM_NAME',
    'Unheard of',
  );
});

async function openProbe() {
  const probe = await launchProbe(desktop, 'GTK 3');
  const app = await work(probe, { focusReturned: true });
  return { probe, app, choose: { ...(await probe.pointOf('choose')), space: 'desktop' } };
}

const isGrabbed = () => desktop.person.isKeyboardGrabbed();

test("a menu that holds the person's keyboard is listed, and closed again at once", async () => {
  const { probe, app, choose } = await openProbe();

  const { text } = await app.ok('click', choose);

  expect(text).toContain('"Pick me"');
  expect(text).toContain('closed again');
  await expect.poll(isGrabbed).toBe(false);
  expect(await probe.events()).toEqual([]);
});

test('a batch can open such a menu and choose from it', async () => {
  const { probe, app, choose } = await openProbe();
  const pick = byRole('menuitem', 'Pick me');
  const steps = [
    { tool: 'click', args: choose },
    { tool: 'wait_for', args: pick },
    { tool: 'click', args: pick },
  ];

  await app.ok('batch', { steps });

  await expect.poll(probe.events).toEqual(['picked']);
  await expect.poll(isGrabbed).toBe(false);
});
