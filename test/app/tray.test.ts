import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { riskPaths } from '../../main/safety/risk-paths.ts';
import { useApp } from '../support/app.ts';
import { useDesktop } from '../support/desktop.ts';
import { launchDiary } from '../support/diary.ts';

const desktop = useDesktop({ compositor: true });
const app = useApp(desktop, { OFFHAND_AUTO_SKY_CLICK: 'never', OFFHAND_TOOLS: 'record' });
const labels = async () => (await app.shell.menu()).map(({ label }) => label.trim());

test('started in the background, the app is a tray icon with no window and no renderer', async () => {
  await expect.poll(app.shell.tooltip).toBe('Offhand: Ready');
  expect(await labels()).toEqual([
    'Stop All Agents',
    'No client connected',
    'Window Recovery: Never',
    'Sky Click: Never (Locked)',
    'Real Pointer and Focus: Never',
    'Software Cursor',
    'Hide Cursor',
    'Launch at Login',
    'Open Offhand…',
    'Quit Offhand',
  ]);
  expect(await desktop.windows()).toEqual([]);
  expect(app.renderers()).toEqual([]);
});

test('a setting that the environment fixes is locked, and names its variable', async () => {
  const { items } = await app.shell.item('Sky Click');
  expect(items.filter(({ enabled }) => enabled)).toEqual([]);
  expect(items.at(-1)!.label).toBe('Set by OFFHAND_AUTO_SKY_CLICK');
});

test('a risk path says what it costs, and applies to the next call', async () => {
  const diary = await launchDiary(desktop);
  await desktop.minimize(diary);
  const client = await app.connect();
  onTestFinished(() => client.close());
  const recover = () => client.call('get_app_state', { app: diary.app, allow_window_recovery: true });
  const choose = async (level: string) => {
    await app.shell.choose('Window Recovery', level);
    await app.shell.item(`Window Recovery: ${level}`);
  };
  const { cost } = riskPaths.windowRecovery;
  const captions = (await app.shell.item('Window Recovery')).items.filter(({ enabled }) => !enabled);
  expect(captions.map(({ label }) => label).join(' ')).toBe(cost);
  expect((await recover()).receipt.code).toBe('risk_path_off');

  await choose('When a Call Asks');
  expect((await recover()).isError).toBe(false);
  expect(await desktop.isMinimized(diary)).toBe(false);
  await expect.poll(() => app.shell.notifications).toEqual([{ title: 'Window Recovery is on', body: cost }]);

  await desktop.minimize(diary);
  await choose('Never');
  expect((await recover()).receipt.code).toBe('risk_path_off');
});

test('the tray says so for as long as a recording is on', async () => {
  const diary = await launchDiary(desktop);
  const client = await app.connect();
  onTestFinished(() => client.close());
  await client.ok('record', { action: 'start', app: diary.app });
  await expect.poll(app.shell.tooltip).toBe('Offhand: Recording');
  await app.shell.item('A recording is on');
  await client.ok('record', { action: 'stop' });
  await expect.poll(app.shell.tooltip).toBe('Offhand: Ready');
});

test("a client's name stays one quoted line of text", async () => {
  const client = await app.connect({ name: 'R&D_bot\nQuit\u202e <b>' });
  await expect.poll(labels).toContain('“R&D_bot Quit <b>”');
  client.close();
  await expect.poll(labels).toContain('No client connected');
});

test('Launch at Login adds and removes an autostart entry that starts the app quietly', async () => {
  const entry = join(desktop.home, '.config/autostart/offhand.desktop');
  await app.shell.choose('Launch at Login');
  await expect.poll(async () => (await app.shell.item('Launch at Login')).checked).toBe(true);
  expect(readFileSync(entry, 'utf8')).toMatch(/^Exec=".*electron" .* "--background"$/m);
  await app.shell.choose('Launch at Login');
  await expect.poll(() => existsSync(entry)).toBe(false);
});

test('opening the app again shows the panel of the one that runs', async () => {
  expect(await app.run()).toMatchObject({ code: 0, stderr: expect.stringContaining('already running') });
  expect((await desktop.waitForWindow('Offhand')).pid).toBe(app.process.pid);
});

test('Quit ends the app and takes its socket away', async () => {
  const exit = once(app.process, 'exit');
  await app.shell.choose('Quit Offhand').catch(() => 'The app may be gone before it answers.');
  expect(await exit).toEqual([0, null]);
  expect(existsSync(app.paths.socket)).toBe(false);
});
