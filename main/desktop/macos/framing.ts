/** On the wire: two big-endian 32-bit lengths, then that much JSON, then that many raw bytes. */
export interface Frame {
  json: unknown;
  bytes: Uint8Array<ArrayBuffer>;
}

const headerBytes = 8;
/** Room for a capture of an 8K display. A length above it means that the stream is out of step. */
const mostBytes = 256 * 2 ** 20;

/** In two parts, so that pixels are not copied. */
export function encodeFrame(json: unknown, bytes: Uint8Array = new Uint8Array()): Uint8Array[] {
  const text = Buffer.from(JSON.stringify(json));
  const header = Buffer.alloc(headerBytes);
  header.writeUInt32BE(text.length, 0);
  header.writeUInt32BE(bytes.length, 4);
  return [Buffer.concat([header, text]), bytes];
}

/** Gives each frame's bytes a buffer of their own, which can move to another thread. */
export async function* decodeFrames(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Frame> {
  const source = chunks[Symbol.asyncIterator]();
  let rest: Uint8Array = new Uint8Array();

  async function take(count: number): Promise<Uint8Array<ArrayBuffer> | undefined> {
    if (count > mostBytes) throw new Error(`A frame claims ${count} bytes.`);
    const part = new Uint8Array(count);
    for (let filled = 0; filled < count;) {
      if (rest.length === 0) {
        const next = await source.next();
        if (next.done) return undefined;
        rest = next.value;
      }
      const piece = rest.subarray(0, count - filled);
      part.set(piece, filled);
      filled += piece.length;
      rest = rest.subarray(piece.length);
    }
    return part;
  }

  for (let header = await take(headerBytes); header; header = await take(headerBytes)) {
    const lengths = new DataView(header.buffer);
    const text = await take(lengths.getUint32(0));
    const bytes = text && (await take(lengths.getUint32(4)));
    if (!bytes) return;
    yield { json: JSON.parse(new TextDecoder().decode(text)), bytes };
  }
}
