// Newline-delimited JSON-RPC. The launcher shares this file, so it loads no library.
import net from 'node:net';
import { hasErrorCode } from '../base/files.ts';
import { limits } from '../base/limits.ts';
import { valueAt } from '../base/records.ts';

export type RequestId = string | number;

export const resumeKey = 'offhand/resume';

export const errorCodes = {
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  hostUnavailable: -32000,
} as const;

/**
 * The id of an error whose request has none that can be read, given the params of the client's `initialize`.
 * JSON-RPC wants null. Since 2025-11-25 MCP wants it left out, and the SDKs' clients reject a null.
 */
export function missingId(greeting: unknown): null | undefined {
  const revision = valueAt(greeting, 'protocolVersion');
  return typeof revision === 'string' && revision >= '2025-11-25' ? undefined : null;
}

export function errorReply(id: RequestId | null | undefined, code: number, message: string): object {
  return { jsonrpc: '2.0', id, error: { code, message } };
}

export function idOf(message: unknown): RequestId | undefined {
  const id = valueAt(message, 'id');
  return typeof id === 'string' || typeof id === 'number' ? id : undefined;
}

/** Stands in for a line that was too long to keep. */
export interface Oversized {
  id: RequestId | null;
}

export function oversizedReply(id: RequestId | null | undefined): object {
  const message = `The message is too large: the limit is ${limits.messageBytes / 2 ** 20} MiB. Nothing was done. Send less at a time.`;
  return errorReply(id, errorCodes.invalidRequest, message);
}

// A request's id lies before or after its params, so one of the line's two ends holds it.
const edgeBytes = 512;
const idMember = String.raw`"id"\s*:\s*(?:(-?\d+)|"([^"\\]*)")`;
const plainMember = String.raw`"\w+"\s*:\s*"[^"\\]*"`;
const leadingId = new RegExp(String.raw`^\s*\{\s*(?:${plainMember}\s*,\s*)*${idMember}\s*,`);
const trailingId = new RegExp(String.raw`,\s*${idMember}\s*(?:,\s*${plainMember}\s*)*\}\s*$`);

function findId(pattern: RegExp, edge: Buffer): RequestId | null {
  const [, digits, text] = pattern.exec(edge.toString()) ?? [];
  return digits === undefined ? (text ?? null) : Number(digits);
}

/** Gives each line that is not blank, and never holds more than `mostBytes` of one. */
export async function* readLines(
  chunks: AsyncIterable<Buffer>,
  mostBytes: number = limits.messageBytes,
): AsyncIterable<string | Oversized> {
  let pieces: Buffer[] = [];
  let bytes = 0;
  let reported = false;

  function* add(piece: Buffer): Iterable<Oversized> {
    const fitted = bytes <= mostBytes;
    bytes += piece.length;
    pieces.push(piece);
    if (bytes <= mostBytes) return;
    const head = fitted ? Buffer.concat(pieces, Math.min(bytes, edgeBytes)) : undefined;
    pieces = [Buffer.from(Buffer.concat(pieces).subarray(-edgeBytes))];
    if (!head) return;
    const id = findId(leadingId, head);
    reported = id !== null || !head.toString().trimStart().startsWith('{');
    if (reported) yield { id };
  }

  function* finish(): Iterable<string | Oversized> {
    const line = Buffer.concat(pieces);
    const text = line.toString().trim();
    if (bytes <= mostBytes && text) yield text;
    if (bytes > mostBytes && !reported) yield { id: findId(trailingId, line) };
    [pieces, bytes, reported] = [[], 0, false];
  }

  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf('\n'); end !== -1; end = chunk.indexOf('\n', start)) {
      yield* add(chunk.subarray(start, end));
      yield* finish();
      start = end + 1;
    }
    yield* add(chunk.subarray(start));
  }
  yield* finish();
}

/** Connects, or gives nothing if nobody listens there. */
export function dial(socketPath: string): Promise<net.Socket | undefined> {
  return new Promise((resolve, reject) => {
    const socket = net.connect(socketPath, () => resolve(socket));
    socket.on('error', (error) => {
      if (hasErrorCode(error, 'ENOENT', 'ECONNREFUSED', 'ENOTSOCK', 'ECONNRESET')) resolve(undefined);
      else reject(error);
    });
  });
}

/** Resolves once the stream can take more, or never will. */
export function drained(stream: NodeJS.WritableStream & { writableNeedDrain: boolean }): Promise<void> {
  if (!stream.writableNeedDrain) return Promise.resolve();
  return new Promise((resolve) => {
    const done = (): void => {
      stream.off('drain', done).off('close', done);
      resolve();
    };
    stream.on('drain', done).on('close', done);
  });
}
