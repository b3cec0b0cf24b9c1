import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, onTestFinished } from 'vitest';
import type { InputEvent } from '../../main/desktop/input.ts';
import { openMacDesktop } from '../../main/desktop/macos/index.ts';
import { openForm } from './mac/form.ts';
import type { Mac } from './mac/mac.ts';
import { program, standInTest as test, startMac } from './mac/session.ts';

const press = { type: 'invoke', action: 'press' } as const;
const signal = (mac: Mac, name: NodeJS.Signals) => process.kill(mac.helpers[0]!, name);

const holding: InputEvent[] = [
  { type: 'focus', on: true },
  { type: 'key', key: 'shift', down: true, modifiers: ['shift'], buttons: [] },
  {
    type: 'button',
    button: 'left',
    down: true,
    count: 1,
    point: { x: 120, y: 90 },
    modifiers: ['shift'],
    buttons: ['left'],
  },
];
const letGo = [
  { type: 'leftUp', flags: 0, windowLocation: { x: 20, y: 10 } },
  { type: 'keyUp', key: 56, flags: 0 },
  { type: 'deactivate' },
];
/** What was posted after the three focus records and the two presses. */
const afterHolding = (mac: Mac) => mac.posted.slice(5);

describe('the helper', () => {
  test.for(['SIGKILL', 'SIGSTOP'] as const)(
    'given %s in mid-action leaves it unknown, and the next call works',
    async (name) => {
      const { mac, desktop, listed, find } = await startMac();
      const form = openForm(mac);
      const [window, { handle }] = [await listed(form.window), await find(form.window, 'button', 'Save')];
      form.save.on('AXPress', () => form.state.presses++ === 0 && signal(mac, name) && new Promise(() => {}));
      await expect(desktop.perform(window, handle, press)).rejects.toMatchObject({
        code: 'desktop_unavailable',
        maybeSent: true,
      });
      expect(form.state.presses).toBe(1);

      const fresh = await find(form.window, 'button', 'Save');
      await expect(desktop.perform(window, handle, press)).rejects.toMatchObject({
        code: 'stale_element',
        maybeSent: false,
      });
      await desktop.perform(window, fresh.handle, press);
      expect(form.state.presses).toBe(2);
      await expect.poll(() => mac.helpers).toHaveLength(1);
    },
  );

  test.for(['SIGKILL', 'SIGTERM', 'closing'] as const)(
    'lets go of what it holds, once, on %s',
    async (end) => {
      const { mac, desktop, listed } = await startMac();
      await desktop.sendInput(await listed(openForm(mac).window), 'app_post', holding);
      await desktop.watchPerson(true);
      if (end !== 'closing') {
        signal(mac, end);
        await expect.poll(() => afterHolding(mac)).toMatchObject(letGo);
      }
      await desktop.close();
      expect(afterHolding(mac)).toMatchObject(letGo);
      await expect.poll(() => mac.helpers).toEqual([]);
    },
  );

  test('lets go and leaves when Offhand itself is killed', async () => {
    const { mac } = await startMac();
    const { window } = openForm(mac);
    const script = `
      const { openMacDesktop } = await import(${JSON.stringify(import.meta.resolve('../../main/desktop/macos/index.ts'))});
      const desktop = await openMacDesktop({ helperPath: ${JSON.stringify(program('offhand-helper'))}, env: process.env });
      const window = (await desktop.scene()).windows.find(({ id }) => id === ${window.id});
      await desktop.sendInput(window, 'app_post', ${JSON.stringify(holding)});
      process.kill(process.pid, 'SIGKILL');`;
    await once(
      spawn(process.execPath, ['--input-type=module', '-e', script], { env: mac.env, stdio: 'inherit' }),
      'exit',
    );
    await expect.poll(() => mac.helpers).toEqual([]);
    expect(afterHolding(mac)).toMatchObject(letGo);
  });

  test('releases nothing that was already released', async () => {
    const { mac, desktop, listed } = await startMac();
    const window = await listed(openForm(mac).window);
    await desktop.sendInput(window, 'app_post', holding);
    const undone = holding.map((event) => ({ ...event, on: false, down: false }));
    await desktop.sendInput(window, 'app_post', undone.toReversed());
    await desktop.close();
    expect(afterHolding(mac).map(({ type }) => type)).toEqual(['leftUp', 'keyUp', 'deactivate']);
  });

  test('goes on watching the person and the window after a restart', async () => {
    const { mac, desktop, listed } = await startMac();
    const form = openForm(mac);
    await desktop.watch(await listed(form.window));
    await desktop.watchPerson(true);
    const heard = new Set();
    desktop.events.subscribe(({ type }) => heard.add(type));
    signal(mac, 'SIGKILL');
    await expect.poll(() => desktop.pointer()).toEqual(mac.pointer);
    await expect
      .poll(() => {
        form.subscribe.change('AXValue', 1);
        mac.tap({ type: 10, fields: { 9: 53 } });
        return [...heard];
      })
      .toEqual(expect.arrayContaining(['tree', 'escape']));
  });

  test('shows in the checks when it is missing', async () => {
    const desktop = await openMacDesktop({ helperPath: '/no/such/helper', env: {} });
    onTestFinished(() => desktop.close());
    const detail = expect.stringContaining('Reinstall Offhand');
    expect(await desktop.checks()).toEqual([{ name: 'macOS helper', status: 'failed', detail }]);
    await expect(desktop.writeClipboard({ text: '' })).rejects.toMatchObject({ maybeSent: false });
  });
});

describe('permissions', () => {
  const missing = (pane: string) => ({
    code: 'permission_missing',
    maybeSent: false,
    message: expect.stringContaining(`Turn on Offhand in System Settings > Privacy & Security > ${pane}`),
  });

  test('without Accessibility, reads and input are refused until it is granted', async () => {
    const { mac, desktop, listed, nodes } = await startMac();
    mac.grants.accessibility = false;
    const form = openForm(mac);
    const window = await listed(form.window);
    await desktop.watchPerson(true);
    await expect(nodes(form.window)).rejects.toMatchObject(missing('Accessibility'));
    await expect(desktop.sendInput(window, 'app_post', holding)).rejects.toMatchObject(
      missing('Accessibility'),
    );
    expect(await desktop.checks()).toMatchObject([
      {},
      { name: 'Accessibility', status: 'failed' },
      {},
      {},
      { status: 'warning' },
    ]);
    expect((await desktop.captureWindow(window, window.frame)).width).toBe(800);

    mac.grants.accessibility = true;
    expect((await nodes(form.window)).map(({ name }) => name)).toContain('Save');
    expect((await desktop.checks()).filter(({ status }) => status !== 'ok')).toEqual([]);
    expect(mac.isTapOn).toBe(true);
    await expect.poll(() => mac.helpers).toHaveLength(1);
  });

  test('without Screen Recording, all but pixels works, titles included, and handles outlast a refusal', async () => {
    const { mac, desktop, listed, find } = await startMac();
    mac.grants.screenRecording = false;
    const form = openForm(mac);
    const { handle } = await find(form.window, 'button', 'Save');
    form.window.element.attributes.AXTitle = 'Renamed';
    await expect.poll(() => listed(form.window)).toMatchObject({ title: 'Renamed' });

    const window = await listed(form.window);
    const capture = () => desktop.captureWindow(window, window.frame);
    await expect(capture()).rejects.toMatchObject(missing('Screen & System Audio Recording'));
    expect(await desktop.checks()).toContainEqual(
      expect.objectContaining({ name: 'Screen Recording', status: 'warning' }),
    );
    await desktop.perform(window, handle, press);
    expect(form.state.presses).toBe(1);

    mac.grants.screenRecording = true;
    expect((await capture()).width).toBe(800);
  });

  test('secure input is reported, since it hides the Escape key', async () => {
    const { mac, desktop } = await startMac();
    mac.secureInput = true;
    expect((await desktop.checks()).at(-1)).toMatchObject({ name: 'Stop by Escape', status: 'warning' });
  });
});
