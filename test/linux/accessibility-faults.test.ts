import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { useDesktop } from '../support/desktop.ts';
import { startHost } from '../support/host.ts';
import { launchKnownWindow } from '../support/known-window.ts';
import { press, useReader } from '../support/reader.ts';

const desktop = useDesktop();
const reader = useReader(desktop);

function askBus(bus: string, destination: string, path: string, ...call: string[]) {
  return desktop.run('dbus-send', bus, '--print-reply=literal', `--dest=${destination}`, path, ...call);
}

async function accessibilityBus() {
  return (await askBus('--session', 'org.a11y.Bus', '/org/a11y/bus', 'org.a11y.Bus.GetAddress')).trim();
}

async function askDaemon(method: string, name: string) {
  const call = [`org.freedesktop.DBus.${method}`, `string:${name}`];
  return askBus(`--bus=${await accessibilityBus()}`, 'org.freedesktop.DBus', '/', ...call);
}

test.each(['GTK 3', 'Qt 5'] as const)(
  'a frozen %s app is reported, delays no other, and recovers',
  async (toolkit) => {
    const [frozen, other] = [
      await launchKnownWindow(desktop, toolkit),
      await launchKnownWindow(desktop, toolkit),
    ];
    const [stuck, free] = [await reader.open(frozen), await reader.open(other)];
    const save = await stuck.find('button', 'Save');
    process.kill(frozen.pid, 'SIGSTOP');
    const order: unknown[] = [];
    await Promise.all([
      stuck.read().catch(({ code }) => order.push(code)),
      stuck.perform(save, press).catch(({ code, maybeSent }) => order.push(`${code} ${maybeSent}`)),
      free.find('button', 'Save').then(() => order.push('read')),
    ]);
    expect(order[0]).toBe('read');
    expect(new Set(order)).toEqual(new Set(['read', 'app_not_responding', 'app_not_responding false']));
    process.kill(frozen.pid, 'SIGCONT');
    expect((await stuck.find('button', 'Save')).handle).toBe(save.handle);
    expect(await frozen.witness()).toMatchObject({ presses: 0 });
    await Promise.all([frozen.quit(), other.quit()]);
  },
);

test('an app that is killed takes its handles and its connections with it', async () => {
  const descriptors = () => readdirSync('/proc/self/fd').length;
  const round = async () => {
    const app = await launchKnownWindow(desktop, 'GTK 3');
    const view = await reader.open(app);
    const save = await view.find('button', 'Save');
    const stop = await view.driver.watch(view.window);
    await view.perform(save, press);
    await app.quit();
    stop();
    await expect.poll(() => view.perform(save, press).catch(({ code }) => code)).toBe('stale_element');
    await expect(view.read()).rejects.toMatchObject({ code: 'window_unavailable' });
  };
  await round();
  const before = descriptors();
  for (let count = 0; count < 3; count++) await round();
  await expect.poll(descriptors).toBeLessThanOrEqual(before);
});

test('a read asks no other app anything, and starts no screen reader', async () => {
  const [target, bystander] = [
    await launchKnownWindow(desktop, 'Qt 5'),
    await launchKnownWindow(desktop, 'GTK 3'),
  ];
  const monitor = spawn('dbus-monitor', ['--address', await accessibilityBus(), "type='method_call'"]);
  let heard = '';
  monitor.stdout.on('data', (chunk) => (heard += chunk));
  await expect.poll(() => heard).toContain('NameLost');
  const host = await startHost(desktop.env);
  onTestFinished(() => host.close());
  await (await host.connect()).ok('get_app_state', { app: String(target.pid) });
  await expect.poll(() => heard).toContain('GetState');
  monitor.kill();

  const asked = new Set(
    Array.from(heard.matchAll(/^method call .* destination=(:[\d.]+) .*a11y/gm), ([, name]) => name!),
  );
  const owners = await Promise.all([...asked].map((name) => askDaemon('GetConnectionUnixProcessID', name)));
  expect(owners.map((owner) => Number(/\d+$/.exec(owner.trim())))).not.toContain(bystander.pid);
  expect(owners.join()).toContain(String(target.pid));
  const status = [
    'org.freedesktop.DBus.Properties.Get',
    'string:org.a11y.Status',
    'string:ScreenReaderEnabled',
  ];
  expect(await askBus('--session', 'org.a11y.Bus', '/org/a11y/bus', ...status)).toContain('false');
  await Promise.all([target.quit(), bystander.quit()]);
});

test.each([
  ['xterm', [], {}, 'screenshot'],
  ['zenity', ['--info'], { NO_AT_BRIDGE: '1' }, 'NO_AT_BRIDGE'],
])('%s without a tree says what to do', async (program, args, env, advice) => {
  const app = await desktop.launch(program, args, { env });
  expect(await (await reader.open(app)).read()).toEqual({
    problem: expect.stringContaining(advice),
    truncated: false,
  });
  await app.quit();
});

test('after the accessibility bus restarts, old handles are stale and new apps are read', async () => {
  const old = await launchKnownWindow(desktop, 'GTK 3');
  const view = await reader.open(old);
  const save = await view.find('button', 'Save');
  // The daemon of this file's own private desktop. The session bus starts another when it is next asked for.
  const before = await accessibilityBus();
  process.kill(
    Number(/\d+$/.exec((await askDaemon('GetConnectionUnixProcessID', 'org.freedesktop.DBus')).trim())),
  );
  await expect.poll(() => accessibilityBus().catch(() => before)).not.toBe(before);

  const fresh = await launchKnownWindow(desktop, 'GTK 3');
  expect(await (await reader.open(fresh)).find('button', 'Save')).toBeDefined();
  await expect(view.perform(save, press)).rejects.toMatchObject({ code: 'stale_element', maybeSent: false });
  expect(await fresh.witness()).toMatchObject({ presses: 0 });
});
