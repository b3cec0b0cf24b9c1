import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import type { Command } from '../../main/base/command.ts';
import { Receipt, receiptKey } from '../../main/base/receipt.ts';
import { HostStatus, controlMethods } from '../../main/mcp/control.ts';
import { askHost } from '../../main/mcp/requester.ts';
import { statePaths, type StatePaths } from '../../main/store/home.ts';
import type { Profile } from '../../main/tools/engine-port.ts';
import { scratchFolder } from './scratch.ts';
import { patiently } from './wire.ts';

/** The `offhand` command, as it ships. */
export const offhand: Command = {
  command: process.execPath,
  args: [fileURLToPath(new URL('../../dist/offhand.js', import.meta.url))],
};

/** The command as npm installs it, with no Electron beside it. It lasts for the running test. */
export function withoutApp(): Command {
  const [from, folder] = [dirname(offhand.args[0]!), scratchFolder()];
  cpSync(from, join(folder, 'dist'), { recursive: true });
  cpSync(join(from, '../package.json'), join(folder, 'package.json'));
  symlinkSync(join(from, '../node_modules'), join(folder, 'node_modules'));
  return { ...offhand, args: [join(folder, 'dist/offhand.js')] };
}

/** Runs a program to its end. */
export async function run({ command, args }: Command, more: string[], env: NodeJS.ProcessEnv, input = '') {
  const child = spawn(command, [...args, ...more], { env, timeout: 600_000 });
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { code: code as number | null, stdout, stderr };
}

/** A tool's result, taken apart. */
export function readResult(result: any) {
  const blocks = (type: string) => result.content.filter((block: any) => block.type === type);
  return {
    text: blocks('text')
      .map((block: any) => block.text)
      .join('\n') as string,
    images: blocks('image').map((block: any) => Buffer.from(block.data, 'base64')) as Buffer[],
    receipt: Receipt.parse(result._meta[receiptKey]),
    isError: result.isError === true,
    raw: result,
  };
}
export type CallResult = ReturnType<typeof readResult>;

/** The SDK's client on a socket. */
export class TestClient {
  readonly sdk: Client;
  readonly #socket: net.Socket;

  private constructor(socket: net.Socket, name: string) {
    this.sdk = new Client({ name, version: '1' });
    this.#socket = socket.on('error', () => {}).on('close', () => void this.sdk.close());
  }

  static async connect(socketPath: string, name = 'test') {
    const socket = net.connect(socketPath);
    await once(socket, 'connect');
    const client = new TestClient(socket, name);
    // Despite its name, this transport is only the framing, on any pair of streams.
    await client.sdk.connect(new StdioServerTransport(socket, socket));
    return client;
  }

  /** Gives the result, refused or not. */
  async call(name: string, args: object = {}, { meta, ...options }: RequestOptions & { meta?: object } = {}) {
    const params = { name, arguments: { ...args }, _meta: meta && { ...meta } };
    return readResult(await this.sdk.callTool(params, undefined, { timeout: 90_000, ...options }));
  }

  /** For a step that must work: throws the result's text if it did not. */
  async ok(name: string, args: object = {}) {
    const result = await this.call(name, args);
    if (result.isError) throw new Error(`${name} ${JSON.stringify(args)}: ${result.text}`);
    return result;
  }

  close() {
    this.#socket.destroy();
  }
}

/** A process that has ended but that nobody has reaped does not count. */
export function isRunning(pid: number) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout.toString());
}

/** Ends the host that a launcher or a command started in this state folder, if there is one. */
export async function quitHost(env: NodeJS.ProcessEnv, signal: NodeJS.Signals = 'SIGTERM') {
  const { socket } = statePaths(env);
  const pid = HostStatus.safeParse(await askHost(socket, controlMethods.status, 60_000)).data?.pid;
  if (!pid) return;
  process.kill(pid, signal);
  await vi.waitUntil(() => !isRunning(pid), patiently);
}

/** A user with no display and nothing running. A host that gets started for them ends with the test. */
export function newUser(variables: Record<string, string> = {}) {
  const env = { PATH: process.env.PATH!, LANG: 'C.UTF-8', HOME: scratchFolder(), ...variables };
  onTestFinished(() => quitHost(env));
  return env;
}

/**
 * `offhand serve`, with a state folder of its own and, unless `env` says otherwise, access
 * to all apps.
 *
 *     const desktop = useDesktop();
 *     const host = useHost(() => ({ ...desktop.env, OFFHAND_TOOLS: 'all' }));
 *     test('…', async () => {
 *       const client = await host.connect();
 *       const { text, receipt } = await client.call('get_app_state', { app: 'mousepad' });
 *     });
 */
export class TestHost {
  env!: NodeJS.ProcessEnv;
  paths!: StatePaths;
  process!: ChildProcess;
  /** All that it has printed, on either stream. */
  output = '';
  #folder?: string;
  readonly #host: Command;

  constructor(host: Command = { ...offhand, args: [...offhand.args, 'serve'] }) {
    this.#host = host;
  }

  /** Without an environment, starts it again as it was. */
  async start(env = this.env) {
    this.#folder ??= mkdtempSync(join(tmpdir(), 'offhand-'));
    this.env = { OFFHAND_HOME: this.#folder, OFFHAND_APP_ACCESS: 'all', ...env };
    this.paths = statePaths(this.env);
    this.output = '';
    this.process = spawn(this.#host.command, this.#host.args, { env: this.env });
    await new Promise<void>((resolve, reject) => {
      this.process.on('close', () => reject(new Error(`The host ended: ${this.output}`)));
      for (const stream of [this.process.stdout!, this.process.stderr!]) {
        stream.on('data', (chunk) => {
          this.output += chunk;
          if (this.output.includes('Offhand is serving')) resolve();
        });
      }
    });
    return this;
  }

  connect({ name, tools }: { name?: string; tools?: Profile } = {}) {
    return TestClient.connect(tools === 'zcode' ? this.paths.zcodeSocket : this.paths.socket, name);
  }

  /** Runs an `offhand` command against this host. */
  run(...args: string[]) {
    return run(offhand, args, this.env);
  }

  /** Ends the process and keeps the state folder. */
  async quit(signal: NodeJS.Signals = 'SIGTERM') {
    if (this.process?.kill(signal)) await once(this.process, 'exit');
  }

  async close() {
    await this.quit();
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function startHost(env: NodeJS.ProcessEnv) {
  return new TestHost().start(env);
}

/** A host that lasts for the enclosing file or `describe`. */
export function useHost(env: () => NodeJS.ProcessEnv) {
  const host = new TestHost();
  beforeAll(() => host.start(env()));
  afterAll(() => host.close());
  return host;
}
