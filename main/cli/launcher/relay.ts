import type net from 'node:net';
import type { Writable } from 'node:stream';
import { isRecord, valueAt } from '../../base/records.ts';
import {
  drained,
  errorCodes,
  errorReply,
  idOf,
  readLines,
  resumeKey,
  type RequestId,
} from '../../mcp/wire.ts';
import { unansweredCall, unsentCall, type LostCall } from './host-lost.ts';

const replayId = 'offhand/replay';

function parse(line: string): Record<string, unknown> | undefined {
  try {
    const message: unknown = JSON.parse(line);
    return isRecord(message) ? message : undefined;
  } catch {
    return undefined;
  }
}

/** Carries one client's messages to whichever host is running, and hides a change of host from it. */
export class Relay {
  readonly #output: Writable;
  readonly #reach: () => Promise<net.Socket>;
  /** The method of each request that the host has yet to answer. */
  readonly #pending = new Map<RequestId, unknown>();
  #host: net.Socket | undefined;
  #reading = Promise.resolve();
  /** The params of the client's `initialize`. */
  #greeting: Record<string, unknown> | undefined;
  #resume: unknown;

  constructor(output: Writable, reach: () => Promise<net.Socket>) {
    this.#output = output;
    this.#reach = reach;
  }

  /** Takes the client's lines one at a time, in order. */
  async forward(line: string): Promise<void> {
    const message = parse(line);
    const { method, params } = message ?? {};
    const id = method === undefined ? undefined : idOf(message);
    if (method === 'notifications/cancelled') this.#forget(valueAt(params, 'requestId'));
    // Clients wait only briefly for this probe, less than a host can take to start.
    if (id !== undefined && method === 'server/discover') {
      return this.reply(errorReply(id, errorCodes.methodNotFound, 'Method not found'));
    }

    if (!this.#host?.writable) await this.#reading;
    let host = this.#host;
    if (!host) {
      // A person who quit Offhand does not get it back for a mere ping or notification.
      if (message && id === undefined) return;
      if (method === 'ping') return this.reply({ jsonrpc: '2.0', id, result: {} });
      try {
        host = await this.#connect();
      } catch (error) {
        const cause = error instanceof Error ? error.message : String(error);
        return this.#fail(id ?? null, method, cause, unsentCall(cause));
      }
    }
    if (method === 'initialize' && isRecord(params)) this.#greeting = params;
    if (id !== undefined) this.#pending.set(id, method);
    host.write(`${line}\n`);
    await drained(host);
  }

  async reply(message: object): Promise<void> {
    await this.#emit(JSON.stringify(message));
  }

  /** The client has no more to say. Resolves when the host has answered the rest. */
  async finish(): Promise<void> {
    this.#host?.end();
    await this.#reading;
  }

  async #connect(): Promise<net.Socket> {
    const host = await this.#reach();
    if (this.#greeting) {
      const params = { ...this.#greeting };
      if (this.#resume !== undefined) {
        params._meta = { ...(isRecord(params._meta) ? params._meta : {}), [resumeKey]: this.#resume };
      }
      host.write(`${JSON.stringify({ jsonrpc: '2.0', id: replayId, method: 'initialize', params })}\n`);
      host.write(`${JSON.stringify({ jsonrpc: '2.0', method: 'notifications/initialized' })}\n`);
    }
    this.#host = host;
    this.#reading = this.#read(host);
    return host;
  }

  async #read(host: net.Socket): Promise<void> {
    try {
      for await (const line of readLines(host, Infinity))
        if (typeof line === 'string') await this.#deliver(line);
    } catch {
      // A reset is one more way for the host to go.
    }
    this.#host = undefined;
    const lost = [...this.#pending];
    this.#pending.clear();
    for (const [id, method] of lost) {
      await this.#fail(
        id,
        method,
        'Offhand quit or restarted before it answered. Try again.',
        unansweredCall(),
      );
    }
  }

  async #deliver(line: string): Promise<void> {
    const message = parse(line);
    // Half a line is the last that a killed host says.
    if (!message) return;
    // The new host may have other tool groups switched on.
    if (message.id === replayId)
      return this.reply({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' });
    if (message.method === undefined) this.#forget(message.id);
    this.#resume = valueAt(message, 'result', '_meta', resumeKey) ?? this.#resume;
    await this.#emit(line);
  }

  #forget(id: unknown): void {
    if (typeof id === 'string' || typeof id === 'number') this.#pending.delete(id);
  }

  /** A tool call gets a result with a receipt, which its model can read. Anything else gets an error. */
  #fail(id: RequestId | null, method: unknown, cause: string, result: LostCall): Promise<void> {
    const isCall = method === 'tools/call';
    return this.reply(
      isCall ? { jsonrpc: '2.0', id, result } : errorReply(id, errorCodes.hostUnavailable, cause),
    );
  }

  async #emit(line: string): Promise<void> {
    this.#output.write(`${line}\n`);
    await drained(this.#output);
  }
}
