import { valueAt } from '../../base/records.ts';
import { idOf, type RequestId } from '../../mcp/wire.ts';

/** The requests on one line that still want an answer. Those of a batch get theirs in one list. */
export interface Exchange {
  isBatch: boolean;
  requests: Map<RequestId, unknown>;
}

/** Gives no messages for a line that is not JSON. */
export function messagesIn(line: string): { messages: unknown[]; isBatch: boolean } {
  try {
    const value: unknown = JSON.parse(line);
    return { messages: [value].flat(), isBatch: Array.isArray(value) };
  } catch {
    return { messages: [], isBatch: false };
  }
}

export function methodOf(message: unknown): unknown {
  return valueAt(message, 'method');
}

export function requestsAmong(messages: unknown[]): Exchange['requests'] {
  return new Map(
    messages.flatMap((message) => {
      const id = idOf(message);
      return id === undefined || methodOf(message) === undefined ? [] : [[id, message] as const];
    }),
  );
}
