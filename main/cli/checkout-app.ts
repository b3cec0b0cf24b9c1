import fs from 'node:fs';
import path from 'node:path';
import type { Command } from '../base/command.ts';
import { displaySwitches } from '../base/display.ts';

/** The menu-bar app of the checkout that was built into `dist`, once set-up has fetched its Electron. */
export function checkoutApp(dist: string): Command | undefined {
  const root = path.dirname(dist);
  const program = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron';
  const command = path.join(root, '.tools/electron', program);
  if (![command, path.join(dist, 'app.js')].every((file) => fs.existsSync(file))) return undefined;
  // Chromium's sandbox refuses to run as root.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return { command, args: [...sandbox, ...displaySwitches, root, `--node=${process.execPath}`] };
}
