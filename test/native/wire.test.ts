import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeFrames, encodeFrame } from '../../main/desktop/macos/framing.ts';
import { textPieces } from '../../main/desktop/macos/steps.ts';

const frames = fc.array(fc.record({ json: fc.json(), bytes: fc.uint8Array({ maxLength: 300 }) }), {
  maxLength: 6,
});
const decode = (chunks: Uint8Array[]) => Array.fromAsync(decodeFrames(Readable.from(chunks)));

test('frames come out whole wherever the stream is split, and one that is cut short is dropped', async () => {
  await fc.assert(
    fc.asyncProperty(frames, fc.array(fc.nat()), fc.nat(), async (sent, cuts, lost) => {
      const values = sent.map(({ json, bytes }) => ({
        json: JSON.parse(JSON.stringify(JSON.parse(json))),
        bytes,
      }));
      const unfinished = Buffer.concat(encodeFrame('last', Uint8Array.of(1, 2)));
      const stream = Buffer.concat([
        ...values.flatMap(({ json, bytes }) => encodeFrame(json, bytes)),
        unfinished.subarray(0, lost % unfinished.length),
      ]);
      const ends = [...cuts.map((cut) => cut % (stream.length + 1)).toSorted((a, b) => a - b), stream.length];
      const received = await decode(ends.map((end, index) => stream.subarray(ends[index - 1] ?? 0, end)));
      expect(received).toEqual(values);
      for (const { bytes } of received) expect(bytes.buffer.byteLength).toBe(bytes.length);
    }),
  );
});

test('stray output is an error, and not a wait for a gigabyte', async () => {
  await expect(decode([Buffer.from('objc[1]: a warning\n')])).rejects.toThrow('A frame claims');
});

test('text is cut into pieces that fit an event, never inside a grapheme that fits one', async () => {
  const graphemes = (text: string) => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 80 }), (text) => {
      const pieces = textPieces(text);
      expect(pieces.join('')).toBe(text);
      expect(pieces.filter(({ length }) => length === 0 || length > 20)).toEqual([]);
      expect(pieces.flatMap(graphemes)).toEqual(graphemes(text));
    }),
  );
  expect(textPieces(`e${'\u0301'.repeat(30)}`).map(({ length }) => length)).toEqual([20, 11]);
});
