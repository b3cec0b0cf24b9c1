import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { useDesktop } from '../support/desktop.ts';
import { startHost, type TestClient, type TestHost } from '../support/host.ts';
import { useSite } from '../support/site.ts';
import { button, filesFolder, processesUsing } from './support.ts';

const desktop = useDesktop();
const site = useSite();
let host: TestHost;
let temporary: string;
/** What the host runs before any client has come. */
let hostsOwn: number[];

beforeEach(async () => {
  temporary = mkdtempSync(join(tmpdir(), 'apart-'));
  host = await startHost({
    ...desktop.env,
    TMPDIR: temporary,
    OFFHAND_TOOLS: 'all',
    OFFHAND_APP_ACCESS: 'opened',
  });
  await desktop.cover();
  hostsOwn = processesUsing(temporary).map(({ pid }) => pid);
});
afterEach(async () => {
  await host.close();
  rmSync(temporary, { recursive: true, force: true });
  await desktop.expectUndisturbed();
});

const leftovers = () => ({
  processes: processesUsing(temporary).filter(({ pid }) => !hostsOwn.includes(pid)),
  files: readdirSync(temporary).filter((name) => name.startsWith('offhand')),
});
const nothing = { processes: [], files: [] };

async function inSandbox(args: object = {}) {
  const client = await host.connect();
  await client.ok('sandbox', { action: 'open', name: 'work', ...args });
  return client;
}

async function writeNote(client: TestClient, text: string) {
  const app = 'work/Mousepad';
  await client.ok('files', { action: 'put', name: 'note.txt', text: '' });
  const file = join(await filesFolder(client), 'note.txt');
  await client.ok('open_app', { app, file });
  await client.ok('click', { app, locator: "getByRole('textbox')", click_method: 'global' });
  await client.ok('type_text', { app, text, key_method: 'global' });
  await client.ok('press_key', { app, key: 'ctrl+s', key_method: 'global' });
  return file;
}

test("four clients finish a task at once, with real input, and the person's desktop sees nothing", async () => {
  const before = await desktop.windows();
  const clients = await Promise.all([1, 2, 3, 4].map(() => inSandbox()));
  const files = await Promise.all(clients.map((client, at) => writeNote(client, `Note of client ${at}`)));
  const saved = () => files.map((file) => readFileSync(file, 'utf8'));
  await expect.poll(saved).toEqual(clients.map((_, at) => `Note of client ${at}`));
  expect(await desktop.windows()).toEqual(before);

  expect(leftovers().processes.filter(({ command }) => command.includes('Xvfb'))).toHaveLength(4);
  for (const client of clients) client.close();
  await expect.poll(leftovers).toEqual(nothing);
  expect(saved()).toHaveLength(4);
});

test('nothing outlives a host that is killed', async () => {
  const client = await inSandbox();
  await client.ok('open_app', { app: 'work/galculator' });
  await client.ok('browser', { action: 'open' });
  await client.ok('browser', { action: 'open', sandbox: 'work' });
  expect(leftovers().processes.length).toBeGreaterThan(6);
  await host.quit('SIGKILL');
  hostsOwn = [];
  await expect.poll(leftovers).toEqual(nothing);
});

test('a browser ends with its connection, and opens no port', async () => {
  const client = await host.connect();
  const pid = /pid (\d+)/.exec((await client.ok('browser', { action: 'open' })).text)![1];
  const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  expect([command.includes('--remote-debugging-pipe'), command.includes('--remote-debugging-port')]).toEqual([
    true,
    false,
  ]);
  client.close();
  await expect.poll(leftovers).toEqual(nothing);
});

test('a browser in a sandbox has a window there, and closes with it', async () => {
  const client = await inSandbox({ width: 900, height: 700 });
  const url = site.serve('<title>Inside</title><button onclick="tell({ screen: screen.width })">Go</button>');
  await client.ok('browser', { action: 'open', sandbox: 'work', url });
  await client.ok('click', { app: 'browser', locator: button('Go') });
  await expect.poll(() => site.told).toEqual({ screen: 900 });
  expect((await client.ok('list_apps')).text).toMatch(/work\/Chromium.*\n window \d+ "Inside/);
  expect((await client.ok('sandbox', { action: 'close' })).receipt.outcome).toBe('closed');
  expect((await client.ok('browser', { action: 'tabs' })).text).toContain('No tab is open');
  await expect.poll(leftovers).toEqual(nothing);
});

test("a sandbox is its client's alone, and its name never falls back to the person's desktop", async () => {
  const [owner, other] = [await inSandbox(), await host.connect()];
  await owner.ok('open_app', { app: 'work/galculator' });
  const code = async (client: TestClient, tool: string, args: object) =>
    (await client.call(tool, args)).receipt.code;
  expect(await code(other, 'get_app_state', { app: 'work/galculator' })).toBe('app_not_found');
  expect(await code(other, 'open_app', { app: 'work/galculator' })).toBe('app_not_found');
  expect(await code(owner, 'sandbox', { action: 'open', name: 'work' })).toBe('invalid_arguments');
  expect((await owner.ok('sandbox', { action: 'list' })).text).toBe('work 1280x768, 1 window');

  const element_index = /\[(\d+)\] button/.exec(
    (await owner.ok('get_app_state', { app: 'work/galculator' })).text,
  )![1];
  await owner.ok('sandbox', { action: 'close', name: 'work' });
  expect(await code(owner, 'open_app', { app: 'work/galculator' })).toBe('app_not_found');
  expect(await code(owner, 'click', { element_index })).toBe('window_unavailable');
  expect(await desktop.windows()).toHaveLength(1);
});
