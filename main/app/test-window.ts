import { app } from 'electron';
import { PageReport } from '../base/self-test.ts';
import { setUpPassingElectron } from './electron-setup.ts';
import { Page } from './page.ts';

async function show(): Promise<void> {
  await app.whenReady();
  app.setAccessibilitySupportEnabled(true);
  const page = new Page('self-test', { width: 420, height: 320, useContentSize: true, resizable: false });
  page.window.on('closed', () => process.exit(0));
  page.listen(PageReport, (report) => {
    if (!page.window.isVisible()) page.window.showInactive();
    console.log(JSON.stringify(report));
  });
}

/** Shows the self-test's page, and prints what reaches it, until the host that started this process lets go. */
export function showTestWindow(): void {
  setUpPassingElectron();
  process.stdin.on('close', () => process.exit(0)).resume();
  void show();
}
