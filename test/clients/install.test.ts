import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parseJsonc } from '../../main/base/jsonc.ts';
import { clientConfigs } from '../../main/clients/catalog.ts';
import { clientIds, type ClientId } from '../../main/clients/ids.ts';
import { clientStatuses, installClient } from '../../main/clients/index.ts';
import { parseToml } from '../../main/clients/toml.ts';
import { fillDisk } from '../support/full-disk.ts';
import { offhand, run } from '../support/host.ts';
import { scratchFolder } from '../support/scratch.ts';

const self = { command: '/My Apps/offhand', args: [] };
const entry = { command: self.command, args: ['mcp'] };
const hookLine = "'/My Apps/offhand' turn-ended";

function setUp(files: Record<string, string | Buffer> = {}, variables: NodeJS.ProcessEnv = {}) {
  const env = { HOME: scratchFolder(), ...variables };
  const at = (name: string) => join(env.HOME, name);
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  }
  const text = (name: string) => fs.readFileSync(at(name), 'utf8');
  return {
    env,
    at,
    text,
    data: (name: string) => (name.endsWith('.toml') ? parseToml : parseJsonc)(text(name)) as any,
    install: (id: ClientId, command = self) => installClient(id, command, env),
    state: (id: ClientId) => clientStatuses(self, env).find((status) => status.id === id)!.state,
  };
}

test.for(clientIds)('%s gets Offhand once, however often it is installed', (id) => {
  const { install, state } = setUp();
  expect(state(id)).toBe('missing');
  expect(install(id).changed).not.toEqual([]);
  expect(state(id)).toBe('installed');
  expect(install(id)).toMatchObject({ changed: [], notes: [] });
});

test.for(['/Volumes/Offhand 0.1.0-universal', '/private/var/folders/x/T/AppTranslocation/1A2B/d'])(
  'an app in %s is not installed, since that path will not last',
  (folder) => {
    const { install, state } = setUp();
    const command = `${folder}/Offhand.app/Contents/Resources/bin/offhand`;
    expect(() => install(clientIds[0], { command, args: [] })).toThrow('drag it into Applications');
    expect(state(clientIds[0])).toBe('missing');
  },
);

test('each client gets the entry and the hook in its own form', () => {
  const { env, install, data } = setUp();
  for (const id of clientIds) install(id);
  const grouped = [{ hooks: [{ type: 'command', command: hookLine }] }];
  const inApps = (id: ClientId) => data(clientConfigs(env)[id].file.slice(env.HOME.length));
  expect(data('.claude.json')).toEqual({ mcpServers: { offhand: entry } });
  expect(data('.claude/settings.json')).toEqual({ hooks: { Stop: grouped } });
  expect(inApps('claude-desktop')).toEqual({ mcpServers: { offhand: entry } });
  expect(inApps('vscode')).toEqual({ servers: { offhand: { ...entry, type: 'stdio' } } });
  expect(data('.cursor/mcp.json')).toEqual({ mcpServers: { offhand: entry } });
  expect(data('.cursor/hooks.json')).toEqual({ version: 1, hooks: { stop: [{ command: hookLine }] } });
  expect(data('.gemini/settings.json')).toEqual({
    mcpServers: { offhand: entry },
    hooks: { AfterAgent: grouped },
  });
  expect(data('.codex/config.toml')).toMatchObject({
    notify: [self.command, 'turn-ended'],
    mcp_servers: { offhand: entry },
  });
});

test('files are looked for where each platform and client keeps them', () => {
  const mac = clientConfigs({ HOME: '/h' }, 'darwin');
  expect(mac['claude-desktop'].file).toBe('/h/Library/Application Support/Claude/claude_desktop_config.json');
  expect(mac.vscode.file).toBe('/h/Library/Application Support/Code/User/mcp.json');
  expect(clientConfigs({ HOME: '/h' }, 'linux').vscode.file).toBe('/h/.config/Code/User/mcp.json');
  const moved = clientConfigs(
    { HOME: '/h', XDG_CONFIG_HOME: '/x', CODEX_HOME: '/c', CLAUDE_CONFIG_DIR: '/d' },
    'linux',
  );
  expect([moved.vscode.file, moved.codex.file, moved['claude-code'].file]).toEqual([
    '/x/Code/User/mcp.json',
    '/c/config.toml',
    '/d/.claude.json',
  ]);
  expect(moved.codex.defaults).toMatchObject({ env_vars: expect.arrayContaining(['DISPLAY']) });
});

test('comments, a BOM, CRLF, the mode and a link all survive', () => {
  const head = '\uFEFF{\r\n  // mine\r\n  "mcpServers": {\r\n    "other": {"command": "x"}';
  const { at, install, text } = setUp({
    'dotfiles/mcp.json': `${head} // keep\r\n  }\r\n}\r\n`,
    '.cursor/other': '',
  });
  fs.chmodSync(at('dotfiles/mcp.json'), 0o640);
  fs.symlinkSync('../dotfiles/mcp.json', at('.cursor/mcp.json'));
  install('cursor');
  expect(text('dotfiles/mcp.json')).toContain(`${head}, // keep\r\n    "offhand": {\r\n`);
  expect(text('dotfiles/mcp.json')).not.toMatch(/[^\r]\n/);
  expect(fs.lstatSync(at('.cursor/mcp.json')).isSymbolicLink()).toBe(true);
  expect(fs.statSync(at('dotfiles/mcp.json')).mode & 0o777).toBe(0o640);
});

test("a moved Offhand updates its entry and hook, and keeps the person's additions", () => {
  const theirs = { hooks: [{ type: 'command', command: 'say done' }] };
  const old = { command: '/old/offhand', args: ['mcp', '--tools', 'zcode'], timeout: 5 };
  const hooks = {
    AfterAgent: [theirs, { hooks: [{ type: 'command', command: '/old/offhand turn-ended' }] }],
  };
  const { install, data, state } = setUp({
    '.gemini/settings.json': JSON.stringify({ mcpServers: { offhand: old }, hooks }),
  });
  expect(state('gemini')).toBe('outdated');
  expect(install('gemini').notes).toEqual(['The entry used to run: /old/offhand mcp --tools zcode']);
  expect(data('.gemini/settings.json')).toEqual({
    mcpServers: { offhand: { ...old, command: self.command } },
    hooks: { AfterAgent: [theirs, { hooks: [{ type: 'command', command: hookLine }] }] },
  });
});

test("Codex's one notify slot is left to whoever has it", () => {
  const before = '# mine\nnotify = ["open-computer-use", "turn-ended"]\n\n[tui]\ntheme = "dark" # eyes\n';
  const { install, text } = setUp({ '.codex/config.toml': before });
  expect(install('codex').notes).toEqual([expect.stringContaining('notify is in use')]);
  expect(text('.codex/config.toml')).toContain(`${before}\n[mcp_servers.offhand]\n`);
});

test('a state folder that was moved is passed to the server and the hook', () => {
  const { install, data } = setUp({}, { OFFHAND_HOME: '/state' });
  install('codex');
  expect(data('.codex/config.toml')).toMatchObject({
    notify: ['env', 'OFFHAND_HOME=/state', self.command, 'turn-ended'],
    mcp_servers: { offhand: { env: { OFFHAND_HOME: '/state' } } },
  });
});

test.runIf(process.platform === 'linux')('Gemini CLI is asked to pass on XAUTHORITY', () => {
  const { install, data } = setUp({}, { XAUTHORITY: '/run/cookie', OFFHAND_HOME: '/state' });
  install('gemini');
  expect(data('.gemini/settings.json').mcpServers.offhand.env).toEqual({
    OFFHAND_HOME: '/state',
    XAUTHORITY: '$XAUTHORITY',
  });
});

test.for([
  ['gemini', '.gemini/settings.json', '{"mcpServers": {"offhand": {"httpUrl": "x"}}}', 'another server'],
  ['cursor', '.cursor/mcp.json', '{\n  "a": 1\n  "b": 2\n}', 'comma expected at line 3, column 3'],
  ['cursor', '.cursor/mcp.json', '{"mcpServers": []}', 'mcpServers is not an object'],
  ['cursor', '.cursor/mcp.json', '{"mcpServers": {"offhand": {"url": "x"}}}', 'another server named offhand'],
  ['cursor', '.cursor/mcp.json', Buffer.from('{"a": "é"}', 'latin1'), 'utf-8'],
  ['codex', '.codex/config.toml', 'a = 1\n[open\n', 'line 2'],
] as const)('%s: %s holding %j is left untouched, with the cause', ([id, name, content, cause]) => {
  const { at, install, state } = setUp({ [name]: content });
  expect(() => install(id)).toThrow(new RegExp(`${name} was left as it is.*${cause}`));
  expect(fs.readFileSync(at(name))).toEqual(Buffer.from(content));
  expect(fs.readdirSync(dirname(at(name)))).toHaveLength(1);
  expect(state(id)).not.toBe('installed');
});

test('a hook file that cannot be read does not hold up the server', () => {
  const { install, text, state } = setUp({ '.claude/settings.json': '{oops' });
  expect(install('claude-code').notes).toEqual([expect.stringContaining('settings.json was left as it is')]);
  expect([text('.claude/settings.json'), state('claude-code')]).toEqual(['{oops', 'installed']);
});

test('a read-only file, or one on a full disk, stays as it was', () => {
  const { at, install, text } = setUp({ '.claude.json': '{}', '.cursor/mcp.json': '{}' });
  fs.chmodSync(at('.claude.json'), 0o444);
  expect(() => install('claude-code')).toThrow('read-only');
  fillDisk(5);
  expect(() => install('cursor')).toThrow('ENOSPC');
  expect([text('.claude.json'), text('.cursor/mcp.json')]).toEqual(['{}', '{}']);
});

test('`offhand install` writes an entry and a hook that run', async () => {
  const { env, data } = setUp();
  expect(await run(offhand, ['install', 'codex'], env)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Added'),
  });
  const { notify, mcp_servers: servers } = data('.codex/config.toml');
  const ping = await run(servers.offhand, [], env, '{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  expect(JSON.parse(ping.stdout)).toMatchObject({ id: 1, result: {} });
  const hook = await run(
    { command: notify[0], args: notify.slice(1) },
    ['{"type":"agent-turn-complete"}'],
    env,
  );
  expect(hook).toEqual({ code: 0, stdout: '', stderr: '' });
  expect((await run(offhand, ['install', 'emacs'], env)).stderr).toContain('claude-code, claude-desktop');
});
