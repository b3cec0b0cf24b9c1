import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Command } from '../../main/base/command.ts';
import { version } from '../../main/base/version.ts';
import { checkout, cursorTip, MenuBarApp, sandboxSwitches } from '../support/app.ts';
import { useDesktop } from '../support/desktop.ts';
import { offhand as node, quitHost, readResult, run, TestHost } from '../support/host.ts';
import { decode } from '../support/pictures.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startShell } from '../support/shell.ts';

const desktop = useDesktop({ compositor: true });
const packaged: Command = { command: '', args: sandboxSwitches };

beforeAll(async () => {
  const output = join(desktop.home, 'release');
  const packaging = { command: process.execPath, args: [join(checkout, 'scripts/package.ts')] };
  const result = await run(packaging, [`-c.directories.output=${output}`], process.env);
  expect(result, result.stdout + result.stderr).toMatchObject({ code: 0 });
  packaged.command = join(output, 'linux-unpacked/offhand');
}, 400_000);

/** A state folder of its own, with or without the desktop. Whatever host starts there ends with the test. */
function environment({ display }: { display: boolean }) {
  const base = display ? desktop.env : { HOME: desktop.home };
  const env = { ...base, PATH: '/usr/bin:/bin', OFFHAND_HOME: scratchFolder() };
  onTestFinished(() => quitHost(env));
  return env as Record<string, string>;
}

async function connect({ command, args }: Command, env: Record<string, string>) {
  const client = new Client({ name: 'test', version: '1' });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(new StdioClientTransport({ command, args: [...args, 'mcp'], env, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  return {
    errors,
    call: async (name: string, args = {}) => readResult(await client.callTool({ name, arguments: args })),
  };
}

describe.each([
  ['the Node command', node],
  ['the packaged app', packaged],
])('%s', (_, offhand) => {
  test('`mcp` starts the menu-bar app without disturbing the person, and prints nothing but MCP', async () => {
    const env = environment({ display: true });
    const shell = await startShell(env);
    onTestFinished(shell.close);
    await desktop.cover();
    const { call, errors } = await connect(offhand, env);
    expect((await call('list_apps')).isError).toBe(false);
    await shell.item('1 client connected');
    await desktop.expectUndisturbed();
    expect(errors).toEqual([]);
  });

  test('`debug-cursor` shows the cursor inside the area that it prints, and ends by itself', async () => {
    await desktop.cover();
    const running = run(offhand, ['debug-cursor', '--seconds', '4'], environment({ display: true }));
    await expect.poll(() => cursorTip(desktop), { timeout: 60_000 }).toEqual({ x: 640, y: 400 });
    expect(await running).toMatchObject({ code: 0, stdout: expect.stringContaining('440,240,400,320') });
    expect(await cursorTip(desktop)).toBeUndefined();
    await desktop.expectUndisturbed();
  });

  test('`debug-cursor` names what is missing', async () => {
    const second = await run(offhand, ['debug-cursor', '--display', '2'], environment({ display: true }));
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('has 1 display') });
    const none = await run(offhand, ['debug-cursor'], environment({ display: false }));
    expect(none).toMatchObject({ code: 1, stderr: expect.stringContaining('have a display') });
  });
});

describe('`npm start`', () => {
  const start = {
    command: '/bin/sh',
    args: ['-c', 'cd "$0" && exec "$1" scripts/start.ts', checkout, process.execPath],
  };

  test('is the menu-bar app where there is a display, and prints an entry that runs on Node', async () => {
    const app = await new MenuBarApp({ program: start }).start(environment({ display: true }));
    onTestFinished(() => app.close());
    await app.shell.item('Stop All Agents');
    await desktop.waitForWindow('Offhand');
    expect(app.output).toContain(JSON.stringify(node.args[0]));
  });

  test('serves a private desktop where there is none', async () => {
    const host = await new TestHost(start).start(environment({ display: false }));
    onTestFinished(() => host.close());
    await expect.poll(() => host.output).toContain('private desktop');
  });
});

describe('the packaged app, outside the checkout', () => {
  test('works in a real app and takes its picture', async () => {
    const app = await new MenuBarApp({ program: packaged }).start(environment({ display: true }));
    onTestFinished(() => app.close());
    const calculator = await desktop.launch('galculator');
    await desktop.cover();
    const client = await app.connect();
    const target = { app: String(calculator.pid) };
    for (const key of ['7', '*', '6', '=']) {
      await client.ok('click', {
        ...target,
        locator: `getByRole('button', { name: '${key}', exact: true })`,
      });
    }
    const { text, images } = await client.ok('get_app_state', target);
    expect(text).toContain('"42"');
    expect((await decode(images[0]!)).width).toBe((await desktop.frame(calculator)).width);
    expect(await cursorTip(desktop)).toBeDefined();
    await desktop.expectUndisturbed();
    await (await app.openPanel()).getByText('5 calls').waitFor();
  });

  test('answers the other subcommands with no display', async () => {
    const env = environment({ display: false });
    const offhand = (...words: string[]) => run(packaged, words, env);
    expect(await offhand('--version')).toMatchObject({ code: 0, stdout: `${version}\n` });
    expect((await offhand('--help')).stdout).toMatch(/^Usage: offhand/);
    expect(await offhand('frobnicate')).toMatchObject({ code: 1, stdout: '' });
    expect((await offhand('install', 'cursor')).code).toBe(0);
    expect(readFileSync(join(desktop.home, '.cursor/mcp.json'), 'utf8')).toContain(packaged.command);

    const { call, errors } = await connect(packaged, env);
    expect((await call('open_app', { app: 'galculator' })).isError).toBe(false);
    expect((await call('get_app_state', { app: 'galculator' })).images).toHaveLength(1);
    expect((await offhand('call', 'list_apps')).stdout).toMatch(/galculator/i);
    expect(JSON.stringify(JSON.parse((await offhand('doctor', '--json')).stdout))).toContain('"ok"');
    expect((await offhand('turn-ended')).code).toBe(0);
    expect((await offhand('stop')).code).toBe(0);
    expect((await call('list_apps')).receipt.code).toBe('human_stop');
    expect(errors).toEqual([]);
  });

  test('will not run as Node', async () => {
    const env = { ...environment({ display: false }), ELECTRON_RUN_AS_NODE: '1' };
    expect((await run(packaged, ['--version'], env)).stdout).toBe(`${version}\n`);
  });
});
