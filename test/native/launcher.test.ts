import { spawn } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { unsentCall } from '../../main/cli/launcher/host-lost.ts';
import { launcherContract } from '../launcher/launcher-contract.ts';
import { run } from '../support/host.ts';
import { scratchFolder } from '../support/scratch.ts';
import { Wire, greeting } from '../support/wire.ts';
import { program, standInTest, startMac } from './mac/session.ts';

describe('the native offhand mcp', () => launcherContract(() => ({ command: program('offhand'), args: [] })));

/** A bundle whose app prints its arguments, and a link to its command, as people make one. */
function bundle() {
  const folder = scratchFolder();
  const app = join(folder, 'Off hand.app');
  const command = join(folder, 'offhand');
  cpSync(program('offhand'), join(app, 'Contents/Resources/bin/offhand'));
  mkdirSync(join(app, 'Contents/MacOS'));
  writeFileSync(join(app, 'Contents/MacOS/Offhand'), '#!/bin/sh\nprintf "%s|" "$@"\nexit 3\n', {
    mode: 0o755,
  });
  symlinkSync(join(app, 'Contents/Resources/bin/offhand'), command);
  return { app, command, folder };
}

function connect(command: string, env: NodeJS.ProcessEnv) {
  const child = spawn(command, ['mcp'], { env, stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => void child.kill());
  return new Wire(child.stdout, child.stdin);
}

test('every other command is handed to the app, with its words and its exit code', async () => {
  const { command } = bundle();
  for (const words of [
    ['call', 'two words'],
    ['mcp', '--help'],
  ]) {
    expect(await run({ command, args: [] }, words, {})).toMatchObject({
      code: 3,
      stdout: `${words.join('|')}|`,
    });
  }
});

standInTest(
  'it starts the app through Launch Services, quietly, with no variable that loosens it',
  async () => {
    const { mac } = await startMac();
    const { app, command } = bundle();
    const home = join(mac.folder, 'state');
    const server = net.createServer((socket) =>
      socket.once('data', () => socket.write('{"id":1,"result":{}}\n')),
    );
    onTestFinished(() => void server.close());
    mac.onOpen = () => {
      mkdirSync(home);
      server.listen(join(home, 'offhand.sock'));
      return { pid: 1 };
    };
    const loosening = {
      OFFHAND_APP_ACCESS: 'all',
      OPEN_COMPUTER_USE_AUTO_SKY_CLICK: '1',
      NODE_OPTIONS: '-r x',
    };
    const client = connect(command, { ...mac.env, ...loosening, OFFHAND_HOME: '~/state' });

    expect((await client.request(1, 'initialize', greeting)).result).toEqual({});
    expect(mac.opened).toMatchObject([{ path: app, activates: false }]);
    expect(mac.opened[0].environment).toEqual({ ...mac.env, OFFHAND_HOME: home });
  },
);

standInTest('an app that cannot start is a refusal, in the words of the other launcher', async () => {
  const { mac } = await startMac();
  mac.onOpen = () => ({ failed: 'It is damaged.' });
  const { result } = await connect(bundle().command, mac.env).request(1, 'tools/call');
  expect(result).toEqual(unsentCall('Offhand could not start: It is damaged.'));
});

test('a state folder that cannot hold the socket is named', async () => {
  const { command, folder } = bundle();
  writeFileSync(join(folder, 'file'), '');
  for (const [name, cause] of [
    ['file', 'is a file'],
    ['x'.repeat(100), 'is too long'],
  ]) {
    const { error } = await connect(command, { OFFHAND_HOME: join(folder, name!) }).request(1, 'initialize');
    expect(error.message).toContain(cause);
  }
});
