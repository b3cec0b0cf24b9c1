import { createRequire } from 'node:module';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chordOf } from '../../main/desktop/linux/atspi/actions.ts';
import { encode, splitMessages, template } from '../../main/desktop/linux/atspi/dbus/wire.ts';
import { addressOf, parseAddress } from '../../main/desktop/linux/atspi/sheet.ts';
import { Passage } from '../../main/desktop/linux/atspi/text.ts';
import { place } from '../../main/desktop/linux/atspi/windows.ts';

const { marshall } = createRequire(import.meta.url)('dbus-native/lib/message.js');

const paths = fc.stringMatching(/^(\/[a-z0-9_]{1,12}){1,6}$/);
const serials = fc.integer({ min: 1 });
const words = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('\0'));

test('a call made from a template has the bytes that the library would give it', async () => {
  await fc.assert(
    fc.property(
      paths,
      serials,
      fc.array(fc.integer(), { minLength: 1, maxLength: 3 }),
      (path, serial, body) => {
        const call = { interface: 'a.b', member: 'C', signature: 'i'.repeat(body.length) };
        const blank = template(':1.7', { ...call, body: body.map(() => 0) });
        expect(encode(blank, path, serial, body)).toEqual(
          marshall({ ...call, destination: ':1.7', path, serial, body }),
        );
      },
    ),
  );
});

test('replies come out whole and in order, however the socket cuts them', async () => {
  const replies = fc.array(fc.record({ replySerial: serials, text: words, isError: fc.boolean() }));
  await fc.assert(
    fc.property(replies, fc.integer({ min: 1, max: 300 }), (sent, size) => {
      const bytes = Buffer.concat(
        sent.map(({ replySerial, text, isError }) => {
          const kind = isError ? { type: 3, errorName: 'a.Failed' } : { type: 2 };
          return marshall({ ...kind, serial: 1, sender: ':1.7', replySerial, signature: 's', body: [text] });
        }),
      );
      const received: unknown[] = [];
      const take = splitMessages((reply) =>
        received.push({
          replySerial: reply.replySerial,
          text: reply.value(),
          isError: reply.errorName === 'a.Failed',
        }),
      );
      for (let start = 0; start < bytes.length; start += size) take(bytes.subarray(start, start + size));
      expect(received).toEqual(sent);
    }),
  );
});

/** The message with one more header field, of a kind that D-Bus does not have yet: the bytes 1, 2 and 3. */
function withNewField(message: Buffer) {
  const bodyStart = message.length - message.readUInt32LE(4);
  const field = Buffer.from([200, 2, ...Buffer.from('ay'), 0, 0, 0, 0, 3, 0, 0, 0, 1, 2, 3, 0]);
  const longer = Buffer.concat([message.subarray(0, 16), field, message.subarray(16, bodyStart)]);
  longer.writeUInt32LE(message.readUInt32LE(12) + field.length, 12);
  return Buffer.concat([longer, message.subarray(bodyStart)]);
}

test('a header field that is unknown, or out of its place, is ignored', () => {
  const common = { serial: 1, replySerial: 7, signature: 's', body: ['text'] };
  const signal = { ...common, type: 4, path: '/a', interface: 'a.b', member: 'C' };
  const received: unknown[] = [];
  const take = splitMessages((message) => received.push([message.replySerial, message.value()]));
  take(Buffer.concat([withNewField(marshall({ ...common, type: 2 })), marshall(signal)]));
  expect(received).toEqual([
    [7, 'text'],
    [undefined, 'text'],
  ]);
});

test('offsets go from code points to UTF-16 units and back', async () => {
  await fc.assert(
    fc.property(words, fc.nat(), (text, seed) => {
      const points = Array.from(text);
      const [passage, offset] = [new Passage(points), seed % (points.length + 1)];
      expect(Array.from(text.slice(0, passage.toUtf16(offset)))).toHaveLength(offset);
      expect(passage.fromUtf16(passage.toUtf16(offset))).toBe(offset);
    }),
  );
  expect(new Passage(['😀']).fromUtf16(1)).toBeUndefined();
});

test("a cell's address names its place", async () => {
  expect([0, 25, 26, 16_383].map((column) => addressOf({ row: 0, column }))).toEqual([
    'A1',
    'Z1',
    'AA1',
    'XFD1',
  ]);
  const cells = fc.record({ row: fc.nat(2 ** 20), column: fc.nat(2 ** 14) });
  await fc.assert(
    fc.property(cells, (cell) => {
      expect(parseAddress(addressOf(cell))).toEqual(cell);
    }),
  );
});

test.each([
  ['s;<Alt>f:s;<Primary><Shift>s', 'ctrl+shift+s'],
  [';;Delete', 'forward_delete'],
  [';;<Primary>plus', 'ctrl+plus'],
  ['n;<Alt>f:n;', undefined],
  ['Ctrl++', 'ctrl+plus'],
  ['Ctrl+,', 'ctrl+,'],
  ['Shift+F3', 'shift+f3'],
  ['Ctrl+K, Ctrl+C', undefined],
  ['<VoidSymbol>', undefined],
])('the key binding "%s" is the chord %s', (binding, chord) => {
  expect(chordOf(binding)).toBe(chord);
});

test.each([
  ['as large as its window', { width: 840, height: 924 }, { x: 100, y: 20 }],
  ['inside a border', { width: 860, height: 944 }, { x: 110, y: 30 }],
  ['whose window has yet to grow', { width: 840, height: 775 }, { x: 100, y: 20 }],
  ['whose window has grown first', { width: 900, height: 1100 }, { x: 100, y: 20 }],
])('GTK 4 content %s is placed on the desktop', (_, size, corner) => {
  const { desktop } = place('gtk4', { x: 0, y: 0, width: 420, height: 462 }, { x: 100, y: 20, ...size });
  expect(desktop).toEqual({ ...corner, width: 840, height: 924 });
});
