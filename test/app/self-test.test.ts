import { spawn } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { controlMethods } from '../../main/mcp/control.ts';
import { Requester } from '../../main/mcp/requester.ts';
import { dial } from '../../main/mcp/wire.ts';
import { MenuBarApp } from '../support/app.ts';
import { useDesktop } from '../support/desktop.ts';
import { isRunning, newUser, offhand, readResult, run, TestHost, withoutApp } from '../support/host.ts';
import { launchProbe } from '../support/probe.ts';

const desktop = useDesktop();
const serve = () => new TestHost();
const rows = ['Read', 'Capture', 'Click', 'Click by events', 'Type', 'Scroll', 'Your focus', 'Your pointer'];

async function start(host: TestHost, access = 'ask') {
  onTestFinished(() => host.close());
  await host.start({ ...desktop.env, OFFHAND_APP_ACCESS: access });
  await desktop.cover();
  return host;
}

function statusesIn(json: string) {
  return Object.fromEntries(JSON.parse(json).checks.map(({ name, status }: any) => [name, status]));
}

test.each([
  ['`serve`, which has nobody to ask', serve, 'ask'],
  ['`serve`, limited to what was opened', serve, 'opened'],
  ['the app, without a prompt', () => new MenuBarApp({ debugging: false }), 'ask'],
])('the self-test passes against %s, and leaves the person alone', async (_, create, access) => {
  const host = await start(create(), access);
  const before = await desktop.windows();
  const command = host instanceof MenuBarApp ? host.program : offhand;
  const { code, stdout } = await run(command, ['doctor', '--self-test'], host.env);
  for (const row of rows) expect(stdout).toMatch(new RegExp(`^ok +${row}  `, 'm'));
  expect(code, stdout).toBe(0);
  await desktop.expectUndisturbed();
  await expect.poll(() => desktop.windows()).toEqual(before);
});

test('with no host and no display, it starts both, and --json gives the same rows', async () => {
  const { code, stdout } = await run(offhand, ['doctor', '--self-test', '--json'], newUser());
  expect(statusesIn(stdout), stdout).toMatchObject(Object.fromEntries(rows.map((row) => [row, 'ok'])));
  expect(code).toBe(0);
});

test('a pointer that moves fails it', async () => {
  const host = await start(serve());
  const testing = run(offhand, ['doctor', '--self-test', '--json'], host.env);
  await desktop.waitForWindow('Self-Test');
  await desktop.run('xdotool', 'mousemove_relative', 9, 9);
  const { code, stdout } = await testing;
  expect(statusesIn(stdout)).toMatchObject({ 'Your pointer': 'failed', 'Your focus': 'ok' });
  expect(code).toBe(1);
});

test('a host that has no app to draw the window says so', async () => {
  const { command, args } = withoutApp();
  const host = new TestHost({ command, args: [...args, 'serve'] });
  const { code, stdout } = await (await start(host)).run('doctor', '--self-test');
  expect(stdout).toMatch(/^failed +Self-test +The test window is drawn by the Offhand app/m);
  expect(code).toBe(1);
});

describe('a client that asks for the test window', () => {
  async function open(host: TestHost) {
    const connection = new Requester((await dial(host.paths.socket))!);
    onTestFinished(() => connection.close());
    const { pid }: any = await connection.request(controlMethods.selfTest);
    const call = async (name: string, args: object) =>
      readResult(await connection.request('tools/call', { name, arguments: { app: String(pid), ...args } }));
    await call('wait_for', { text: 'Press', timeout_ms: 30_000 });
    return { connection, pid, call };
  }

  test('gains no other app, no other tool and no way to the clipboard', async () => {
    const probe = await launchProbe(desktop, 'GTK 3');
    const host = await start(serve());
    const { connection, call } = await open(host);
    expect((await call('get_app_state', { app: String(probe.pid) })).receipt.code).toBe('access_denied');
    await expect(call('press_key', { key: 'ctrl+v' })).rejects.toThrow('can use only');

    const copier = spawn('xclip', ['-quiet', '-selection', 'primary'], { env: desktop.env });
    onTestFinished(() => void copier.kill());
    copier.stdin.end('selected');
    await expect.poll(() => desktop.run('xclip', '-o', '-selection', 'primary')).toBe('selected');
    const field = { locator: "getByRole('textbox')" };
    await call('click', { ...field, mouse_button: 'middle' });
    await call('type_text', { ...field, text: 'typed' });
    await expect
      .poll(() => connection.request(controlMethods.selfTestWitness))
      .toMatchObject({ page: { text: 'typed' } });
  });

  test('has it alone, and only until the host ends', async () => {
    const host = await start(serve(), 'all');
    const { pid } = await open(host);
    const other = await host.connect();
    expect((await other.call('get_app_state', { app: String(pid) })).text).toContain('off limits');
    await expect(open(host)).rejects.toThrow('Another self-test is running');
    await host.quit('SIGKILL');
    await expect.poll(() => isRunning(pid)).toBe(false);
  });
});
