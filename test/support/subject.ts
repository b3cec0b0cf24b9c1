import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseLine } from '../../main/store/log-entry.ts';
import type { TestDesktop } from './desktop.ts';
import type { TestHost } from './host.ts';

interface SubjectOptions {
  app?: string;
  title?: string;
  /** Of a button and a menu item. */
  label?: string;
  text?: string;
  password?: string;
  /** Another app's window, whose dialog this one is to be. */
  owner?: number;
  modal?: boolean;
  /** What the app does as soon as it has made a note, such as `{ 'down a': 'freeze' }`. */
  faults?: Record<string, 'freeze' | 'die' | 'close'>;
}

/** A form that notes all input: "press", "picked", "down a", "up a", "button down", "wheel", 'name "Sam"'. */
export async function launchSubject(desktop: TestDesktop, options: SubjectOptions = {}) {
  const file = join(mkdtempSync(join(desktop.home, 'subject-')), 'notes');
  const window = await desktop.launchFixture('subject.py', [file, JSON.stringify(options)]);
  const all = () => readFileSync(file, 'utf8').split('\n').slice(0, -1);
  let seen = 0;
  return {
    ...window,
    app: String(window.pid),
    forget: () => void (seen = all().length),
    notes: () => all().slice(seen),
  };
}
export type Subject = Awaited<ReturnType<typeof launchSubject>>;

export const pressButton = { locator: "getByRole('button', { name: 'Press' })" };
export const nameField = { locator: "getByLabel('Name')" };
export const passwordField = { locator: "getByLabel('Password')" };
export const onCanvas = { x: 500, y: 900, space: 'norm' };

export function logText({ paths }: TestHost) {
  return readFileSync(paths.log, 'utf8');
}

export function logOf(host: TestHost) {
  return logText(host).split('\n').flatMap(parseLine);
}
