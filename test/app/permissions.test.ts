import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { Permissions } from '../../main/app/permissions.ts';
import type { AppState } from '../../main/app/shared/messages.ts';
import { moodOf } from '../../main/app/shared/wording.ts';
import { trayMenu } from '../../main/app/tray-menu.ts';
import { findProgram } from '../../main/desktop/processes.ts';
import { defaultSettings } from '../../main/store/settings-schema.ts';
import { checkout } from '../support/app.ts';
import { chromiumFlags } from '../support/desktop.ts';

const quiet: AppState = {
  stopped: false,
  working: false,
  recording: false,
  clients: [],
  questions: [],
  permissions: [],
  settings: defaultSettings,
  locked: {},
  launchAtLogin: false,
  problems: [],
};

function fakeMac() {
  const granted = new Set<string>();
  const system = { isGranted: (id: string) => granted.has(id), prompt: vi.fn(), openSettings: vi.fn() };
  return { granted, system, permissions: new Permissions(system) };
}

const labels = (state: AppState) =>
  trayMenu(state, { run() {}, openPanel() {}, quit() {} }).map(({ label }) => label);

beforeEach(() => void vi.useFakeTimers({ toFake: ['setInterval'] }));
afterEach(() => void vi.useRealTimers());

test('Linux has nothing to grant and nothing to poll', () => {
  expect(new Permissions().current).toEqual([]);
  expect(vi.getTimerCount()).toBe(0);
});

test('a grant and its withdrawal are each noticed once', () => {
  const { granted, permissions } = fakeMac();
  const seen: boolean[][] = [];
  permissions.changed.subscribe(() => seen.push(permissions.current.map((one) => one.granted)));
  granted.add('accessibility');
  vi.advanceTimersByTime(10_000);
  granted.clear();
  vi.advanceTimersByTime(10_000);
  expect(seen).toEqual([
    [true, false],
    [false, false],
  ]);
});

test("Grant shows the system's request first, and System Settings after that", () => {
  const { system, permissions } = fakeMac();
  permissions.request('screen');
  expect(system.openSettings).not.toHaveBeenCalled();
  permissions.request('screen');
  expect(system.prompt).toHaveBeenCalledExactlyOnceWith('screen');
  expect(system.openSettings).toHaveBeenCalledExactlyOnceWith('screen');
});

test('the tray asks for attention until Accessibility is granted, and only offers Screen Recording', () => {
  const { granted, permissions } = fakeMac();
  const state = () => ({ ...quiet, permissions: permissions.current });
  expect(moodOf(state())).toBe('needs-permission');
  expect(labels(state())).toContain('Grant Accessibility Permission…');
  granted.add('accessibility');
  vi.advanceTimersByTime(2000);
  expect(moodOf(state())).toBe('idle');
  expect(labels(state()).filter((label) => label?.startsWith('Grant'))).toEqual([
    'Grant Screen Recording Permission…',
  ]);
});

test('the first-run screen gives each permission its purpose, a Grant button and a live status', async () => {
  const browser = await chromium.launch({
    executablePath: findProgram('chromium', process.env),
    args: chromiumFlags,
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 960, height: 600 } });
  const requests: unknown[] = [];
  await page.route('**', (route) =>
    route.fulfill({ path: join(checkout, 'dist', new URL(route.request().url()).pathname) }),
  );
  await page.exposeFunction('record', (request: unknown) => requests.push(request));
  await page.addInitScript(
    'host = { subscribe: (listener) => (deliver = listener), send: (request) => record(request) }',
  );
  await page.goto('http://localhost/renderer/panel/index.html');
  const deliver = (message: object) => page.evaluate(`deliver(${JSON.stringify(message)})`);

  const { granted, permissions } = fakeMac();
  const showState = () => deliver({ type: 'state', state: { ...quiet, permissions: permissions.current } });
  await showState();
  await deliver({ type: 'pane', pane: 'setup' });
  await page.getByText('Needs Permission').waitFor();
  await page.getByText('To read what apps show').waitFor();
  await page.getByRole('button', { name: 'Grant Accessibility' }).click();
  await expect.poll(() => requests).toEqual([{ type: 'grant', permission: 'accessibility' }]);

  granted.add('accessibility');
  vi.advanceTimersByTime(2000);
  await showState();
  await page.getByRole('listitem').filter({ hasText: 'Accessibility' }).getByText('Granted').waitFor();
  expect(await page.getByRole('button', { name: 'Grant' }).count()).toBe(1);
});
