import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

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
