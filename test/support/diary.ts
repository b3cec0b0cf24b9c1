import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Point, translate } from '../../main/base/geometry.ts';
import type { TestDesktop } from './desktop.ts';

interface Entry {
  /** Milliseconds since 1970. */
  at: number;
  click?: string;
  cursor?: Point | null;
  down?: number;
  up?: number;
}

const buttons = { Near: { x: 100, y: 100 }, Far: { x: 500, y: 300 } };

/** A window with two buttons and no text field, so that typing into it takes real key events. */
export async function launchDiary(desktop: TestDesktop, name = 'Diary') {
  const file = join(mkdtempSync(join(desktop.home, 'diary-')), 'diary.jsonl');
  const window = await desktop.launchFixture('diary.py', [file, name]);
  const entries = (): Entry[] =>
    readFileSync(file, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return {
    ...window,
    app: String(window.pid),
    clicks: () => entries().filter(({ click }) => click),
    keys: () => entries().filter(({ click }) => !click),
    /** The arguments of a click on a button. */
    target: (button: keyof typeof buttons) => ({
      app: String(window.pid),
      locator: `getByRole('button', { name: '${button}' })`,
    }),
    pointOf: async (button: keyof typeof buttons) => translate(buttons[button], await desktop.frame(window)),
  };
}

export type Diary = Awaited<ReturnType<typeof launchDiary>>;
