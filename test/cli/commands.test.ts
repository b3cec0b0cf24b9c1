import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runCli } from '../../main/cli/program.ts';
import { prepareHome } from '../../main/store/home.ts';
import manifest from '../../package.json' with { type: 'json' };
import { useDesktop } from '../support/desktop.ts';
import { newUser, offhand, run, useHost } from '../support/host.ts';
import { expectQuietProduct } from '../support/multiply.ts';
import { scratchFolder } from '../support/scratch.ts';

const desktop = useDesktop();
const host = useHost(() => desktop.env);
const app = 'galculator';

const jsonLines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('`offhand call`', () => {
  const read = async () =>
    (await host.run('call', 'get_app_state', '--args', JSON.stringify({ app }))).stdout;
  const click = (state: string, name: string) => {
    const line = state.split('\n').find((row) => row.includes(`button "${name}"`));
    return { tool: 'click', args: { app, element_index: /\[(\d+)\]/.exec(line!)![1] } };
  };

  test('works by the indices of an earlier command, and saves images', () =>
    expectQuietProduct(desktop, async () => {
      const state = await read();
      const image = /^Image: (.*)$/m.exec(state)![1]!;
      expect(await desktop.run('identify', image)).toMatch(/ (PNG|JPEG) /);

      const first = await run(
        offhand,
        ['call', 'click', '--args-file', '-'],
        host.env,
        JSON.stringify(click(state, '7').args),
      );
      expect(first).toMatchObject({ code: 0, stdout: expect.stringMatching(/^delivered/) });
      const file = join(scratchFolder(), 'calls.json');
      fs.writeFileSync(
        file,
        `\uFEFF// times six\r\n${JSON.stringify(['*', '6', '='].map((name) => click(state, name)))}`,
      );
      const rest = await host.run('call', '--calls-file', file, '--json');
      expect(jsonLines(rest.stdout).map(({ outcome }) => outcome)).toEqual(Array(3).fill('delivered'));
    }));

  test('refuses an index from before a restart', async () => {
    const calculator = await desktop.launch(app);
    onTestFinished(() => calculator.quit());
    const old = click(await read(), '7');
    await host.quit('SIGKILL');
    await host.start();
    await read();
    const { code, stdout } = await host.run(
      'call',
      '--json',
      '--calls',
      JSON.stringify([old, { tool: 'list_apps' }]),
    );
    expect([code, jsonLines(stdout)]).toMatchObject([1, [{ outcome: 'refused', code: 'stale_element' }]]);
  });

  test('is latched by `stop` for that command only', async () => {
    const stopped = await host.run('call', '--json', '--calls', '[{"tool": "stop"}, {"tool": "list_apps"}]');
    expect([stopped.code, jsonLines(stopped.stdout)[1].code]).toEqual([1, 'stopped']);
    expect((await host.run('call', 'list_apps')).code).toBe(0);
  });

  test.for([
    [[], 'Name a tool'],
    [['click', '--args', '{app: 1}'], '--args: invalid symbol at line 1, column 2'],
    [['click', '--args', '[]'], 'expected record'],
    [['click', '--args-file', '/nowhere'], 'no such file'],
    [['--calls', '[{"tool": "list_apps"}, {"tool": "click", "arguments": {}}]'], '"arguments"'],
    [['click', '--calls', '[]'], 'either a tool'],
  ] as const)('given %j, calls nothing and says why', async ([words, cause]) => {
    expect(await host.run('call', ...words)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });

  test('is no longer listed as a client once it has ended', async () => {
    await host.run('call', 'list_apps');
    await expect.poll(async () => (await host.run('doctor')).stdout).toContain('clients: 0');
  });
});

describe('`offhand doctor`', () => {
  test('says that a Wayland session hides the apps', async () => {
    const env = newUser({ PATH: '/nowhere', XDG_SESSION_TYPE: 'wayland' });
    expect((await run(offhand, ['doctor'], env)).stdout).toMatch(
      /warning +Session +This is a Wayland session/,
    );
  });

  test("reports a running host and its desktop's checks", async () => {
    const { code, stdout } = await host.run('doctor', '--json');
    const { ok, checks } = JSON.parse(stdout);
    expect([code, ok]).toEqual([0, true]);
    expect(checks[0]).toEqual({
      name: 'Host',
      status: 'ok',
      detail: expect.stringContaining(`pid ${host.process.pid}`),
    });
    expect(checks.map(({ name }: any) => name).join()).toMatch(/^Host,Socket,Settings,.*accessibility/i);
  });

  test('without a host, names what is wrong and changes no setting', async () => {
    const env = newUser({ PATH: '/nowhere' });
    const { settings } = prepareHome(env);
    fs.writeFileSync(settings, '{"cursor": "no"}');
    const { code, stdout } = await run(offhand, ['doctor'], env);
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /warning +Host +Not running.*\nwarning +Settings .*damaged \(cursor.*\nfailed +Desktop .*xvfb/,
    );
    expect(fs.readFileSync(settings, 'utf8')).toBe('{"cursor": "no"}');
  });
});

test('`offhand turn-ended` is silent, whatever a hook passes', async () => {
  expect(await host.run('turn-ended', '--flag', '{"type": "agent-turn-complete"}')).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  });
});

test('`offhand debug-cursor` checks its options, then hands over to the app', async () => {
  for (const words of [
    ['--seconds', '61'],
    ['--seconds', 'soon'],
    ['--display', '0'],
  ]) {
    expect(await host.run('debug-cursor', ...words)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Give a'),
    });
  }
  expect((await run(offhand, ['debug-cursor'], newUser())).stderr).toContain('drawn by the Offhand app');
  const debugCursor = vi.fn(async () => 3);
  expect(
    await runCli(['debug-cursor', '--seconds', '2', '--display', '1'], { self: offhand, debugCursor }),
  ).toBe(3);
  expect(debugCursor).toHaveBeenCalledWith({ seconds: 2, display: 1 });
});

test('`offhand` tells its version, and suggests a command for a slip', async () => {
  expect(await host.run('--version')).toMatchObject({ code: 0, stdout: `${manifest.version}\n` });
  expect(await host.run('docter')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Did you mean doctor?'),
  });
});
