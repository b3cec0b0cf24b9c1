import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SignatureNode } from 'dbus-native';
import DBusBuffer from 'dbus-native/lib/dbus-buffer.js';
import { marshall } from 'dbus-native/lib/message.js';
import parseSignature from 'dbus-native/lib/signature.js';

// A window takes thousands of calls that differ only in their path. dbus-native spends three times as long on
// each header as the app does on the answer, so headers are handled here and only the bodies by the library.

const fixedHeaderBytes = 16;
const pathStart = 24;
const littleEndian = 'l'.charCodeAt(0);
const replyTypes = new Set<number | undefined>([2, 3]);
const field = { path: 1, errorName: 4, replySerial: 5, signature: 8 };
const lastKnownField = 9;

export interface Method {
  interface: string;
  member: string;
  signature?: string;
  body?: unknown[];
}

function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

/** Encodes a call once, for any path. The path is the first header field, and the rest is aligned after it. */
export function template(destination: string, method: Method): Buffer {
  return marshall({ ...method, destination, path: '/', serial: 1 });
}

export function encode(prepared: Buffer, path: string, serial: number, integers: number[] = []): Buffer {
  const oldEnd = padded(pathStart + '/'.length + 1);
  const newEnd = padded(pathStart + path.length + 1);
  const message = Buffer.allocUnsafe(prepared.length + newEnd - oldEnd).fill(0);
  prepared.copy(message, 0, 0, pathStart);
  message.writeUInt32LE(serial, 8);
  message.writeUInt32LE(prepared.readUInt32LE(12) + newEnd - oldEnd, 12);
  message.writeUInt32LE(path.length, pathStart - 4);
  message.write(path, pathStart, 'latin1');
  prepared.copy(message, newEnd, oldEnd);
  integers.forEach((integer, index) =>
    message.writeInt32LE(integer, message.length - 4 * (integers.length - index)),
  );
  return message;
}

function wordAt(message: Buffer, offset: number, start = 0): number {
  const at = start + offset;
  return message[start] === littleEndian ? message.readUInt32LE(at) : message.readUInt32BE(at);
}

const parsedSignatures = new Map<string, SignatureNode | undefined>();

/** A message that arrived. Its body is decoded only when asked for. */
export class Incoming {
  /** Missing on signals. */
  replySerial?: number;
  errorName?: string;
  /** The element that a signal is about. */
  path?: string;
  #signature = '';
  readonly #body: DBusBuffer;

  constructor(message: Buffer) {
    const end = fixedHeaderBytes + wordAt(message, 12);
    this.#body = new DBusBuffer(message, 0, undefined, message[0]);
    for (let at = fixedHeaderBytes; at < end; at = padded(at)) {
      const code = message.readUInt8(at);
      if (code > lastKnownField) {
        // A later version of D-Bus may add a field of any type.
        this.#body.pos = at + 1;
        this.#body.readVariant();
        at = this.#body.pos;
        continue;
      }
      const type = String.fromCharCode(message.readUInt8(at + 2));
      const length = type === 'g' ? message.readUInt8(at + 4) : wordAt(message, at + 4);
      if (code === field.path) this.path = message.toString('latin1', at + 8, at + 8 + length);
      if (code === field.replySerial && replyTypes.has(message[1])) this.replySerial = length;
      if (code === field.errorName) this.errorName = message.toString('latin1', at + 8, at + 8 + length);
      if (code === field.signature) this.#signature = message.toString('latin1', at + 5, at + 5 + length);
      at += type === 'u' ? 8 : length + (type === 'g' ? 6 : 9);
    }
    this.#body.pos = padded(end);
  }

  get #type(): SignatureNode | undefined {
    const signature = this.#signature;
    if (!parsedSignatures.has(signature)) parsedSignatures.set(signature, parseSignature(signature)[0]);
    return parsedSignatures.get(signature);
  }

  /** The next value of a body whose values are all of one type. */
  value(): unknown {
    const type = this.#type;
    return type && this.#body.readTree(type);
  }

  /** Goes through a body that is one huge array, letting other work run in between. */
  async forEach(visit: (item: unknown) => void): Promise<void> {
    const type = this.#type?.child[0];
    if (!type) return;
    if (this.#body.readInt32() === 0) return;
    for (let count = 1; this.#body.pos < this.#body.buffer.length; count++) {
      visit(this.#body.readTree(type));
      if (count % 500 === 0) await nextTurn();
    }
  }
}

/** Gives a function that takes a socket's chunks and reports each whole message. */
export function splitMessages(onMessage: (message: Incoming) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let missing = fixedHeaderBytes;
  return (chunk) => {
    chunks.push(chunk);
    missing -= chunk.length;
    if (missing > 0) return;
    const data = chunks.length === 1 ? chunk : Buffer.concat(chunks);
    for (let start = 0; ;) {
      const left = data.length - start;
      const hasHeader = left >= fixedHeaderBytes;
      const size =
        fixedHeaderBytes + (hasHeader ? padded(wordAt(data, 12, start)) + wordAt(data, 4, start) : 0);
      if (left < size) {
        chunks = left > 0 ? [data.subarray(start)] : [];
        missing = size - left;
        return;
      }
      onMessage(new Incoming(data.subarray(start, start + size)));
      start += size;
    }
  };
}
