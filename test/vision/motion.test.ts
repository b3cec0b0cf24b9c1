import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compare, fingerprintOf } from '../../main/vision/fingerprint.ts';
import { lookTimes, MotionTracker } from '../../main/vision/motion.ts';
import { blankRaster, fill } from '../../main/vision/raster.ts';

const size = { width: 203, height: 101 };
type Patch = [x: number, y: number, width: number, height: number, color: number];

function frame(patches: Patch[]) {
  const raster = blankRaster(size, 0xffffff);
  for (const [x, y, width, height, color] of patches) fill(raster, { x, y, width, height }, color);
  return fingerprintOf(raster, size);
}

test('a change is located exactly, down to one shade of one pixel', async () => {
  const side = fc.integer({ min: 1, max: 50 });
  const box = fc.record({ x: fc.nat(153), y: fc.nat(51), width: side, height: side });
  await fc.assert(
    fc.property(box, fc.nat(0xfffffe), (changed, color) => {
      const patch: Patch = [changed.x, changed.y, changed.width, changed.height, color];
      expect(compare(frame([]), frame([patch]))?.box).toEqual(changed);
      expect(compare(frame([patch]), frame([patch]))).toBeUndefined();
    }),
  );
});

test('a veil over the frame counts as dimming, and a dark panel does not', () => {
  expect(compare(frame([]), frame([[0, 0, 203, 101, 0x999999]]))).toMatchObject({ share: 1, dimmed: true });
  expect(compare(frame([]), frame([[0, 0, 50, 101, 0]]))).toMatchObject({ dimmed: false });
});

test('looks span the whole watch, in order, at least as often as asked', async () => {
  const rate = fc.double({ min: 0.2, max: 10, noNaN: true });
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 60 }), rate, (seconds, fps) => {
      const times = lookTimes(seconds, fps);
      expect(times[0]).toBe(0);
      expect(times.at(-1)).toBeCloseTo(seconds * 1000);
      expect(times).toEqual(times.toSorted((a, b) => a - b));
      expect(times.length).toBeGreaterThan(seconds * fps);
    }),
  );
});

const step = (time: number, ms: number) => Math.floor(time / ms);
const caret = (time: number, width = 1): Patch[] => (step(time, 530) % 2 ? [[20, 20, width, 18, 0]] : []);
const spinner =
  (period: number) =>
  (time: number): Patch[] => {
    const angle = (step(time, period / 12) / 12) * 2 * Math.PI;
    return [[Math.round(106 + 6 * Math.cos(angle)), Math.round(56 + 6 * Math.sin(angle)), 4, 4, 0]];
  };

/** What is on screen at a time, given the same time with a random phase added. */
const screens: [string, string, (phased: number, time: number) => Patch[]][] = [
  ['a still screen', 'settled', () => []],
  ['a blinking caret', 'settled', (phased) => caret(phased)],
  ['a blinking block caret', 'settled', (phased) => caret(phased, 9)],
  ['a fading caret', 'settled', (phased) => [[20, 20, 1, 18, (step(phased, 90) % 12) * 0x101010]]],
  ['a spinner that turns once a second', 'jitter', spinner(1000)],
  ['a spinner that turns four times a second', 'jitter', spinner(250)],
  ['a spinner beside a caret', 'jitter', (phased) => [...caret(phased), ...spinner(800)(phased)]],
  ['a spinner of letters', 'jitter', (phased) => [[20, 20, 8, 14, step(phased, 80) % 10]]],
  ['a creeping progress bar', 'jitter', (_, time) => [[0, 40, step(time, 200), 12, 0]]],
  ['thrashing everywhere', 'jitter', (phased) => [[0, 0, 203, 101, step(phased, 16)]]],
  ['one change', 'evolving', (_, time) => (time > 2000 ? [[0, 0, 150, 80, 0]] : [])],
  [
    'one tiny change beside a caret',
    'evolving',
    (phased, time) => [...caret(phased), [90, 20, 9, 9, +(time > 2000)]],
  ],
  ['a spinner that ends', 'evolving', (phased, time) => (time < 4000 ? spinner(1000)(phased) : [])],
  ['a change at the last moment', 'unstable', (_, time) => (time > 5900 ? [[0, 0, 150, 80, 0]] : [])],
];

test.each(screens)('%s is %s', async (_, verdict, screen) => {
  await fc.assert(
    fc.property(fc.nat(2000), fc.constantFrom(0.2, 1, 2, 10), (phase, fps) => {
      const tracker = new MotionTracker();
      for (const time of lookTimes(6, fps)) tracker.add(frame(screen(time + phase, time)), time);
      expect(tracker.conclude().verdict).toBe(verdict);
    }),
    { numRuns: 25 },
  );
});
