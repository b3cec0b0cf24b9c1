import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { app } from 'electron';
import { backgroundSwitch } from '../base/display.ts';
import { writeAtomically } from '../base/files.ts';
import { appCommand } from './own-command.ts';

function autostartFile(): string {
  return join(app.getPath('appData'), 'autostart', 'offhand.desktop');
}

/** A desktop entry unescapes its value once as a string, and then once more as a quoted word. */
function quoted(word: string): string {
  const escaped = word.replace(/["`$\\]/g, '\\$&').replaceAll('\\', '\\\\');
  return `"${escaped.replaceAll('%', '%%')}"`;
}

export function launchesAtLogin(): boolean {
  return process.platform === 'darwin' ? app.getLoginItemSettings().openAtLogin : existsSync(autostartFile());
}

/** Whether a launcher or a login started the app. A login item on macOS has no arguments, and knows once it is ready. */
export function startedInBackground(): boolean {
  if (process.argv.includes(backgroundSwitch)) return true;
  return process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
}

/** Electron does not say when macOS has refused. */
function setLoginItem(openAtLogin: boolean): void {
  app.setLoginItemSettings({ openAtLogin });
  if (launchesAtLogin() !== openAtLogin)
    throw new Error('macOS refused: set it in System Settings > General > Login Items');
}

export function setLaunchAtLogin(on: boolean): void {
  if (process.platform === 'darwin') return setLoginItem(on);
  const file = autostartFile();
  if (!on) return rmSync(file, { force: true });
  mkdirSync(dirname(file), { recursive: true });
  const { command, args } = appCommand();
  const exec = [command, ...args, backgroundSwitch].map(quoted).join(' ');
  writeAtomically(file, `[Desktop Entry]\nType=Application\nName=Offhand\nExec=${exec}\n`);
}
