import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Permissions } from '../../main/app/permissions.ts';
import type { AppState } from '../../main/app/shared/messages.ts';
import { moodOf } from '../../main/app/shared/wording.ts';
import { trayMenu } from '../../main/app/tray-menu.ts';
import { defaultSettings } from '../../main/store/settings-schema.ts';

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

beforeEach(() => void vi.useFakeTimers());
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
