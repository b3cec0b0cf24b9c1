// The window server's own messages about focus. Sent to the target alone, they make it act as if it were
// in front, while the person's app is told nothing and keeps the real keyboard.
import type { Step } from './protocol.ts';

const recordBytes = 0xf8;
const takeEffectMs = 10;
/**
 * A window becomes key by a click, which must hit nothing. Apps take a point that is no number for their top
 * left corner, or crash on it, and one just outside the frame can resize the window.
 */
const farAway = 300_000;

function record(window: number, kind: number, fill: (bytes: Buffer) => void): string {
  const bytes = Buffer.alloc(recordBytes);
  bytes[0x04] = recordBytes;
  bytes[0x08] = kind;
  bytes.writeUInt32LE(window, 0x3c);
  fill(bytes);
  return bytes.toString('base64');
}

function activation(window: number, on: boolean): string {
  return record(window, 0x0d, (bytes) => (bytes[0x8a] = on ? 1 : 2));
}

/** Keys go to a process's key window, and Chromium inserts no text in any other. */
export function makeKeySteps(window: number): Step[] {
  return [1, 2].map((kind) => ({
    record: record(window, kind, (bytes) => {
      for (const offset of [0x20, 0x28]) bytes.writeDoubleLE(farAway, offset);
      bytes[0x3a] = 0x10;
    }),
    waitMs: kind === 2 ? takeEffectMs : 0,
  }));
}

export function focusSteps(window: number, on: boolean): Step[] {
  if (!on) return [{ record: activation(window, false), waitMs: 0 }];
  return [{ record: activation(window, true), waitMs: takeEffectMs }, ...makeKeySteps(window)];
}
