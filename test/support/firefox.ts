import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TestDesktop } from './desktop.ts';

const quiet = {
  'browser.aboutwelcome.enabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'network.dns.disabled': true,
  'termsofuse.bypassNotification': true,
};

/** Opens a local page in an offline Firefox of its own. */
export async function launchFirefox(desktop: TestDesktop, url: string, title: string) {
  const profile = await mkdtemp(join(desktop.home, 'firefox-'));
  const lines = Object.entries(quiet).map(([name, value]) => `user_pref("${name}", ${value});`);
  await writeFile(join(profile, 'user.js'), lines.join('\n'));
  return desktop.launch('firefox-esr', ['--offline', '--no-remote', '--profile', profile, url], { title });
}
