import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { accessibilityVariables } from '../../main/desktop/processes.ts';
import { builtApp } from '../support/app.ts';
import { byRole, expectRefused, inWindow, useBridge } from '../support/bridge.ts';
import { chromiumFlags, fixture, type TestApp } from '../support/desktop.ts';
import { startHost } from '../support/host.ts';
import { launchProbe } from '../support/probe.ts';

const { desktop, cover, work } = useBridge();

function askStatus(method: string, name: string, ...value: string[]) {
  const launcher = ['--session', '--print-reply=literal', '--dest=org.a11y.Bus', '/org/a11y/bus'];
  const call = [`org.freedesktop.DBus.Properties.${method}`, 'string:org.a11y.Status', `string:${name}`];
  return desktop.run('dbus-send', ...launcher, ...call, ...value);
}

/** Takes the bus's address off the display, and gives the way to put it back. */
async function hideBusAddress() {
  const address = /"(.*)"/.exec(await desktop.run('xprop', '-root', 'AT_SPI_BUS'))![1]!;
  const restore = async () => {
    await desktop.run('xprop', '-root', '-f', 'AT_SPI_BUS', '8s', '-set', 'AT_SPI_BUS', address);
  };
  await desktop.run('xprop', '-root', '-remove', 'AT_SPI_BUS');
  onTestFinished(restore);
  return restore;
}

describe('with accessibility off', () => {
  const env = Object.fromEntries(Object.keys(accessibilityVariables).map((name) => [name, undefined]));
  const flags = async () => [
    ...chromiumFlags.filter((flag) => flag !== '--force-renderer-accessibility'),
    `--user-data-dir=${await mkdtemp(join(desktop.home, 'profile-'))}`,
  ];
  const page = 'data:text/html,<title>Plain</title><button>Press</button>';
  const launchers: Record<string, () => Promise<TestApp>> = {
    'Qt 5': () => desktop.launchFixture('kinds/qt.py', ['5'], { env }),
    'Qt 6': () => desktop.launchFixture('kinds/qt.py', ['6'], { env }),
    Chromium: async () => desktop.launch('chromium', [...(await flags()), page], { env, title: 'Plain -' }),
    Electron: async () =>
      desktop.launch(builtApp.command, [...(await flags()), fixture('kinds/electron.cjs'), page], {
        env,
        title: 'Plain',
      }),
  };

  test.each([
    ['Qt 5', 'QT_LINUX_ACCESSIBILITY_ALWAYS_ON', 'combobox'],
    ['Qt 6', 'QT_LINUX_ACCESSIBILITY_ALWAYS_ON', 'combobox'],
    ['Chromium', '--force-renderer-accessibility', 'button "Press"'],
    ['Electron', '--force-renderer-accessibility', 'button "Press"'],
  ])('%s wakes, or says that a restart wakes it, and no screen reader starts', async (name, remedy, sign) => {
    // Qt 5 takes an address on the display for a sign that accessibility is on.
    const restore = name.startsWith('Qt') ? await hideBusAddress() : undefined;
    await askStatus('Set', 'IsEnabled', 'variant:boolean:false');
    const asleep = await work(launchers[name]!());

    const { text, images } = await asleep.ok('get_app_state');
    // Only newer versions of Qt hear of the change while they run.
    expect(text).toMatch(new RegExp(`${sign}|no accessibility tree. Restart it, if need be with ${remedy}`));
    expect(images).toHaveLength(1);
    expect(await askStatus('Get', 'IsEnabled')).toContain('true');
    expect(await askStatus('Get', 'ScreenReaderEnabled')).toContain('false');
    await desktop.expectUndisturbed();

    await asleep.quit();
    await restore?.();
    const restarted = await work(launchers[name]!());
    await expect.poll(async () => (await restarted.read()).text, { timeout: 60_000 }).toContain(sign);
  });
});

test('without the accessibility bus, calls name the fix, pixels still work, and the tree comes with the bus', async () => {
  const probe = await launchProbe(desktop, 'Qt 5');
  onTestFinished(() => probe.quit());
  const restore = await hideBusAddress();
  // As a client starts it that passes on the display, and nothing else of the session.
  const host = await startHost({
    ...desktop.env,
    DBUS_SESSION_BUS_ADDRESS: undefined,
    XDG_RUNTIME_DIR: undefined,
  });
  onTestFinished(() => host.close());
  await cover();
  const app = inWindow(await host.connect(), probe);
  const advice = /accessibility bus does not answer\. Install at-spi2-core, and start Offhand inside/;

  const state = await app.ok('get_app_state');
  expect(state.text).toMatch(advice);
  expect(state.images).toHaveLength(1);
  expect((await app.client.call('diagnose')).text).toMatch(advice);
  for (const refusal of [await app.call('read_text'), await app.call('select_menu', { path: ['File'] })]) {
    expectRefused(refusal, 'unsupported');
    expect(refusal.text).toMatch(advice);
  }

  expect((await app.call('click', byRole('button'))).text).toMatch(advice);

  expect((await app.client.ok('list_apps')).text).toContain('Qt 5 probe');
  expect((await app.ok('screenshot')).images).toHaveLength(1);
  await app.ok('click', { ...(await probe.pointOf('press')), space: 'desktop' });
  await app.ok('click', { ...(await probe.pointOf('field')), space: 'desktop' });
  await app.ok('type_text', { text: 'by keys' });
  await expect.poll(probe.events).toEqual(['press']);
  await expect.poll(probe.text).toBe('by keys');

  await restore();
  expect((await app.read()).text).toContain('button "Press"');
  // Only the app's events lead to a Qt context menu.
  await app.ok('click', { ...byRole('textbox'), mouse_button: 'right' });
  await expect.poll(async () => (await app.read()).text).toContain('Select All');
  await app.client.ok('end_turn');
});
