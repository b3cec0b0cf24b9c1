import { JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, test } from 'vitest';
import { greeting, patiently } from '../support/wire.ts';
import { serveScripted } from './scripted-engine.ts';

const wait = { method: 'tools/call', params: { name: 'wait' } };
const cancel = (requestId: number) => ({ method: 'notifications/cancelled', params: { requestId } });

test.for([
  ['2024-11-05', '2024-11-05'],
  ['2025-03-26', '2025-03-26'],
  ['2025-06-18', '2025-06-18'],
  ['2025-11-25', '2025-11-25'],
  ['2026-07-28', '2025-11-25'],
])('a client that asks for revision %s is offered %s', async ([asked, offered]) => {
  const client = await (await serveScripted()).greet({ protocolVersion: asked });
  expect(client.received[0].result.protocolVersion).toBe(offered);
});

test("under 2025-11-25 an error for no known request has no id, so that the SDK's client can read it", async () => {
  const client = await (await serveScripted()).greet({ protocolVersion: '2025-11-25' });
  client.socket.write('{oops\n');
  const reply = await client.find(({ error }) => error);
  expect(JSONRPCMessageSchema.parse(reply)).toMatchObject({ error: { code: -32700 } });
});

test('a notification or a response is never answered, however malformed', async () => {
  const client = await (await serveScripted()).greet();
  client.send({ method: 'notifications/cancelled', params: null });
  client.send({ id: null, error: { code: -32700, message: 'Parse error' } });
  client.send({ id: 5, result: 'no object' });
  await client.request(1, 'ping');
  expect(client.received.map(({ id }) => id)).toEqual(['hello', 1]);
});

test('a call that asks for a task runs as any other', async () => {
  const client = await (await serveScripted()).greet({ protocolVersion: '2025-11-25' });
  const { result } = await client.request(1, 'tools/call', { name: 'read', task: { ttl: 1_000 } });
  expect(result.isError).toBe(false);
});

test("an error's message does not repeat its code", async () => {
  const client = await (await serveScripted()).greet();
  expect((await client.request(1, 'prompts/list')).error).toEqual({
    code: -32601,
    message: 'Method not found',
  });
});

test('requests that wait their turn hold up no ping, and never start once cancelled', async () => {
  const { engine, greet } = await serveScripted();
  const client = await greet();
  for (let id = 0; id < 70; id++)
    client.send({ id, method: 'tools/call', params: { name: 'wait', arguments: { id } } });
  for (let id = 64; id < 69; id++) client.send(cancel(id));
  await client.request('alive', 'ping');
  expect(engine.calls).toHaveLength(64);

  client.send(cancel(0));
  expect((await engine.started(64)).args).toEqual({ id: 69 });
  expect(engine.calls[0]?.signal.aborted).toBe(true);
});

describe('a JSON-RPC batch', () => {
  const connect = async () => {
    const { engine, greet } = await serveScripted();
    return { engine, client: await greet({ protocolVersion: '2025-03-26' }) };
  };

  test('is answered in one list, without its notifications and what was cancelled', async () => {
    const { engine, client } = await connect();
    const turnEnded = { method: 'notifications/turn-ended' };
    client.sendBatch({ id: 1, ...wait }, { id: 2, method: 'ping' }, turnEnded, { id: 3, ...wait });
    await engine.started(1);
    client.send(cancel(3));
    await client.request(4, 'ping');
    expect(client.received.map(({ id }) => id)).toEqual(['hello', 4]);

    engine.calls[0]?.finish();
    expect(await client.find(Array.isArray)).toMatchObject([
      { id: 2, result: {} },
      { id: 1, result: { isError: false } },
    ]);
    expect(engine.clients[0]?.turnsEnded).toBe(1);
  });

  test('of notifications alone gets no answer', async () => {
    const { engine, client } = await connect();
    client.sendBatch({ method: 'notifications/turn-ended' }, { method: 'notifications/turn-ended' });
    await client.request(1, 'ping');
    expect(client.received).toHaveLength(2);
    await expect.poll(() => engine.clients[0]?.turnsEnded, patiently).toBe(2);
  });

  test('gets an error for each member that is invalid, `initialize` among them', async () => {
    const { client } = await connect();
    const initialize = { jsonrpc: '2.0', id: 1, method: 'initialize', params: greeting };
    client.socket.write(
      `${JSON.stringify([7, [], initialize, { jsonrpc: '2.0', id: 2, method: 'ping' }])}\n`,
    );
    const error = { code: -32600 };
    expect(await client.find(Array.isArray)).toMatchObject([
      { id: null, error },
      { id: null, error },
      { id: 1, error },
      { id: 2, result: {} },
    ]);
  });

  test.for([0, 65])('of %i messages is refused whole', async (length) => {
    const { engine, client } = await connect();
    client.sendBatch(...Array.from({ length }, (_, id) => ({ id, ...wait })));
    expect((await client.withId(null)).error).toEqual({
      code: -32600,
      message: expect.stringContaining('from 1 to 64'),
    });
    expect(engine.calls).toEqual([]);
  });
});
