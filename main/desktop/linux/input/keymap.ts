import type { Connection } from '../x11/connection.ts';

/** XKB's name for the keyboard that the person types on. */
export const coreKeyboard = 0x100;

const requests = { getMap: 8, setMap: 9 };
const symbolsPart = 2;
const twoLevelType = 1;

/** The symbols of every key as XKB sends them: four key types, groups, levels, a count, then the keysyms. */
interface Keymap {
  firstKeycode: number;
  keys: Buffer[];
}

export async function readKeymap(x: Connection): Promise<Keymap> {
  const request = Buffer.alloc(24);
  request.writeUInt16LE(coreKeyboard, 0);
  request.writeUInt16LE(symbolsPart, 2);
  const reply = await x.askRaw((await x.extension('xkb')).majorOpcode, requests.getMap, request);
  let offset = 32;
  const keys = Array.from({ length: reply.readUInt8(12) }, () =>
    reply.subarray(offset, (offset += 8 + 4 * reply.readUInt16LE(offset + 6))),
  );
  return { firstKeycode: reply.readUInt8(9), keys };
}

/** What a key types in the first layout: alone, with Shift, and so on. */
export function levelsOf(key: Buffer): number[] {
  const length = Math.min(key.readUInt8(5), key.readUInt16LE(6));
  return Array.from({ length }, (_, level) => key.readUInt32LE(8 + 4 * level));
}

export function twoLevelKey(plain: number, shifted: number): Buffer {
  const key = Buffer.from([twoLevelType, 0, 0, 0, 1, 2, 2, 0, ...Array<number>(8).fill(0)]);
  key.writeUInt32LE(plain, 8);
  key.writeUInt32LE(shifted, 12);
  return key;
}

/**
 * Changes some keys in one request, since every app reloads the keymap after each. The request takes only a
 * range, so the keys in between are written back as they are.
 */
export async function changeKeys(x: Connection, changes: Map<number, Buffer>): Promise<void> {
  (await keyChange(x, changes))();
  await x.sync();
}

/** Gives the function that sends that request. */
export async function keyChange(x: Connection, changes: Map<number, Buffer>): Promise<() => void> {
  const [{ firstKeycode, keys }, xkb] = await Promise.all([readKeymap(x), x.extension('xkb')]);
  const [first, last] = [Math.min(...changes.keys()), Math.max(...changes.keys())];
  const range = keys
    .slice(first - firstKeycode, last - firstKeycode + 1)
    .map((key, index) => changes.get(first + index) ?? key);
  const header = Buffer.alloc(32);
  header.writeUInt16LE(coreKeyboard, 0);
  header.writeUInt16LE(symbolsPart, 2);
  header.set([x.display.min_keycode, x.display.max_keycode, 0, 0, first, range.length], 6);
  header.writeUInt16LE(
    range.reduce((total, key) => total + key.readUInt16LE(6), 0),
    12,
  );
  return () => x.sendRaw(xkb.majorOpcode, requests.setMap, Buffer.concat([header, ...range]));
}

/** A key that types nothing. */
export const blankKey = Buffer.alloc(8);
