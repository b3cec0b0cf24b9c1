import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { prepareHome, statePaths } from '../../main/store/home.ts';
import { scratchFolder } from '../support/scratch.ts';

test('the state folder is ~/.offhand unless OFFHAND_HOME moves it', () => {
  expect(statePaths({ HOME: '/h' }).socket).toBe('/h/.offhand/offhand.sock');
  expect(statePaths({ HOME: '/h', OFFHAND_HOME: '~/other' }).settings).toBe('/h/other/settings.json');
  expect(statePaths({ HOME: '/h', OFFHAND_HOME: '/a/b/' }).log).toBe('/a/b/actions.jsonl');
});

test('it is made private, whether new or not', () => {
  const OFFHAND_HOME = join(scratchFolder(), 'a/b');
  const mode = () => fs.statSync(prepareHome({ OFFHAND_HOME }).home).mode & 0o777;
  expect(mode()).toBe(0o700);
  fs.chmodSync(OFFHAND_HOME, 0o755);
  expect(mode()).toBe(0o700);
});

test('a folder that all users share is refused and left as it is', () => {
  const OFFHAND_HOME = scratchFolder();
  fs.chmodSync(OFFHAND_HOME, 0o1777);
  expect(() => prepareHome({ OFFHAND_HOME })).toThrow('is shared by all users');
  expect(fs.statSync(OFFHAND_HOME).mode & 0o7777).toBe(0o1777);
});

test("another user's folder is refused", () => {
  const OFFHAND_HOME = scratchFolder();
  const getuid = vi.spyOn(process, 'getuid').mockReturnValue(fs.statSync(OFFHAND_HOME).uid + 1);
  onTestFinished(() => getuid.mockRestore());
  expect(() => prepareHome({ OFFHAND_HOME })).toThrow('belongs to another user');
});

test('a file, or a path too long for a socket, is refused with the way out', () => {
  const file = join(scratchFolder(), 'file');
  fs.writeFileSync(file, '');
  expect(() => prepareHome({ OFFHAND_HOME: file })).toThrow('is a file');
  expect(() => prepareHome({ OFFHAND_HOME: `${file}${'é'.repeat(45)}` })).toThrow(/too long.*shorter folder/);
});
