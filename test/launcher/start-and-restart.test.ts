import fs from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { hostEnvironment } from '../../main/cli/launcher/start-host.ts';
import { controlMethods } from '../../main/mcp/control.ts';
import { askHost } from '../../main/mcp/requester.ts';
import { prepareHome, statePaths } from '../../main/store/home.ts';
import { variables } from '../../main/store/variables.ts';
import { useDesktop } from '../support/desktop.ts';
import { newUser, offhand, quitHost, readResult, run, withoutApp } from '../support/host.ts';

const desktop = useDesktop();
const app = 'galculator';

async function launch(env: NodeJS.ProcessEnv) {
  const client = new Client({ name: 'test', version: '1' });
  onTestFinished(() => client.close());
  const { command, args: script } = withoutApp();
  await client.connect(new StdioClientTransport({ command, args: [...script, 'mcp'], env: env as any }));
  return async (name: string, args = {}) => readResult(await client.callTool({ name, arguments: args }));
}

const status = (env: NodeJS.ProcessEnv) =>
  askHost(statePaths(env).socket, controlMethods.status) as Promise<any>;

/** On the test's desktop, with the access that the person chose. */
function userAtDesktop(appAccess: string, more = {}) {
  const { HOME: _, ...session } = desktop.env as Record<string, string>;
  const env = newUser({ ...session, ...more });
  fs.writeFileSync(prepareHome(env).settings, JSON.stringify({ appAccess }));
  return env;
}

test('launchers that start together share one host, on a private desktop where there is no display', async () => {
  const env = newUser();
  const clients = await Promise.all([launch(env), launch(env), launch(env)]);
  for (const call of clients) expect((await call('list_apps')).receipt.outcome).toBe('observed');
  expect(await status(env)).toMatchObject({ clients: 3, privateDesktop: { DISPLAY: expect.any(String) } });
});

test("a client's variables do not loosen the host that it starts", async () => {
  const names = [...variables.flatMap(([, spellings]) => spellings), 'NODE_OPTIONS', 'ELECTRON_RUN_AS_NODE'];
  const loose = Object.fromEntries(names.map((name) => [name, '1']));
  expect(hostEnvironment({ ...loose, DISPLAY: ':7' }, '/home')).toEqual({
    DISPLAY: ':7',
    OFFHAND_HOME: '/home',
  });

  const calculator = await desktop.launch(app);
  onTestFinished(() => calculator.quit());
  const call = await launch(userAtDesktop('ask', { OFFHAND_APP_ACCESS: 'all' }));
  expect((await call('get_app_state', { app })).receipt.code).toBe('access_denied');
});

test('an empty XAUTHORITY does not reach the host', () => {
  const passed = (XAUTHORITY: string) => hostEnvironment({ XAUTHORITY }, '/home').XAUTHORITY;
  expect([passed(''), passed('/run/cookie')]).toEqual([undefined, '/run/cookie']);
});

test('a host that cannot start is reported with its cause', async () => {
  const env = newUser({ PATH: '/nowhere' });
  await expect(launch(env)).rejects.toThrow(/could not start.*xvfb/);
  const { stdout } = await run(
    offhand,
    ['mcp'],
    env,
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_apps"}}',
  );
  expect(readResult(JSON.parse(stdout).result).receipt).toMatchObject({
    outcome: 'refused',
    code: 'host_unavailable',
  });
});

test('a client outlives a killed host: its call is unknown, its indices are void and its stop holds', async () => {
  const calculator = await desktop.launch(app);
  onTestFinished(() => calculator.quit());
  await desktop.cover();
  const env = userAtDesktop('all');
  const call = await launch(env);
  const read = async () =>
    [...(await call('get_app_state', { app })).text.matchAll(/^\s*\[(\d+)\]/gm)].map(([, index]) =>
      Number(index),
    );
  const before = await read();

  const waiting = call('wait_for', { app, text: 'never shown', timeout_ms: 50_000 });
  // Answered after the wait has reached the host.
  await call('list_apps');
  await quitHost(env, 'SIGKILL');
  expect((await waiting).receipt).toMatchObject({ outcome: 'unknown', code: 'host_unavailable' });

  expect(Math.min(...(await read()))).toBeGreaterThan(Math.max(...before));
  expect((await call('click', { app, element_index: String(before.at(-1)) })).receipt.code).toBe(
    'stale_element',
  );

  await call('stop');
  await quitHost(env);
  expect((await call('get_app_state', { app })).receipt.code).toBe('stopped');
  await desktop.expectUndisturbed();
});
