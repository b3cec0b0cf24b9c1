import type net from 'node:net';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage, JSONRPCNotification, JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { limits } from '../base/limits.ts';
import { parseLine, type Incoming } from './incoming.ts';
import { drained, errorReply, missingId, oversizedReply, readLines, type RequestId } from './wire.ts';

/** Further requests wait their turn here, where a cancellation or a ping can pass them. */
const mostRunning = 64;
/** Beyond these, a client's further messages wait in its own buffers. */
const mostPending = 1_024;
const mostPendingBytes = 2 * limits.messageBytes;
const probeMs = 100;

/** Called once for each message, with its reply if it gets one. */
type Settle = (reply?: object) => void;

/** Settles a whole batch, with a list of its replies, once each of its messages is settled. */
function gather(count: number, settle: Settle): Settle {
  const replies: object[] = [];
  return (reply) => {
    if (reply) replies.push(reply);
    if (--count === 0) settle(replies.length > 0 ? replies : undefined);
  };
}

/**
 * One client's socket. The SDK sees request ids of our own, because it cannot cancel id 0 and is
 * confused by an id that is used twice.
 */
export class SocketTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #socket: net.Socket;
  readonly #pending = new Map<RequestId, { clientId: RequestId; bytes: number; settle: Settle }>();
  /** Those of the pending requests that the SDK has yet to see. */
  readonly #waiting = new Map<RequestId, JSONRPCRequest>();
  #lastId = 0;
  #missingId: null | undefined = null;
  #wake: (() => void) | undefined;

  constructor(socket: net.Socket) {
    this.#socket = socket;
    socket.on('error', () => socket.destroy());
    socket.on('drain', () => this.#startWaiting());
    socket.once('close', () => {
      this.#pending.clear();
      this.#waiting.clear();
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
      this.#finish(message.id, message);
      this.#startWaiting();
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
      else this.#write(oversizedReply(line.id ?? this.#missingId));
      await this.#until(() => this.#hasRoom());
    }
    await this.#until(() => this.#pending.size === 0);
    this.#socket.end();
  }

  #hasRoom(): boolean {
    const bytes = [...this.#pending.values()].reduce((sum, request) => sum + request.bytes, 0);
    return this.#pending.size < mostPending && bytes < mostPendingBytes;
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
    const parsed = parseLine(line);
    const messages = [parsed].flat();
    const write: Settle = (reply) => reply && this.#write(reply);
    const settle = Array.isArray(parsed) ? gather(parsed.length, write) : write;
    for (const message of messages) this.#take(message, line.length / messages.length, settle);
    this.#startWaiting();
  }

  #take(message: Incoming, bytes: number, settle: Settle): void {
    if (message.kind === 'request') return this.#accept(message.request, bytes, settle);
    if (message.kind === 'invalid')
      return settle(errorReply(message.id ?? this.#missingId, message.code, message.cause));
    if (message.kind === 'notification') this.#notify(message.notification);
    settle();
  }

  #accept(request: JSONRPCRequest, bytes: number, settle: Settle): void {
    const id = ++this.#lastId;
    this.#pending.set(id, { clientId: request.id, bytes, settle });
    if (request.method === 'initialize') this.#missingId = missingId(request.params);
    if (request.method === 'ping') this.onmessage?.({ ...request, id });
    else this.#waiting.set(id, { ...request, id });
  }

  #startWaiting(): void {
    for (const [id, request] of this.#waiting) {
      const running = this.#pending.size - this.#waiting.size;
      if (running >= mostRunning || this.#socket.writableNeedDrain || this.#socket.destroyed) return;
      this.#waiting.delete(id);
      this.onmessage?.(request);
    }
  }

  #notify(notification: JSONRPCNotification): void {
    if (notification.method !== 'notifications/cancelled') return this.onmessage?.(notification);
    for (const [requestId, { clientId }] of this.#pending) {
      if (clientId !== notification.params?.requestId) continue;
      if (!this.#waiting.delete(requestId)) this.onmessage?.({ ...notification, params: { requestId } });
      this.#finish(requestId);
    }
  }

  #finish(id: RequestId, response?: object): void {
    const request = this.#pending.get(id);
    this.#pending.delete(id);
    request?.settle(response && { ...response, id: request.clientId });
    this.#wake?.();
  }

  #write(message: object): void {
    if (this.#socket.writable) this.#socket.write(`${JSON.stringify(message)}\n`);
  }
}
