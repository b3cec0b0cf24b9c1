import type net from 'node:net';
import { isRecord } from '../base/records.ts';
import { dial, readLines } from './wire.ts';

/** The host went away, or fell silent, after it was asked. */
export class NoAnswer extends Error {}

/** Asks a host one thing at a time. Commands use it in place of the SDK's client, which is slow to load. */
export class Requester {
  readonly #socket: net.Socket;
  readonly #lines: AsyncIterator<unknown>;
  #lastId = 0;

  constructor(socket: net.Socket) {
    this.#socket = socket;
    this.#lines = readLines(socket, Infinity)[Symbol.asyncIterator]();
  }

  async request(method: string, params: object = {}): Promise<unknown> {
    const id = ++this.#lastId;
    this.#socket.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    for (;;) {
      const reply = await this.#read();
      if (!isRecord(reply) || 'method' in reply) continue;
      if (isRecord(reply.error)) throw new Error(String(reply.error.message));
      return reply.result;
    }
  }

  close(): void {
    this.#socket.destroy();
  }

  async #read(): Promise<unknown> {
    try {
      return JSON.parse(String((await this.#lines.next()).value));
    } catch {
      throw new NoAnswer('The Offhand host did not answer.');
    }
  }
}

/** One question to the host. Gives nothing if none is running. */
export async function askHost(socketPath: string, method: string, timeoutMs = 5_000): Promise<unknown> {
  const socket = await dial(socketPath);
  if (!socket) return undefined;
  const requester = new Requester(socket.setTimeout(timeoutMs, () => socket.destroy()));
  return requester.request(method).finally(() => requester.close());
}
