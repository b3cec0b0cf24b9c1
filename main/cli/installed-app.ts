import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Command } from '../base/command.ts';
import { displaySwitches, hasDisplay } from '../base/display.ts';
import type { Context } from './context.ts';

/** The menu-bar app, if it is installed and has a display to appear on. */
export function showableApp(context: Context): Command | undefined {
  return hasDisplay(context.env) ? installedApp(context) : undefined;
}

export function installedApp({ app }: Context): Command | undefined {
  const isMac = process.platform === 'darwin';
  const places = isMac
    ? ['/', os.homedir()].map((root) => path.join(root, 'Applications/Offhand.app/Contents/MacOS/Offhand'))
    : ['/opt/Offhand/offhand'];
  const command = places.find((place) => fs.existsSync(place));
  return app ?? (command ? { command, args: displaySwitches } : undefined);
}
