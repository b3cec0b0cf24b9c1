import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { openLinuxDesktop } from '../../main/desktop/linux/index.ts';
import { Connection, words } from '../../main/desktop/linux/x11/connection.ts';
import { startDesktop } from '../support/desktop.ts';
import { launchProbe } from '../support/probe.ts';
import { click, useDriver } from './driver.ts';

describe.each([
  { windowManager: 'openbox', compositor: false },
  { windowManager: 'xfwm4', compositor: true },
] as const)('under $windowManager', (options) => {
  const { desktop, driver, find, windowOf, post, handBackFocus } = useDriver(options);

  test('names apps as people do, and lists windows front to back', async () => {
    const editor = await desktop.launch('mousepad');
    const person = await desktop.cover();
    const { apps, windows, activeWindow, locked } = await driver.scene();
    expect(apps).toContainEqual(expect.objectContaining({ pid: editor.pid, name: 'Mousepad' }));
    expect(windows).toMatchObject([
      // This window does not say which process it belongs to.
      { id: person.id, pid: process.pid },
      { id: editor.id, kind: 'normal', visibility: 'shown', frame: await desktop.frame(editor) },
    ]);
    expect({ activeWindow, locked }).toEqual({ activeWindow: person.id, locked: false });
    await editor.quit();
  });

  test('follows a window as it is moved, retitled, minimized, sent away and closed', async () => {
    const app = await desktop.launch('xterm');
    await windowOf(app);
    await desktop.move(app, 200, 150);
    await desktop.run('wmctrl', '-ir', app.id, '-N', 'Привет');
    expect(await windowOf(app)).toMatchObject({ title: 'Привет', frame: await desktop.frame(app) });
    await desktop.cover();
    await desktop.minimize(app);
    await expect.poll(() => windowOf(app)).toMatchObject({ visibility: 'minimized' });
    await driver.arrange(await windowOf(app), { type: 'restore' });
    expect(await desktop.isMinimized(app)).toBe(false);
    await desktop.expectUndisturbed({ focusReturned: true });
    await desktop.run('wmctrl', '-ir', app.id, '-t', 1);
    await expect.poll(() => windowOf(app)).toMatchObject({ visibility: 'other_space' });
    const window = await windowOf(app);
    await driver.arrange(window, { type: 'restore' });
    expect(await windowOf(app)).toMatchObject({ visibility: 'shown' });
    await driver.arrange(window, { type: 'close' });
    await expect.poll(() => desktop.windows()).toHaveLength(1);
    await expect(driver.arrange(window, { type: 'activate' })).rejects.toMatchObject({
      code: 'window_unavailable',
    });
  });

  test('a window is at its place when it has been minimized, and when it has been restored', async () => {
    const app = await desktop.launch('xterm');
    await desktop.cover();
    const window = await windowOf(app);
    // Far enough into Openbox's animation for the window to have left its place.
    const midFlight = () => sleep(50);
    for (const type of ['minimize', 'restore'] as const) {
      await driver.arrange(window, { type }).then(midFlight);
      expect(await desktop.frame(app)).toEqual(window.frame);
    }
    await desktop.minimize(app).then(midFlight);
    await driver.arrange(window, { type: 'restore' });
    expect(await desktop.frame(app)).toEqual(window.frame);
    await desktop.expectUndisturbed({ focusReturned: true });
    await app.quit();
  });

  test('a window that is on every workspace stays so when it is restored', async () => {
    const app = await desktop.launch('xterm');
    await desktop.cover();
    const workspace = () => desktop.run('xprop', '-id', app.id, '_NET_WM_DESKTOP');
    await desktop.run('xdotool', 'set_desktop_for_window', app.id, 0xffffffff);
    await expect.poll(workspace).toContain('4294967295');
    await desktop.minimize(app);
    await driver.arrange(await windowOf(app), { type: 'restore' });
    expect(await desktop.isMinimized(app)).toBe(false);
    expect(await workspace()).toContain('4294967295');
    await app.quit();
  });

  test.each(['mousepad', 'gtk3-demo'])(
    'puts %s exactly where asked, not counting its shadow',
    async (program) => {
      const app = await desktop.launch(program);
      await desktop.cover();
      const frame = { x: 120, y: 90, width: 820, height: 610 };
      await driver.arrange(await windowOf(app), { type: 'frame', frame });
      expect((await windowOf(app)).frame).toEqual(frame);
      const hasShadow = program === 'gtk3-demo' && options.compositor;
      expect((await desktop.frame(app)).width > frame.width).toBe(hasShadow);
      await desktop.expectUndisturbed();
      await app.quit();
    },
  );

  test.each(['GTK 3', 'GTK 4', 'Qt 5'] as const)('lists a %s dialog with its owner', async (toolkit) => {
    const probe = await launchProbe(desktop, toolkit);
    const person = await desktop.cover();
    await post(probe, click(await probe.pointOf('ask')));
    const dialog = await find(({ title }) => title === 'Question');
    expect(dialog).toMatchObject({ kind: 'dialog', owner: probe.id, modal: true });
    await handBackFocus(dialog);
    await expect.poll(() => desktop.witness()).toMatchObject({ active: person.id, focus: person.id });
    await desktop.expectUndisturbed({ focusReturned: true });
    await probe.quit();
  });

  test('launches an app behind the person, passing arguments as they are', async () => {
    const file = join(desktop.home, 'a $(b) "c".txt');
    await writeFile(file, '');
    await desktop.cover();
    const installed = (await driver.installedApps()).find(({ name }) => name === 'Mousepad')!;
    const { pid } = await driver.launch({
      app: installed.id,
      args: [],
      documents: [file],
      newInstance: true,
    });
    const editor = await desktop.waitForWindow(' $(b) "c".txt');
    expect(editor).toMatchObject({ pid });
    expect(await driver.ancestry(pid)).toContain(process.pid);
    // Keeping the focus from a new window is a race with the app, so the caller may have to hand it back.
    await handBackFocus(editor);
    await desktop.expectUndisturbed({ focusReturned: true });
  });
});

describe('the desktop', () => {
  const { desktop, driver } = useDriver();

  test('knows the default app for a file and for a link', async () => {
    await mkdir(join(desktop.home, '.config'), { recursive: true });
    const defaults = 'text/plain=featherpad.desktop\nx-scheme-handler/https=chromium.desktop';
    await writeFile(join(desktop.home, '.config/mimeapps.list'), `[Default Applications]\n${defaults}\n`);
    await writeFile(join(desktop.home, 'notes'), 'Plain words');
    expect(await driver.handlerFor(join(desktop.home, 'notes'))).toMatchObject({ name: 'FeatherPad' });
    expect(await driver.handlerFor('https://example.com')).toMatchObject({ name: 'Chromium' });
    expect(await driver.handlerFor('nothing:at-all')).toBeUndefined();
  });

  test('refuses to launch what is not installed', async () => {
    const request = { app: '/no/such/program', args: [], documents: [], newInstance: false };
    await expect(driver.launch(request)).rejects.toMatchObject({ code: 'app_not_found' });
  });

  test('lists monitors with the primary one first', async () => {
    expect((await driver.scene()).displays).toMatchObject([
      { frame: { x: 0, y: 0, width: 1280, height: 800 } },
    ]);
    const x = await Connection.open(desktop.env);
    const { majorOpcode } = await x.extension('randr');
    const addMonitor = async (name: string, isPrimary: boolean, left: number) => {
      const monitor = words(await x.atom(name), Number(isPrimary), left, 640 | (800 << 16), 170, 210);
      x.sendRaw(majorOpcode, 43, Buffer.concat([words(x.root), monitor]));
    };
    await addMonitor('left', false, 0);
    await addMonitor('right', true, 640);
    await x.sync();
    x.close();
    expect((await driver.scene()).displays.slice(0, 2)).toMatchObject([
      { name: 'right', frame: { x: 640, width: 640 } },
      { name: 'left', frame: { x: 0, width: 640 } },
    ]);
  });

  test('says so when its X server is lost', async () => {
    const doomed = await startDesktop();
    const orphan = await openLinuxDesktop(doomed.env);
    await doomed.close();
    for (const call of [() => orphan.scene(), () => orphan.readClipboard(), () => openLinuxDesktop({})])
      await expect(call()).rejects.toMatchObject({ code: 'desktop_unavailable' });
    expect(await orphan.checks()).toContainEqual(
      expect.objectContaining({ name: 'X server', status: 'failed' }),
    );
    await orphan.close();
  });
});

describe('on an empty desktop under xfwm4', () => {
  const { desktop, windowOf } = useDriver({ windowManager: 'xfwm4' });

  test('the first window is listed', async () => {
    expect(await windowOf(await desktop.launch('xterm'))).toMatchObject({ visibility: 'shown' });
  });
});
