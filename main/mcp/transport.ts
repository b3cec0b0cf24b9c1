import type net from 'node:net';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { JSONRPCMessageSchema, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../base/failure.ts';
import { limits } from '../base/limits.ts';
import { drained, errorCodes, errorReply, idOf, oversizedReply, readLines, type RequestId } from './wire.ts';

/** Beyond these, a client's further messages wait in its own buffers. */
const mostPendingRequests = 64;
const mostPendingBytes = 2 * limits.messageBytes;
const probeMs = 100;

/**
 * One client's socket. The SDK sees request ids of our own, because it cannot cancel id 0 and is
 * confused by an id that is used twice.
 */
export class SocketTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #socket: net.Socket;
  readonly #pending = new Map<RequestId, { clientId: RequestId; bytes: number }>();
  #lastId = 0;
  #wake: (() => void) | undefined;

  constructor(socket: net.Socket) {
    this.#socket = socket;
    socket.on('error', () => socket.destroy());
    socket.once('close', () => {
      this.#pending.clear();
      this.#wake?.();
      this.onclose?.();
    });
  }

  async start(): Promise<void> {
    this.#read().catch(() => this.#socket.destroy());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ('method' in message) {
      // Progress is worthless to a client that is behind with its reading.
      if (message.method !== 'notifications/progress' || !this.#socket.writableNeedDrain)
        this.#write(message);
    } else if (message.id !== undefined) {
      const request = this.#pending.get(message.id);
      if (request) this.#write({ ...message, id: request.clientId });
      this.#pending.delete(message.id);
      this.#wake?.();
    }
  }

  async close(): Promise<void> {
    this.#socket.destroy();
  }

  async #read(): Promise<void> {
    for await (const line of readLines(this.#socket.iterator({ destroyOnReturn: false }))) {
      await drained(this.#socket);
      if (this.#socket.destroyed) return;
      if (typeof line === 'string') this.#receive(line);
      else this.#write(oversizedReply(line));
      await this.#until(() => this.#hasRoom());
    }
    await this.#until(() => this.#pending.size === 0);
    this.#socket.end();
  }

  #hasRoom(): boolean {
    const bytes = [...this.#pending.values()].reduce((sum, request) => sum + request.bytes, 0);
    return this.#pending.size < mostPendingRequests && bytes < mostPendingBytes;
  }

  /**
   * Reading cannot tell a client that left from one that only finished writing, as `nc` does.
   * An empty write can: it fails, and so closes the socket, only in the first case.
   */
  async #until(condition: () => boolean): Promise<void> {
    if (condition()) return;
    const probe = (): void => {
      if (this.#socket.writable && this.#socket.writableLength === 0) this.#socket.write('');
    };
    const timer = setInterval(probe, probeMs);
    probe();
    while (!condition()) await new Promise<void>((resolve) => (this.#wake = resolve));
    clearInterval(timer);
  }

  #receive(line: string): void {
    let value: unknown;
    try {
      value = JSON.parse(line);
    } catch (error) {
      const cause = `Parse error: ${messageOf(error)}. Send one JSON-RPC message on each line.`;
      return this.#write(errorReply(null, errorCodes.parseError, cause));
    }
    const message = JSONRPCMessageSchema.safeParse(value).data;
    if (!message) {
      const cause =
        'Invalid request: send one object with "jsonrpc": "2.0", a "method", and "params" as an object.';
      return this.#write(errorReply(idOf(value) ?? null, errorCodes.invalidRequest, cause));
    }
    if (!('method' in message)) return;
    if ('id' in message) {
      this.#pending.set(++this.#lastId, { clientId: message.id, bytes: line.length });
      this.onmessage?.({ ...message, id: this.#lastId });
    } else if (message.method === 'notifications/cancelled') {
      this.#cancel(message.params?.requestId);
    } else {
      this.onmessage?.(message);
    }
  }

  #cancel(clientId: unknown): void {
    for (const [requestId, request] of this.#pending) {
      if (request.clientId !== clientId) continue;
      this.#pending.delete(requestId);
      this.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });
    }
  }

  #write(message: object): void {
    if (this.#socket.writable) this.#socket.write(`${JSON.stringify(message)}\n`);
  }
}
