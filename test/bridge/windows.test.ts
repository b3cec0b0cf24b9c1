import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { byRole, expectApplied, expectRefused, inWindow, useBridge } from '../support/bridge.ts';
import { launchProbe } from '../support/probe.ts';

describe('with the default settings', () => {
  const { desktop, connect, cover, work, allowReportedHandBack } = useBridge();

  test('open_app starts an app behind the person, and leaving does not close it', async () => {
    await cover();
    const client = await connect();
    expect((await client.ok('list_apps', { query: 'galc' })).text).toMatch(/^Galculator.* installed$/m);

    const opened = expectApplied(await client.call('open_app', { app: 'galculator' }));
    const window = await desktop.waitForWindow('galculator');
    expect(opened.receipt.window_id).toBe(window.id);
    allowReportedHandBack(opened, await inWindow(client, window).read());
    client.close();

    const other = await connect();
    expect((await other.ok('open_app', { app: 'Galculator' })).text).toContain('running already');
    expectApplied(await other.call('window', { app: 'galculator', action: 'close' }));
    expect((await desktop.windows()).map(({ id }) => id)).not.toContain(window.id);
  });

  test('open_app passes a file name and arguments as they are, never through a shell', async () => {
    await cover();
    const client = await connect();
    const file = join(desktop.home, 'a; touch $(pwned) `x`.txt');
    await writeFile(file, 'inside');

    const opened = await client.ok('open_app', { app: 'mousepad', file });
    const editor = inWindow(client, await desktop.waitForWindow('a; touch $(pwned) `x`.txt'));
    allowReportedHandBack(opened, await editor.until({ text: 'inside' }));
    await editor.ok('window', { action: 'close' });

    expectRefused(await client.call('open_app', { app: 'no such app' }), 'app_not_found');
    expectRefused(
      await client.call('open_app', { app: 'mousepad', file: join(desktop.home, 'missing') }),
      'invalid_arguments',
    );
  });

  test('a window is moved, resized, maximized and minimized', async () => {
    const app = await work(launchProbe(desktop, 'GTK 3'));
    await app.apply('window', { action: 'move', x: 120, y: 90 });
    await app.apply('window', { action: 'resize', width: 700, height: 450 });
    expect(await desktop.frame(app)).toEqual({ x: 120, y: 90, width: 700, height: 450 });
    expectRefused(await app.call('window', { action: 'move', x: 9000, y: 0 }), 'out_of_view');

    await app.apply('window', { action: 'maximize' });
    expect((await desktop.frame(app)).width).toBeGreaterThan(1200);
    await app.apply('window', { action: 'minimize' });
    expectRefused(await app.call('window', { action: 'restore' }), 'risk_path_off');
    expect(await desktop.isMinimized(app)).toBe(true);
  });

  test('when an app takes the focus for its dialog, the person gets it back and the result says so', async () => {
    const app = await work(desktop.launchFixture('focus-thief.py'), { focusReturned: true });
    const results = [await app.apply('click', byRole('button', 'Steal…'))];
    await expect.poll(() => desktop.person.events()).toContain('FocusIn normal');
    results.push(await app.read());

    expect(results.map(({ text }) => text).join('\n')).toContain('gave it back to the person');
  });

  test('hover shows what the pointer would', async () => {
    const html = `<title>Hover</title><button onmouseenter="document.title = 'Hovered'; p.hidden = false">Info</button><p id=p hidden>Details</p>`;
    const browser = await work(desktop.launchChromium(html));
    await browser.until(byRole('button', 'Info'));
    await browser.ok('hover', byRole('button', 'Info'));
    await browser.until({ text: 'Details' });
    expect(await desktop.title(browser)).toContain('Hovered');
  });
});

describe('with the risk paths allowed', () => {
  const { desktop, connect } = useBridge({
    OFFHAND_ALLOW_WINDOW_RECOVERY: 'asked',
    OFFHAND_ALLOW_GLOBAL_POINTER_FALLBACKS: '1',
  });

  async function openCovered() {
    const probe = await launchProbe(desktop, 'GTK 3');
    await desktop.cover();
    return { probe, app: inWindow(await connect(), probe) };
  }

  test('a minimized window is restored only for a call that asks', async () => {
    const { probe, app } = await openCovered();
    await desktop.minimize(probe);
    expectRefused(await app.call('click', byRole('button', 'Press')), 'window_unavailable');

    const { text } = await app.ok('click', { ...byRole('button', 'Press'), allow_window_recovery: true });

    expect(text).toContain('was restored');
    await expect.poll(probe.events).toEqual(['press']);
  });

  test('the real pointer is used only for a call that asks', async () => {
    const { probe, app } = await openCovered();
    const point = await probe.pointOf('press');
    await app.ok('click', { ...point, space: 'desktop' });
    await desktop.expectUndisturbed();

    const { receipt } = await app.ok('click', { ...point, space: 'desktop', click_method: 'global' });

    expect(receipt.route).toBe('global');
    expect(await desktop.witness()).toMatchObject({ active: probe.id, pointer: point });
    await expect.poll(probe.events).toEqual(['press', 'press']);
  });

  test.each([
    [false, { outcome: 'unknown', code: 'user_active' }],
    [true, { outcome: 'delivered' }],
  ])('the person moving the mouse takes over, unless forced (force: %s)', async (force, receipt) => {
    const { probe, app } = await openCovered();
    const { x, y } = await probe.pointOf('canvas');
    const drag = {
      from_x: x,
      from_y: y,
      to_x: x + 20,
      to_y: y,
      space: 'desktop',
      duration_ms: 6_000,
      input_method: 'global',
      force,
    };
    const dragging = app.call('drag', drag);
    await expect
      .poll(async () => (await desktop.witness()).pointer.x)
      .toSatisfy((now: number) => now > x && now <= x + 20);

    await desktop.run('xdotool', 'mousemove_relative', 0, 100);

    expect((await dragging).receipt).toMatchObject(receipt);
  });
});
