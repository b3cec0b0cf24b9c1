import type net from 'node:net';
import type { Writable } from 'node:stream';
import { isRecord, valueAt } from '../../base/records.ts';
import {
  drained,
  errorCodes,
  errorReply,
  idOf,
  missingId,
  oversizedReply,
  readLines,
  resumeKey,
  type Oversized,
  type RequestId,
} from '../../mcp/wire.ts';
import { messagesIn, methodOf, requestsAmong, type Exchange } from './exchange.ts';
import { unansweredCall, unsentCall, type LostCall } from './host-lost.ts';

const replayId = 'offhand/replay';

/** Both parts of a resume value only ever grow, so the newer of two has the larger sum. */
function rankOf(resume: unknown): number {
  return Number(valueAt(resume, 'next') ?? 0) + (valueAt(resume, 'stopped') ? 1 : 0);
}

/** Carries one client's messages to whichever host is running, and hides a change of host from it. */
export class Relay {
  readonly #output: Writable;
  readonly #reach: () => Promise<net.Socket>;
  readonly #pending = new Set<Exchange>();
  #host: net.Socket | undefined;
  #reading = Promise.resolve();
  /** The params of the first `initialize` that a host accepted. */
  #greeting: Record<string, unknown> | undefined;
  #resume: unknown;

  constructor(output: Writable, reach: () => Promise<net.Socket>) {
    this.#output = output;
    this.#reach = reach;
  }

  /** Takes the client's lines one at a time, in order. */
  async forward(line: string | Oversized): Promise<void> {
    if (typeof line !== 'string') return this.#reply(oversizedReply(line.id ?? missingId(this.#greeting)));
    const { messages, isBatch } = messagesIn(line);
    const exchange = { isBatch, requests: requestsAmong(messages) };
    // Clients wait only briefly for this probe, less than a host can take to start.
    if (!isBatch && methodOf(messages[0]) === 'server/discover')
      return this.#answer(exchange, (id) => errorReply(id, errorCodes.methodNotFound, 'Method not found'));

    if (!this.#host?.writable) await this.#reading;
    let host = this.#host;
    if (!host) {
      // A person who quit Offhand does not get it back for a mere ping or notification.
      const onlyPings = [...exchange.requests.values()].every((request) => methodOf(request) === 'ping');
      if (onlyPings && messages.some(isRecord))
        return this.#answer(exchange, (id) => ({ jsonrpc: '2.0', id, result: {} }));
      try {
        host = await this.#connect();
      } catch (error) {
        // Not `messageOf`, whose file would load zod at every start.
        const cause = error instanceof Error ? error.message : String(error);
        if (exchange.requests.size > 0) return this.#fail(exchange, cause, unsentCall(cause));
        return this.#reply(errorReply(missingId(this.#greeting), errorCodes.hostUnavailable, cause));
      }
    }
    if (exchange.requests.size > 0) this.#pending.add(exchange);
    for (const message of messages) {
      if (methodOf(message) === 'notifications/cancelled')
        this.#forget(valueAt(message, 'params', 'requestId'));
    }
    host.write(`${line}\n`);
    await drained(host);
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
    for (const exchange of lost)
      await this.#fail(
        exchange,
        'Offhand quit or restarted before it answered. Try again.',
        unansweredCall(),
      );
  }

  async #deliver(line: string): Promise<void> {
    const { messages } = messagesIn(line);
    // Half a line is the last that a killed host says.
    if (messages.length === 0) return;
    // The new host may have other tool groups switched on.
    if (idOf(messages[0]) === replayId)
      return this.#reply({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' });
    for (const message of messages) if (methodOf(message) === undefined) this.#note(message);
    await this.#emit(line);
  }

  /** Keeps what the next host must be told. */
  #note(response: unknown): void {
    const request = this.#forget(idOf(response));
    const [params, result] = [valueAt(request, 'params'), valueAt(response, 'result')];
    if (methodOf(request) === 'initialize' && result && isRecord(params)) this.#greeting ??= params;
    // A result that waited for the rest of its batch arrives after newer ones.
    const resume = valueAt(result, '_meta', resumeKey);
    if (rankOf(resume) > rankOf(this.#resume)) this.#resume = resume;
  }

  /** Gives the request that had this id. */
  #forget(id: unknown): unknown {
    if (typeof id !== 'string' && typeof id !== 'number') return undefined;
    const exchange = [...this.#pending].find(({ requests }) => requests.has(id));
    const request = exchange?.requests.get(id);
    exchange?.requests.delete(id);
    if (exchange?.requests.size === 0) this.#pending.delete(exchange);
    return request;
  }

  /** A tool call gets a result with a receipt, which its model can read. Anything else gets an error. */
  #fail(exchange: Exchange, cause: string, result: LostCall): Promise<void> {
    return this.#answer(exchange, (id, request) =>
      methodOf(request) === 'tools/call'
        ? { jsonrpc: '2.0', id, result }
        : errorReply(id, errorCodes.hostUnavailable, cause),
    );
  }

  async #answer(
    { isBatch, requests }: Exchange,
    replyTo: (id: RequestId, request: unknown) => object,
  ): Promise<void> {
    const replies = [...requests].map(([id, request]) => replyTo(id, request));
    if (replies[0]) await this.#reply(isBatch ? replies : replies[0]);
  }

  #reply(message: object): Promise<void> {
    return this.#emit(JSON.stringify(message));
  }

  async #emit(line: string): Promise<void> {
    this.#output.write(`${line}\n`);
    await drained(this.#output);
  }
}
