import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestDesktop } from '../support/desktop.ts';

/** A window with nothing in it, which gives its own account of raw input: "down 1 20,30", "key up a". */
export async function launchSlate(desktop: TestDesktop) {
  const file = join(mkdtempSync(join(desktop.home, 'slate-')), 'notes');
  const window = await desktop.launchFixture('slate.py', [file]);
  const all = () => readFileSync(file, 'utf8').split('\n').slice(0, -1);
  let seen = 0;
  const matching = (pattern: RegExp) =>
    all()
      .slice(seen)
      .filter((note) => pattern.test(note));
  return {
    ...window,
    forget: () => void (seen = all().length),
    /** Buttons, the wheel and keys since `forget`, but for the key without a symbol that loads GTK's keymap. */
    notes: () => matching(/^(?!move|drag|key up None)/),
    lastMove: () => matching(/^(move|drag)/).at(-1),
  };
}

export type Slate = Awaited<ReturnType<typeof launchSlate>>;
