import { once } from 'node:events';
import net from 'node:net';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { vi } from 'vitest';

export const patiently = { timeout: 60_000, interval: 10 };

export const greeting = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'test', version: '1' },
};

/** One end of newline-delimited JSON-RPC, for what the SDK's client would never send or would hide. */
export class Wire {
  readonly received: any[] = [];
  readonly output: Writable;
  closed = false;

  constructor(input: Readable, output: Writable) {
    this.output = output.on('error', () => {});
    createInterface({ input })
      .on('line', (line) => this.received.push(JSON.parse(line)))
      .on('error', () => {});
    input.on('close', () => (this.closed = true));
  }

  send(message: object) {
    this.output.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  sendBatch(...messages: object[]) {
    this.output.write(`${JSON.stringify(messages.map((message) => ({ jsonrpc: '2.0', ...message })))}\n`);
  }

  /** The first message, so far or to come, that fits. */
  find(fits: (message: any) => boolean) {
    return vi.waitUntil(() => this.received.find(fits), patiently);
  }

  withId(id: unknown) {
    return this.find((message) => message.id === id);
  }

  request(id: string | number, method: string, params: object = {}) {
    this.send({ id, method, params });
    return this.withId(id);
  }
}

export async function connectWire(socketPath: string) {
  const socket = net.connect(socketPath);
  await once(socket, 'connect');
  return Object.assign(new Wire(socket, socket), { socket });
}
