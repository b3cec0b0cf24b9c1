import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { limits } from '../../main/base/limits.ts';
import { controlMethods } from '../../main/mcp/control.ts';
import { TestClient, run } from '../support/host.ts';
import { scratchFolder } from '../support/scratch.ts';
import { greeting } from '../support/wire.ts';
import { serveScripted } from './scripted-engine.ts';

const wait = { method: 'tools/call', params: { name: 'wait' } };

describe('the sockets', () => {
  test('are private, and each serves its own tools', async () => {
    const { paths } = await serveScripted();
    for (const [socket, profile] of [
      [paths.socket, 'offhand'],
      [paths.zcodeSocket, 'zcode'],
    ] as const) {
      const { sdk } = await TestClient.connect(socket);
      expect(fs.statSync(socket).mode & 0o777).toBe(0o600);
      expect([sdk.getInstructions(), (await sdk.listTools()).tools[0]?.name]).toEqual([
        `Use ${profile}.`,
        profile,
      ]);
    }
  });

  test('go to exactly one of many hosts that start at once after a crash', async () => {
    const home = scratchFolder();
    const crash = `for (const name of ['offhand.sock', 'zcode.sock', 'claim.abcdef']) net.createServer().listen(name);
      process.kill(process.pid, 'SIGKILL')`;
    spawnSync(process.execPath, ['-e', crash], { cwd: home });
    expect(fs.readdirSync(home)).toHaveLength(3);

    const starts = await Promise.allSettled(Array.from({ length: 8 }, () => serveScripted(home)));
    const refusals = starts.flatMap((start) => (start.status === 'rejected' ? [start.reason.message] : []));
    expect(refusals).toEqual(Array(7).fill(expect.stringContaining(`already running (pid ${process.pid})`)));
    expect(fs.readdirSync(home).sort()).toEqual(['offhand.sock', 'zcode.sock']);
    await expect((await TestClient.connect(join(home, 'offhand.sock'))).sdk.ping()).resolves.toEqual({});
  });

  test('hang up, cancel and disappear when the host closes', async () => {
    const { engine, paths, sockets, greet } = await serveScripted();
    (await greet()).send({ id: 1, ...wait });
    const call = await engine.started(0);
    await sockets.close();
    expect([call.signal.aborted, engine.clients[0]?.closed, fs.readdirSync(paths.home)]).toEqual([
      true,
      true,
      [],
    ]);
  });
});

describe('a call', () => {
  test('carries its arguments, _meta and progress', async () => {
    const { engine, greet } = await serveScripted();
    const client = await greet();
    const _meta = { progressToken: 0, scope: 'subagent' };
    const reply = client.request(1, 'tools/call', { name: 'wait', arguments: { size: 2 }, _meta });
    const call = await engine.started(0);
    expect(call).toMatchObject({ args: { size: 2 }, meta: _meta });
    call.progress('half');
    call.finish();
    expect((await reply).result.content).toEqual([{ type: 'text', text: 'xx' }]);
    expect(client.received[1].params).toEqual({ progressToken: 0, progress: 1, message: 'half' });
  });

  test.for([0, '', 7])('with id %j can be cancelled, alone and without a reply', async (id) => {
    const { engine, greet } = await serveScripted();
    const client = await greet();
    client.send({ id, ...wait });
    client.send({ id: 1, ...wait });
    await engine.started(1);
    client.send({ method: 'notifications/cancelled', params: { requestId: id } });
    await client.request(2, 'ping');
    expect(engine.calls.map(({ signal }) => signal.aborted)).toEqual([true, false]);
    expect(client.received.map((reply) => reply.id)).toEqual(['hello', 2]);
  });

  test.for([false, true])(
    'is cancelled when its client leaves (having stopped writing: %s)',
    async (halfClosed) => {
      const { engine, greet } = await serveScripted();
      const client = await greet();
      client.send({ id: 1, ...wait });
      if (halfClosed) client.socket.end();
      const call = await engine.started(0);
      expect(call.signal.aborted).toBe(false);
      client.socket.destroy();
      await expect.poll(() => [call.signal.aborted, engine.clients[0]?.closed]).toEqual([true, true]);
    },
  );

  test('from `nc -U` is answered after nc has stopped writing', async () => {
    const { engine, paths } = await serveScripted();
    const line = JSON.stringify({ jsonrpc: '2.0', id: 1, ...wait });
    const halfClose = process.platform === 'linux' ? ['-N'] : [];
    const finished = run({ command: 'nc', args: halfClose }, ['-U', paths.socket], process.env, line);
    (await engine.started(0)).finish();
    expect(JSON.parse((await finished).stdout)).toMatchObject({ id: 1, result: { isError: false } });
  });
});

describe('a connection', () => {
  test('is one named client for life, resumed from its first greeting', async () => {
    const { engine, greet } = await serveScripted();
    const resume = { next: 40, stopped: true };
    const client = await greet({ _meta: { 'offhand/resume': resume } });
    await client.request(1, 'initialize', greeting);
    expect((await client.request(2, 'tools/call', { name: 'click' })).result.isError).toBe(true);
    expect(engine.clients).toMatchObject([{ name: 'test', profile: 'offhand', resume }]);
  });

  test('hears of a changed tool list, and ends its own turn only', async () => {
    const { engine, greet } = await serveScripted();
    const [first, second] = [await greet(), await greet()];
    engine.toolsChanged.emit();
    await second.find(({ method }) => method === 'notifications/tools/list_changed');
    first.send({ method: 'notifications/turn-ended' });
    await expect.poll(() => engine.clients.map(({ turnsEnded }) => turnsEnded)).toEqual([1, 0]);
  });

  test('can stop the host and end all turns, but not resume', async () => {
    const { engine, open } = await serveScripted();
    const client = await open();
    await client.request(1, controlMethods.stop);
    await client.request(2, controlMethods.endTurns);
    expect([engine.stop.mock.calls.length, engine.endTurns.mock.calls.length, engine.clients]).toEqual([
      1,
      1,
      [],
    ]);
    for (const method of ['offhand/resume', 'server/discover']) {
      expect((await client.request(method, method)).error.code).toBe(-32601);
    }
  });

  test.for([
    ['{"jsonrpc": "2.0", "id": 1,', null, -32700, 'Parse error'],
    ['{"jsonrpc": "2.0", "id": null, "method": "ping"}', null, -32600, 'string or integer "id"'],
    ['{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}', 1, -32602, 'params.clientInfo'],
    ['{"id": 1, "method": "ping"}', 1, -32600, '"jsonrpc": "2.0"'],
    ['{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {}}', 1, -32602, 'params.name'],
  ] as const)('survives %s', async ([line, id, code, cause]) => {
    const client = await (await serveScripted()).greet();
    client.socket.write(`${line}\r\n\n`);
    expect((await client.withId(id)).error).toEqual({ code, message: expect.stringContaining(cause) });
    expect((await client.request(2, 'ping')).result).toEqual({});
  });

  test('takes a message of 10 MiB and refuses one byte more, while others carry on', async () => {
    const { greet } = await serveScripted();
    const [client, other] = [await greet(), await greet()];
    client.socket.write(`${'{"jsonrpc":"2.0","id":1,"method":"ping"}'.padEnd(limits.messageBytes)}\n`);
    client.socket.write('{"jsonrpc":"2.0","id":2,"method":"ping"}'.padEnd(limits.messageBytes + 1));
    expect((await client.withId(1)).result).toEqual({});
    expect((await client.withId(2)).error.message).toContain('10 MiB');
    expect((await other.request(1, 'ping')).result).toEqual({});
    client.socket.write('the rest of it\n');
    expect((await client.request(3, 'ping')).result).toEqual({});
  });

  test('that never reads is no longer listened to, and loses nothing', async () => {
    const { engine, greet } = await serveScripted();
    const [client, other] = [await greet(), await greet()];
    client.socket.pause();
    const params = { name: 'read', arguments: { size: 100_000 } };
    for (let id = 0; id < 500; id++) client.send({ id, method: 'tools/call', params });
    for (let id = 0; id < 20; id++) await other.request(id, 'ping');
    expect(engine.calls.length).toBeLessThan(100);
    client.socket.resume();
    await expect.poll(() => client.received.length).toBe(501);
  });

  test('is one of fifty at once', async () => {
    const { greet } = await serveScripted();
    const sizes = Array.from({ length: 50 }, (_, size) => size);
    const replies = sizes.map(async (size) =>
      (await greet()).request(1, 'tools/call', { name: 'read', arguments: { size } }),
    );
    expect((await Promise.all(replies)).map(({ result }) => result.content[0].text.length)).toEqual(sizes);
  });
});

describe('shell commands', () => {
  async function command({ open }: Awaited<ReturnType<typeof serveScripted>>, ...calls: object[]) {
    const client = await open();
    const resumes = [];
    for (const [id, call] of calls.entries()) {
      resumes.push((await client.request(id, controlMethods.call, call)).result._meta['offhand/resume']);
    }
    client.socket.destroy();
    return resumes;
  }
  const read = { name: 'read' };

  test('share one count, which a restart does not take back', async () => {
    const host = await serveScripted();
    expect([await command(host, read), await command(host, read)]).toMatchObject([
      [{ next: 2 }],
      [{ next: 3 }],
    ]);
    await host.sockets.close();
    expect((await command(await serveScripted(host.paths.home), read))[0].next).toBeGreaterThan(4);
  });

  test.for([{ name: 'stop' }, { name: 'batch', arguments: { stops: true } }])(
    'are stopped one at a time by %j',
    async (stop) => {
      const host = await serveScripted();
      expect(await command(host, read, stop, read)).toMatchObject([
        { stopped: false },
        { stopped: true },
        { stopped: true },
      ]);
      expect(await command(host, read)).toMatchObject([{ stopped: false }]);
    },
  );
});
