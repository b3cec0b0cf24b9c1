import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { distance } from '../../main/base/geometry.ts';
import { pointOnArc, travelMs } from '../../main/cursor/travel.ts';

const coordinate = fc.integer({ min: -8000, max: 8000 });
const point = fc.record({ x: coordinate, y: coordinate });
const progress = fc.double({ min: 0, max: 1, noNaN: true });

it('joins any two points, and never strays far from the line between them', () => {
  return fc.assert(
    fc.property(point, point, progress, (from, to, share) => {
      expect(distance(pointOnArc(from, to, 0), from)).toBe(0);
      expect(pointOnArc(from, to, 1)).toEqual(to);
      const between = pointOnArc(from, to, share);
      expect(distance(from, between) + distance(between, to)).toBeLessThan(distance(from, to) + 91);
      expect(travelMs(from, to)).toBeLessThanOrEqual(380);
    }),
  );
});

it('bows upwards in both directions', () => {
  const [left, right] = [
    { x: 0, y: 300 },
    { x: 400, y: 300 },
  ];
  expect(pointOnArc(left, right, 0.5).y).toBeLessThan(280);
  expect(pointOnArc(right, left, 0.5).y).toBeLessThan(280);
});
