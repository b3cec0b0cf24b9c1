import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startBridge } from '../../main/bridge.ts';
import { Launched } from '../../main/safety/launched.ts';
import { whyOffLimits } from '../../main/safety/sensitive-apps.ts';
import { expectRefused } from '../support/bridge.ts';
import { fixture, useDesktop } from '../support/desktop.ts';
import { TestClient, useHost } from '../support/host.ts';
import { decode } from '../support/pictures.ts';
import { scratchFolder } from '../support/scratch.ts';
import { launchSubject, pressButton, type Subject } from '../support/subject.ts';
import { type Answered, callEveryTool, learn, notRefused, profiles, type Reach } from './every-tool.ts';

const desktop = useDesktop();
const secrets = { title: 'Private title', label: 'Private label', text: 'Private text' };
let theirs: Subject;
let vault: Subject;

beforeAll(async () => {
  const folder = join(desktop.home, '.local/share/applications');
  mkdirSync(folder, { recursive: true });
  for (const app of ['Ours', 'Bitwarden']) {
    const command = `/usr/bin/python3 -B "${fixture('subject.py')}" "${join(desktop.home, 'notes')}"`;
    writeFileSync(
      join(folder, `${app}.desktop`),
      `[Desktop Entry]\nType=Application\nName=${app}\nExec=${command}\n`,
    );
  }
  theirs = await launchSubject(desktop, { app: 'Journal', ...secrets });
  vault = await launchSubject(desktop, { app: 'KeePassXC', ...secrets });
  await desktop.cover();
});

const useAccess = (OFFHAND_APP_ACCESS: string) =>
  useHost(() => ({ ...desktop.env, OFFHAND_TOOLS: 'all', OFFHAND_APP_ACCESS }));

/** A client that was never let in has no state or frame to aim with, so those calls fail sooner. */
function expectKeptOut(results: Answered[], reaches: Reach[]) {
  const aimed = results.filter(({ reach }) => reaches.includes(reach));
  const unaimed = ({ receipt }: Answered) => ['stale_state', 'stale_frame'].includes(receipt.code!);
  expect(
    notRefused(
      aimed.filter((result) => !unaimed(result)),
      'access_denied',
    ),
  ).toEqual([]);
  expect(results.filter(({ text }) => text.includes('Private')).map(({ label }) => label)).toEqual([]);
}

async function expectUntouched() {
  expect([theirs.notes(), vault.notes()]).toEqual([[], []]);
  await desktop.expectUndisturbed();
}

describe('under "ask", with nobody to ask', () => {
  const host = useAccess('ask');

  test.each(profiles)('no %s tool reaches an app, even after settings.json approves it', async (tools) => {
    const approvals = ['app:journal', 'clipboard'].map((key) => ({
      key,
      label: key,
      grantedAt: '2027-01-01',
    }));
    writeFileSync(host.paths.settings, JSON.stringify({ version: 1, appAccess: 'all', approvals }));
    expectKeptOut(await callEveryTool(await host.connect({ tools }), tools, theirs), ['app', 'ability']);
    await expectUntouched();
  });

  test('titles cannot be guessed by searching, and no app is started', async () => {
    const client = await host.connect();
    expect((await client.ok('list_apps', { query: 'Private' })).text).toBe('No app matches.');
    expectRefused(await client.call('open_app', { app: 'Ours' }), 'access_denied');
    expectRefused(await client.call('open_app', { app: 'Journal', path: '/bin/true' }), 'access_denied');
  });
});

describe('under "opened"', () => {
  const host = useAccess('opened');

  test.each(profiles)('no %s tool reaches or mentions what the connection did not start', async (tools) => {
    const results = await callEveryTool(await host.connect({ tools }), tools, theirs);
    expectKeptOut(results, ['app', 'display', 'ability']);
    expect(results.filter(({ raw }) => /Journal|KeePass/.test(JSON.stringify(raw)))).toEqual([]);
    await expectUntouched();
  });

  test("an app of its own opens no other, and is no other connection's", async () => {
    const client = await host.connect();
    const { window_id } = (await client.ok('open_app', { app: 'Ours', args: ['{"app":"Journal"}'] })).receipt;
    const ours = (await desktop.windows()).find(({ id }) => id === window_id)!;
    onTestFinished(() => void process.kill(ours.pid));
    await desktop.cover();

    expect((await client.ok('get_app_state', { app: 'Journal' })).text).toContain(`window ${ours.id}`);
    expect((await client.ok('list_apps')).text.match(/window \d+/g)).toEqual([`window ${ours.id}`]);
    expectKeptOut(await callEveryTool(client, 'offhand', theirs, ['app', 'display', 'ability']), [
      'app',
      'display',
      'ability',
    ]);
    expectRefused(
      await (await host.connect()).call('get_app_state', { app: String(ours.pid) }),
      'access_denied',
    );

    // A refusal reads the same whether or not something is there.
    const answer = async (tool: string, args: object) => {
      const { text, receipt } = await client.call(tool, args);
      return { text: text.replace(/\d+/g, 'N'), receipt };
    };
    expect(await answer('get_app_state', { app: theirs.app })).toEqual(
      await answer('get_app_state', { app: '1' }),
    );
    expect(await answer('screenshot', { window_id: theirs.id })).toEqual(
      await answer('screenshot', { window_id: 1 }),
    );
    expect(await answer('click', { x: 9, y: 99, space: 'desktop' })).toEqual(
      await answer('click', { x: -9, y: -9, space: 'desktop' }),
    );
    await expectUntouched();
  });
});

test('a connection forgets a process that it started once that ends, since another may get its number', async () => {
  const [ending, lasting] = [spawn('cat'), spawn('cat')];
  const launched = new Launched();
  onTestFinished(() => {
    launched.clear();
    lasting.kill();
  });
  for (const { pid } of [lasting, ending]) launched.add(pid!);
  ending.kill();

  await expect.poll(() => launched.has(ending.pid!)).toBe(false);
  expect(launched.has(lasting.pid!)).toBe(true);
});

test('once an approval is withdrawn, the states, frames and indices from before open nothing', async () => {
  const bridge = await startBridge({
    env: { ...desktop.env, OFFHAND_HOME: scratchFolder(), OFFHAND_TOOLS: 'all' },
  });
  onTestFinished(() => bridge.close());
  await desktop.cover();
  for (const profile of profiles) {
    bridge.settings.update({
      approvals: [{ key: 'app:journal', label: 'Journal', grantedAt: '2027-01-01' }],
    });
    const client = await TestClient.connect(bridge.paths[profile === 'zcode' ? 'zcodeSocket' : 'socket']);
    const aim = await learn(client, profile, theirs);
    bridge.settings.update({ approvals: [] });
    expect(notRefused(await callEveryTool(client, profile, aim, ['app']), 'access_denied')).toEqual([]);
  }
  await expectUntouched();
});

describe('under "all"', () => {
  const host = useAccess('all');

  test.each(profiles)('no %s tool reaches a password manager', async (tools) => {
    await desktop.cover();
    expectKeptOut(await callEveryTool(await host.connect({ tools }), tools, vault, ['app']), ['app']);
    await expectUntouched();
  });

  test('a password manager is not started, by name or by path', async () => {
    const client = await host.connect();
    for (const args of [
      { app: 'bitwarden' },
      { path: '/opt/1Password/1password' },
      { app: '/usr/bin/keepassxc' },
    ]) {
      expectRefused(await client.call('open_app', args), 'access_denied');
    }
  });

  test.each([false, true])(
    'a password prompt is no part of the window that owns it (modal: %s)',
    async (modal) => {
      const owner = await launchSubject(desktop);
      onTestFinished(() => owner.quit());
      await desktop.cover();
      const client = await host.connect();
      const { app } = owner;
      const before = await decode((await client.ok('screenshot', { app })).images[0]!);
      const prompt = await launchSubject(desktop, { app: 'pinentry', owner: owner.id, modal, ...secrets });
      onTestFinished(() => prompt.quit());
      await desktop.move(prompt, 20, 40);
      await desktop.cover();

      const after = await decode((await client.ok('screenshot', { app })).images[0]!);
      expect([after.width, after.height]).toEqual([before.width, before.height]);
      expectRefused(
        await client.call('get_app_state', { window_id: prompt.id, app: prompt.app }),
        'access_denied',
      );
      expectRefused(
        await client.call('click', { app, x: 60, y: 120, space: 'desktop' }),
        modal ? 'access_denied' : 'out_of_view',
      );
      const results = [
        await client.call('click', { app, ...pressButton }),
        await client.call('type_text', { app, text: 'x' }),
        await client.ok('get_app_state', { app }),
        await client.ok('read_text', { app }),
      ];
      expect(results.map(({ receipt }) => receipt.code).slice(0, 2)).toEqual(
        Array(2).fill(modal ? 'access_denied' : undefined),
      );
      expect(results.map(({ text }) => text).join()).not.toContain('Private');
      expect(prompt.notes()).toEqual([]);
      await desktop.expectUndisturbed();
    },
  );
});

test.each([
  'com.1password.1password',
  'com.agilebits.onepassword7',
  'com.bitwarden.desktop',
  'com.dashlane.dashlanephonefinal',
  'com.lastpass.LastPass',
  'com.nordsec.nordpass',
  'me.proton.pass.electron',
  'org.keepassxc.KeePassXC',
  'com.apple.Passwords',
  'com.apple.keychainaccess',
  'com.apple.SecurityAgent',
  'com.apple.systempreferences',
  'polkit-gnome-authentication-agent-1',
])('%s is off limits by its id alone', (id) => {
  expect(whyOffLimits({ id, name: 'Harmless', aliases: [] })).toBeDefined();
});
