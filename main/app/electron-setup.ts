import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { app, Menu } from 'electron';
import { servePages } from './page.ts';

/** What every run that opens a window needs before Electron is ready. */
export function setUpElectron(dataFolder: string): void {
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  app.setPath('userData', dataFolder);
  // A few small pages gain nothing from a GPU on Linux, where drivers often spoil see-through windows.
  if (process.platform === 'linux') app.disableHardwareAcceleration();
  // No approval covers the self-test's window, so no menu may lead from it to anywhere else.
  Menu.setApplicationMenu(null);
  app.on('window-all-closed', () => {});
  servePages();
  if (process.platform === 'darwin') app.setActivationPolicy('accessory');
}

/** For a short run beside the app, which holds the usual folder. */
export function setUpPassingElectron(): void {
  const dataFolder = mkdtempSync(join(tmpdir(), 'offhand-window-'));
  process.once('exit', () => rmSync(dataFolder, { recursive: true, force: true, maxRetries: 3 }));
  setUpElectron(dataFolder);
}
