import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { join, resolve } from 'node:path';
import { Client as ClientTwo } from '@modelcontextprotocol/client';
import { StdioClientTransport as TransportTwo } from '@modelcontextprotocol/client/stdio';
import { Client as ClientOne } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as TransportOne } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { shellLine, type Command } from '../../main/base/command.ts';
import { useDesktop } from '../support/desktop.ts';
import { offhand, run, useHost } from '../support/host.ts';
import { expectQuietProduct, multiply, type CallTool } from '../support/multiply.ts';
import { scratchFolder } from '../support/scratch.ts';
import { patiently } from '../support/wire.ts';

const desktop = useDesktop();
const host = useHost(() => desktop.env);
const identity = { name: 'test', version: '1' };

const launcher = () => ({
  command: offhand.command,
  args: [...offhand.args, 'mcp'],
  env: { OFFHAND_HOME: host.paths.home },
});

async function expectWorks(listed: { tools: { name: string }[] }, callTool: CallTool) {
  const direct = await (await host.connect()).sdk.listTools();
  expect(listed.tools.map(({ name }) => name)).toEqual(direct.tools.map(({ name }) => name));
  await expectQuietProduct(desktop, () => multiply(callTool));
}

async function expectSdkWorks(client: any, transport: unknown) {
  await client.connect(transport);
  onTestFinished(() => client.close());
  await expectWorks(await client.listTools(), (name, args) => client.callTool({ name, arguments: args }));
}

/** An sshd on loopback that lets in one new key. Gives the ssh command that reaches it. */
async function startSshd(): Promise<Command> {
  const folder = scratchFolder();
  const [hostKey, userKey, knownHosts] = ['host', 'user', 'known'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  for (const key of [hostKey, userKey])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as net.AddressInfo;
  await once(probe.close(), 'close');
  fs.writeFileSync(knownHosts, `[127.0.0.1]:${port} ${fs.readFileSync(`${hostKey}.pub`, 'utf8')}`);
  // Started by root, sshd needs the folder that its service would have made.
  if (process.getuid?.() === 0) fs.mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });

  const options = (...lines: string[]) => ['-p', String(port), ...lines.flatMap((line) => ['-o', line])];
  const server = options(
    'ListenAddress=127.0.0.1',
    `HostKey=${hostKey}`,
    `AuthorizedKeysFile=${userKey}.pub`,
    'AuthenticationMethods=publickey',
    'StrictModes=no',
    'PidFile=none',
  );
  const sshd = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', '/dev/null', ...server]);
  onTestFinished(() => void sshd.kill());
  let log = '';
  sshd.stderr.on('data', (chunk) => (log += chunk));
  await vi.waitFor(() => expect(log).toContain('Server listening'), patiently);
  const client = options(
    'BatchMode=yes',
    'IdentitiesOnly=yes',
    'IdentityAgent=none',
    `UserKnownHostsFile=${knownHosts}`,
  );
  return { command: 'ssh', args: ['-T', '-F', '/dev/null', '-i', userKey, ...client, '127.0.0.1'] };
}

describe('lists the tools and computes 7 x 6 through the launcher:', () => {
  test("the SDK's 1.x client", () => expectSdkWorks(new ClientOne(identity), new TransportOne(launcher())));

  test("the SDK's 2.x client, which first probes for a newer protocol", () => {
    const client = new ClientTwo(identity, { versionNegotiation: { mode: 'auto' } });
    return expectSdkWorks(client, new TransportTwo(launcher()));
  });

  test("the MCP Inspector's command line", { timeout: 240_000 }, async () => {
    const { command, args, env } = launcher();
    // It finds its own package.json only from this folder.
    const folder = resolve('node_modules/@modelcontextprotocol/inspector-cli/build');
    const inspector = {
      command: 'env',
      args: ['-C', folder, process.execPath, 'cli.js', '--cli', command, ...args],
    };
    const inspect = async (...words: string[]) => {
      const { code, stdout, stderr } = await run(inspector, ['--method', ...words], {
        PATH: process.env.PATH,
        ...env,
      });
      expect(code, stderr).toBe(0);
      return JSON.parse(stdout);
    };
    await expectWorks(await inspect('tools/list'), (name, values) => {
      const pairs = Object.entries(values).map((pair) => pair.join('='));
      return inspect('tools/call', '--tool-name', name, '--tool-arg', ...pairs);
    });
  });

  test('a client on another machine, over ssh', async () => {
    const ssh = await startSshd();
    const { command, args } = launcher();
    const remote = shellLine(['env', `OFFHAND_HOME=${host.paths.home}`, command, ...args]);
    await expectSdkWorks(new ClientOne(identity), new TransportOne({ ...ssh, args: [...ssh.args, remote] }));
  });
});
