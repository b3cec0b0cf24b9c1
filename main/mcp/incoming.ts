import {
  InitializeRequestSchema,
  JSONRPCNotificationSchema,
  JSONRPCRequestSchema,
  type JSONRPCNotification,
  type JSONRPCRequest,
} from '@modelcontextprotocol/sdk/types.js';
import type { z } from 'zod';
import { messageOf } from '../base/failure.ts';
import { isRecord } from '../base/records.ts';
import { errorCodes, idOf, type RequestId } from './wire.ts';

/** The replies to a batch are all held until the last is ready. */
const mostInBatch = 64;

export type Incoming =
  | { kind: 'request'; request: JSONRPCRequest }
  | { kind: 'notification'; notification: JSONRPCNotification }
  | { kind: 'invalid'; id?: RequestId; code: number; cause: string }
  | { kind: 'ignored' };

/** What a client's line holds. A list is a batch, which MCP 2025-03-26 requires us to take. */
export function parseLine(line: string): Incoming | Incoming[] {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (error) {
    const cause = `Parse error: ${messageOf(error)}. Send one JSON-RPC message on each line.`;
    return { kind: 'invalid', code: errorCodes.parseError, cause };
  }
  if (!Array.isArray(value)) return classify(value, false);
  if (value.length > 0 && value.length <= mostInBatch) return value.map((member) => classify(member, true));
  return invalidRequest(undefined, `a batch holds from 1 to ${mostInBatch} messages. Nothing was done.`);
}

function classify(value: unknown, isInBatch: boolean): Incoming {
  // A response or a notification is never answered, however malformed it is.
  if (isRecord(value) && !('method' in value) && ('result' in value || 'error' in value))
    return { kind: 'ignored' };
  if (isRecord(value) && typeof value.method === 'string' && !('id' in value)) {
    const notification = JSONRPCNotificationSchema.safeParse(value).data;
    return notification ? { kind: 'notification', notification } : { kind: 'ignored' };
  }

  const request = JSONRPCRequestSchema.safeParse(value).data;
  if (!request) {
    const shape = '"jsonrpc": "2.0", a string or integer "id", a "method", and "params" as an object';
    return invalidRequest(idOf(value), `send one object with ${shape}.`);
  }
  if (request.method !== 'initialize') return { kind: 'request', request };
  if (isInBatch) return invalidRequest(request.id, 'send initialize by itself, not in a batch.');
  // The SDK would call these an internal error.
  const { error } = InitializeRequestSchema.safeParse(request);
  return error ? invalidParams(request.id, error) : { kind: 'request', request };
}

function invalidRequest(id: RequestId | undefined, advice: string): Incoming {
  return { kind: 'invalid', id, code: errorCodes.invalidRequest, cause: `Invalid request: ${advice}` };
}

function invalidParams(id: RequestId, { issues }: z.ZodError): Incoming {
  const problems = issues.map(({ path, message }) => `${path.join('.')}: ${message}.`);
  return { kind: 'invalid', id, code: errorCodes.invalidParams, cause: problems.join(' ') };
}
