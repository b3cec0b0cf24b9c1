import { mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { expect } from 'vitest';
import { openLinuxDesktop } from '../../main/desktop/linux/index.ts';
import type { TestDesktop } from './desktop.ts';

/** A LibreOffice profile that opens no tip of the day, which would take the focus unprompted. */
export async function withoutTips(home: string) {
  const profile = join(home, '.config/libreoffice/4/user');
  await mkdir(profile, { recursive: true });
  await writeFile(
    join(profile, 'registrymodifications.xcu'),
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
      <item oor:path="/org.openoffice.Office.Common/Misc">
        <prop oor:name="ShowTipOfTheDay" oor:op="fuse"><value>false</value></prop>
      </item>
    </oor:items>`,
  );
}

/** LibreOffice drops input until it has loaded, and then raises itself once more, so this waits for `sign`. */
async function launchOffice(desktop: TestDesktop, args: string[], title: string, sign: string) {
  await withoutTips(desktop.home);
  const app = await desktop.launch('soffice', ['--norestore', '--nologo', ...args], { title });
  const driver = await openLinuxDesktop(desktop.env);
  const window = (await driver.scene()).windows.find(({ id }) => id === app.id)!;
  const read = async () =>
    JSON.stringify(await driver.readTree(window, { scope: 'visible', maxNodes: 2_000 }));
  await expect.poll(read, { timeout: 60_000 }).toContain(sign);
  await driver.close();
  return app;
}

/** Opens a CSV file. */
export function launchCalc(desktop: TestDesktop, file: string) {
  return launchOffice(desktop, ['--infilter=CSV:44,34,76', file], basename(file), '"A1"');
}

/** Opens an empty document. */
export function launchWriter(desktop: TestDesktop) {
  return launchOffice(desktop, ['--writer'], 'Writer', 'Untitled 1 - LibreOffice Document');
}
