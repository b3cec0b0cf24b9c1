import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Command } from '../../main/base/command.ts';
import { limits } from '../../main/base/limits.ts';
import { scratchFolder } from '../support/scratch.ts';
import { Wire, greeting, patiently } from '../support/wire.ts';

type HostSide = Wire & { socket: net.Socket };

/**
 * What every launcher must do, seen from its two ends. The test plays the host, which always listens:
 * how a launcher starts one differs by platform. `mcp` and its options are added to the command.
 */
export function launcherContract(launcher: () => Command) {
  async function start({ socket = 'offhand.sock', options = [] as string[], hello = greeting } = {}) {
    const home = scratchFolder();
    const hosts: HostSide[] = [];
    const server = net.createServer({ allowHalfOpen: true }, (connection) => {
      const host = Object.assign(new Wire(connection, connection), { socket: connection });
      hosts.push(host);
      void host
        .find(({ method }) => method === 'initialize')
        .then(
          ({ id }) => host.send({ id, result: { serverInfo: { name: 'offhand' } } }),
          () => {},
        );
    });
    await once(server.listen(join(home, socket)), 'listening');

    const { command, args } = launcher();
    const env = { PATH: process.env.PATH, HOME: home, OFFHAND_HOME: home };
    const child = spawn(command, [...args, 'mcp', ...options], { env, stdio: ['pipe', 'pipe', 'inherit'] });
    const exited = once(child, 'exit');
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await exited;
      server.close();
      for (const host of hosts) host.socket.destroy();
    });

    const client = new Wire(child.stdout, child.stdin);
    await client.request(0, 'initialize', { ...hello, _meta: { own: true } });
    client.send({ method: 'notifications/initialized' });
    const host = (index: number) => vi.waitUntil(() => hosts[index], patiently) as Promise<HostSide>;
    const call = (id: string | number) =>
      client.send({ id, method: 'tools/call', params: { name: 'click' } });
    /** Returns once the launcher has noticed. */
    const crash = async (index: number) => {
      call(`lost ${index}`);
      await hosts[index]!.withId(`lost ${index}`);
      hosts[index]!.socket.destroy();
      await client.withId(`lost ${index}`);
    };
    return { child, exited, client, hosts, host, first: hosts[0]!, call, crash };
  }

  test('carries messages both ways unchanged', async () => {
    const { client, first } = await start();
    const request = {
      jsonrpc: '2.0',
      id: 'a',
      method: 'tools/call',
      params: { text: 'é😀\n'.repeat(100_000) },
    };
    const progress = { jsonrpc: '2.0', method: 'notifications/progress', params: { progress: 1 } };
    const reply = { jsonrpc: '2.0', id: 'a', result: { data: '日本'.repeat(400_000) } };
    client.send(request);
    expect(await first.withId('a')).toEqual(request);
    first.send(progress);
    first.send(reply);
    await client.withId('a');
    expect(client.received.slice(1)).toEqual([progress, reply]);
  });

  test('takes --tools zcode to the other socket', async () => {
    const { first } = await start({ socket: 'zcode.sock', options: ['--tools', 'zcode'] });
    expect(first.received[0]).toMatchObject({ id: 0, method: 'initialize' });
  });

  test('answers server/discover itself', async () => {
    const { client } = await start();
    expect((await client.request(1, 'server/discover')).error.code).toBe(-32601);
  });

  test('refuses an oversized message by its id, and carries on', async () => {
    const { client, first, call } = await start();
    const params = { text: 'x'.repeat(limits.messageBytes) };
    client.send({ id: 1, method: 'tools/call', params });
    client.send({ method: 'tools/call', params, id: 2 });
    for (const id of [1, 2]) expect((await client.withId(id)).error.message).toContain('10 MiB');
    call(3);
    await first.withId(3);
    expect(first.received.map(({ id }) => id)).toEqual([0, undefined, 3]);
  });

  test('answers what was in flight when the host went, and only that', async () => {
    const { client, first, call } = await start();
    for (const id of ['answered', 'cancelled', 7]) call(id);
    client.send({ method: 'notifications/cancelled', params: { requestId: 'cancelled' } });
    client.send({ id: 8, method: 'tools/list' });
    await first.withId(8);
    first.send({ id: 'answered', result: {} });
    first.socket.end('{"jsonrpc":"2.0","id":7,"result":{"cut sh');

    expect((await client.withId(7)).result).toMatchObject({
      isError: true,
      content: [{ type: 'text', text: expect.stringMatching(/^unknown/) }],
      _meta: {
        'offhand/receipt': {
          outcome: 'unknown',
          effect: 'unknown',
          stage: 'target',
          code: 'host_unavailable',
        },
      },
    });
    expect((await client.withId(8)).error.code).toBe(-32000);
    await client.request(9, 'ping');
    expect(client.received.map(({ id }) => String(id)).sort()).toEqual(['0', '7', '8', '9', 'answered']);
  });

  test('repeats the handshake to the next host, hides its answer, and repeats no call', async () => {
    const { client, host, call, crash } = await start();
    await crash(0);
    call(1);
    const second = await host(1);
    await second.withId(1);
    expect(second.received.map(({ method }) => method)).toEqual([
      'initialize',
      'notifications/initialized',
      'tools/call',
    ]);
    expect(second.received[0].params).toEqual({ ...greeting, _meta: { own: true } });

    await client.find(({ method }) => method === 'notifications/tools/list_changed');
    second.send({ id: 1, result: {} });
    await client.withId(1);
    expect(client.received.flatMap(({ id }) => id ?? [])).toEqual([0, 'lost 0', 1]);
  });

  test('hands the newest resume value to each later host', async () => {
    const { client, first, host, call, crash } = await start();
    const results = [{ next: 5, stopped: false }, { next: 9, stopped: true }, undefined];
    for (const [index, resume] of results.entries()) {
      call(index + 1);
      await first.withId(index + 1);
      first.send({ id: index + 1, result: { _meta: { 'offhand/resume': resume } } });
      await client.withId(index + 1);
    }
    for (const index of [1, 2]) {
      await crash(index - 1);
      call(`after ${index}`);
      const { params } = await (await host(index)).find(({ method }) => method === 'initialize');
      expect(params._meta).toEqual({ own: true, 'offhand/resume': { next: 9, stopped: true } });
    }
  });

  test('repeats the handshake that was accepted, not a later one that was refused', async () => {
    const { client, first, host, call, crash } = await start();
    client.send({ id: 'again', method: 'initialize', params: {} });
    await first.withId('again');
    first.send({ id: 'again', error: { code: -32602, message: 'No.' } });
    await client.withId('again');
    await crash(0);
    call(1);
    const { params } = await (await host(1)).find(({ method }) => method === 'initialize');
    expect(params).toMatchObject(greeting);
  });

  test('carries a batch both ways, and takes no older resume value from it', async () => {
    const { client, first, host, call, crash } = await start();
    const resumed = (id: number, next: number, stopped: boolean) => ({
      id,
      result: { _meta: { 'offhand/resume': { next, stopped } } },
    });
    client.sendBatch({ id: 1, method: 'tools/call' }, { id: 2, method: 'tools/call' });
    call(3);
    await first.withId(3);
    expect(first.received.at(-2)).toMatchObject([{ id: 1 }, { id: 2 }]);
    first.send(resumed(3, 9, false));
    first.sendBatch(resumed(2, 9, true), resumed(1, 5, false));
    expect(await client.find(Array.isArray)).toMatchObject([{ id: 2 }, { id: 1 }]);

    await crash(0);
    expect(client.received.filter(Array.isArray)).toHaveLength(1);
    call(4);
    const { params } = await (await host(1)).find(({ method }) => method === 'initialize');
    expect(params._meta['offhand/resume']).toEqual({ next: 9, stopped: true });
  });

  test('answers a batch that was in flight when the host went, in one list', async () => {
    const { client, first } = await start();
    client.sendBatch(
      { id: 1, method: 'tools/call' },
      { id: 2, method: 'tools/list' },
      { id: 3, method: 'tools/call' },
      { method: 'notifications/cancelled', params: { requestId: 3 } },
    );
    await first.find(Array.isArray);
    first.socket.destroy();
    expect(await client.find(Array.isArray)).toMatchObject([
      { id: 1, result: { _meta: { 'offhand/receipt': { outcome: 'unknown' } } } },
      { id: 2, error: { code: -32000 } },
    ]);
  });

  test.for([
    ['2025-06-18', null],
    ['2025-11-25', undefined],
  ] as const)('under %s gives an error for no known request the id %s', async ([protocolVersion, id]) => {
    const { client } = await start({ hello: { ...greeting, protocolVersion } });
    client.output.write(`${'x'.repeat(limits.messageBytes + 1)}\n`);
    expect((await client.find(({ error }) => error)).id).toBe(id);
  });

  test('does not go looking for a host over a ping or a notification', async () => {
    const { client, hosts, crash } = await start();
    await crash(0);
    client.send({ method: 'notifications/turn-ended' });
    expect((await client.request(1, 'ping')).result).toEqual({});
    client.sendBatch({ method: 'notifications/turn-ended' }, { id: 2, method: 'ping' });
    expect(await client.find(Array.isArray)).toEqual([{ jsonrpc: '2.0', id: 2, result: {} }]);
    expect(hosts).toHaveLength(1);
  });

  test('delivers the last replies after its input has ended, then exits', async () => {
    const { child, exited, client, first, call } = await start();
    call(1);
    child.stdin.end();
    await vi.waitUntil(() => first.socket.readableEnded, patiently);
    first.send({ id: 1, result: { late: true } });
    first.socket.end();
    expect((await client.withId(1)).result).toEqual({ late: true });
    expect(await exited).toEqual([0, null]);
  });

  test('exits in the middle of a call when its client has gone', async () => {
    const { child, exited, first, call } = await start();
    call(1);
    await first.withId(1);
    child.stdout.destroy();
    child.stdin.destroy();
    await expect(exited).resolves.toBeDefined();
  });
}
