import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { app, Menu } from 'electron';
import { servePages } from './page.ts';

/** What every run that opens a window needs before Electron is ready. */
export function setUpElectron(dataFolder: string): void {
  app.setPath('userData', dataFolder);
  // A few small pages gain nothing from a GPU on Linux, where drivers often spoil see-through windows.
  if (process.platform === 'linux') app.disableHardwareAcceleration();
  Menu.setApplicationMenu(null);
  app.on('window-all-closed', () => {});
  servePages();
  if (process.platform !== 'darwin') return;
  app.setActivationPolicy('accessory');
  // On macOS the menu is never seen, but its shortcuts for copying and closing work.
  const roles = [{ role: 'appMenu' }, { role: 'fileMenu' }, { role: 'editMenu' }] as const;
  void app.whenReady().then(() => Menu.setApplicationMenu(Menu.buildFromTemplate([...roles])));
}

/** For a short run beside the app, which holds the usual folder. */
export function setUpPassingElectron(): void {
  const dataFolder = mkdtempSync(join(tmpdir(), 'offhand-window-'));
  process.once('exit', () => rmSync(dataFolder, { recursive: true, force: true, maxRetries: 3 }));
  setUpElectron(dataFolder);
}
