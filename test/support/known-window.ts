import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TestDesktop } from './desktop.ts';

export type NativeToolkit = 'GTK 3' | 'GTK 4' | 'Qt 5' | 'Qt 6';

let launches = 0;

/** Opens the contract's known window in a toolkit. It also has a menu, a combo box, tabs and a modal dialog. */
export async function launchKnownWindow(
  desktop: TestDesktop,
  toolkit: NativeToolkit,
  { rows = 500, windows = 1, env = {} } = {},
) {
  const [name, version] = toolkit.toLowerCase().split(' ');
  const title = `Known window ${++launches}`;
  const args = [version!, title, String(rows), String(windows)];
  const app = await desktop.launchFixture(`accessibility/${name}.py`, args, { title, env });

  /** The app's own account of each change, such as "checked=true". */
  async function reports() {
    const lines = await readFile(join(desktop.home, `${title}.report`), 'utf8').catch(() => '');
    return lines.split('\n').filter(Boolean);
  }

  async function witness() {
    const all = await reports();
    const last = (key: string) => all.findLast((line) => line.startsWith(`${key}=`))?.slice(key.length + 1);
    const presses = all.filter((line) => line.startsWith('pressed=')).length;
    return {
      presses,
      checked: last('checked') === 'true',
      text: last('text'),
      number: Number(last('number')),
    };
  }

  return { ...app, reports, witness };
}
