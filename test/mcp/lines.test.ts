import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines } from '../../main/mcp/wire.ts';

const mostBytes = 600;

test('however the bytes are cut, each message comes whole or is reported by its id', async () => {
  const message = fc.record({
    id: fc.oneof(fc.integer(), fc.stringMatching(/^[\w-]{0,20}$/)),
    text: fc.string({ unit: 'grapheme', maxLength: 300, size: 'max' }),
    idFirst: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(message), fc.integer({ min: 1, max: 2_000 }), async (messages, chunkBytes) => {
      const lines = messages.map(({ id, text, idFirst }) => {
        const rest = { method: 'tools/call', params: { id: 'inner', text, more: { id: 5 } }, jsonrpc: '2.0' };
        return JSON.stringify(idFirst ? { id, ...rest } : { ...rest, id });
      });
      const bytes = Buffer.from(lines.join('\n'));
      const chunks = [];
      for (let at = 0; at < bytes.length; at += chunkBytes) chunks.push(bytes.subarray(at, at + chunkBytes));
      expect(await Array.fromAsync(readLines(Readable.from(chunks), mostBytes))).toEqual(
        lines.map((line, index) =>
          Buffer.byteLength(line) > mostBytes ? { id: messages[index]!.id } : line,
        ),
      );
    }),
  );
});
