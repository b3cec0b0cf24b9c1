import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { shellLine } from '../../main/base/command.ts';
import { statePaths } from '../../main/store/home.ts';
import { TestClient, newUser, offhand, quitHost, run, startHost } from '../support/host.ts';
import { patiently } from '../support/wire.ts';

async function serve(env = newUser()) {
  const host = await startHost(env);
  onTestFinished(() => host.close());
  return host;
}

const listApps = async (socket: string) =>
  (await (await TestClient.connect(socket)).call('list_apps')).receipt;

test('prints an entry that works, and a way onto its private desktop', async () => {
  const host = await serve();
  const { mcpServers } = JSON.parse(/^\{$.*^\}$/ms.exec(host.output)![0]);
  const request = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}';
  expect((await run(mcpServers.offhand, [], mcpServers.offhand.env, request)).stdout).toContain(
    'get_app_state',
  );

  const line = /^ {2}(env .*) APP$/m.exec(host.output)![1];
  const reach = () =>
    run({ command: 'sh', args: ['-c'] }, [`${line} xprop -root`], { PATH: process.env.PATH });
  expect((await reach()).stdout).toContain('AT_SPI_BUS');
  await host.quit();
  expect((await reach()).code).not.toBe(0);
});

test.for(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)(
  'ends cleanly on %s, with a client connected',
  async (signal) => {
    const host = await serve();
    await host.connect();
    await host.quit(signal);
    expect(host.process.exitCode).toBe(0);
    expect(fs.readdirSync(host.paths.home).filter((name) => name.endsWith('.sock'))).toEqual([]);
  },
);

test('refuses to be a second host, and replaces one that was killed', async () => {
  const host = await serve();
  expect(await host.run('serve')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`(pid ${host.process.pid})`),
  });
  await host.quit('SIGKILL');
  expect(fs.existsSync(host.paths.socket)).toBe(true);
  await host.start();
  expect((await listApps(host.paths.socket)).outcome).toBe('observed');
});

test.for([
  [{ OFFHAND_APP_ACCESS: 'every' }, 'OFFHAND_APP_ACCESS is "every". Set it to ask, opened or all'],
  [{ OFFHAND_HOME: `~/${'x'.repeat(100)}` }, 'is too long'],
] as const)('does not start with %j, and says why in a line', async ([variables, cause]) => {
  const { code, stderr } = await run(offhand, ['serve'], { ...newUser(), ...variables });
  expect([code, stderr.split('\n')]).toEqual([1, [expect.stringContaining(cause), '']]);
});

describe('`offhand stop`', () => {
  test('halts a running host, and holds through a kill and damaged settings', async () => {
    const host = await serve();
    expect((await host.run('stop')).code).toBe(0);
    expect((await listApps(host.paths.socket)).code).toBe('human_stop');
    await host.quit('SIGKILL');
    fs.writeFileSync(host.paths.settings, '{');
    await host.start();
    expect((await listApps(host.paths.socket)).code).toBe('human_stop');
    await expect.poll(() => host.output).toMatch(/settings.json is damaged/);
  });

  test('cannot be lifted from a script', async () => {
    const env = newUser();
    await run(offhand, ['stop'], env);
    expect(await run(offhand, ['serve', '--resume'], env, 'y\n')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('terminal'),
    });
    expect((await run(offhand, ['call', 'list_apps', '--json'], env)).stdout).toContain('human_stop');
  });

  test.for([
    ['y', 'Resumed.', undefined],
    ['', 'refuses every call', 'human_stop'],
  ])('given with no host, then answered %j at a terminal', async ([answer, reply, code]) => {
    const env = newUser();
    await run(offhand, ['stop'], env);
    const line = shellLine([offhand.command, ...offhand.args, 'serve', '--resume']);
    const terminal = spawn('script', ['-qec', line, '/dev/null'], { env });
    const exited = once(terminal, 'exit');
    let screen = '';
    terminal.stdout.on('data', (chunk) => (screen += chunk));
    await vi.waitFor(() => expect(screen).toContain('[y/N]'), patiently);
    terminal.stdin.write(`${answer}\n`);
    await expect.poll(() => screen).toContain(reply);
    expect((await listApps(statePaths(env).socket)).code).toBe(code);
    await quitHost(env);
    expect(await exited).toEqual([0, null]);
  });
});
