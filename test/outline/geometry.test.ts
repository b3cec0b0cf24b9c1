import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { tracePath } from '../../main/act/pointer/drag-and-hover.ts';
import { joinViews } from '../../main/act/scroll/join-views.ts';
import { contains, distance, intersect, union, type Rect } from '../../main/base/geometry.ts';
import { fitImage, spotAt, wholeFraming } from '../../main/observe/images/points.ts';
import { Session } from '../../main/session/session.ts';
import { snapshotOf } from './trees.ts';

const coordinate = fc.integer({ min: -4000, max: 4000 });
const point = fc.record({ x: coordinate, y: coordinate }, { noNullPrototype: true });
const side = fc.integer({ min: 1, max: 5000 });
const rect = fc.record({ x: coordinate, y: coordinate, width: side, height: side });
const share = fc.double({ min: 0, max: 0.999, noNaN: true });

function placeAt(frame: Rect, { desk, app, window } = snapshotOf()) {
  const moved = { ...window, frame };
  return { desk, app, window: moved, scene: { apps: [app], windows: [moved], displays: [], locked: false } };
}

test('an intersection holds exactly the points that both hold, and a union those that either does', async () => {
  await fc.assert(
    fc.property(rect, rect, point, (a, b, at) => {
      const both = intersect(a, b);
      expect(both !== undefined && contains(both, at)).toBe(contains(a, at) && contains(b, at));
      if (contains(a, at) || contains(b, at)) expect(contains(union(a, b), at)).toBe(true);
    }),
  );
});

test('an image fits 1280 by 768 either way round, and is never enlarged', async () => {
  await fc.assert(
    fc.property(rect, (size) => {
      const { width, height } = fitImage(size);
      expect(Math.max(width, height)).toBeLessThanOrEqual(1280);
      expect(Math.min(width, height)).toBeLessThanOrEqual(768);
      expect(width <= size.width && height <= size.height).toBe(true);
    }),
  );
});

test('a pixel of a scaled image lands on what it showed, wherever the window has moved', async () => {
  await fc.assert(
    fc.property(rect, point, share, share, (frame, destination, across, down) => {
      const [session, snapshot] = [new Session('test'), snapshotOf()];
      const { size, id } = session.frames.add(wholeFraming(placeAt(frame, snapshot)), '');
      const pixel = { x: Math.floor(across * size.width), y: Math.floor(down * size.height) };
      const moved = { ...frame, ...destination };

      const { point: landed } = spotAt({ session } as never, placeAt(moved, snapshot), {
        ...pixel,
        frame_id: id,
      });

      const [scaleX, scaleY] = [frame.width / size.width, frame.height / size.height];
      expect(contains(moved, landed)).toBe(true);
      expect(Math.abs(landed.x + 0.5 - moved.x - (pixel.x + 0.5) * scaleX)).toBeLessThanOrEqual(0.501);
      expect(Math.abs(landed.y + 0.5 - moved.y - (pixel.y + 0.5) * scaleY)).toBeLessThanOrEqual(0.501);
    }),
  );
});

test("a drag's path passes each corner in order, and ends on the last", async () => {
  await fc.assert(
    fc.property(
      fc.array(point, { minLength: 2, maxLength: 6 }),
      fc.integer({ min: 1, max: 50 }),
      (corners, steps) => {
        const path = tracePath(corners, steps);
        let from = 0;
        for (const corner of corners.slice(1)) {
          from = path.findIndex((one, position) => position >= from && distance(one, corner) === 0);
          expect(from).toBeGreaterThanOrEqual(0);
        }
        expect(distance(path.at(-1)!, corners.at(-1)!)).toBe(0);
      },
    ),
  );
});

test('overlapping views of a list join up to the list, with a fixed header and footer once', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 30, max: 200 }), fc.integer({ min: 1, max: 9 }), (total, step) => {
      const rows = Array.from({ length: total }, (_, n) => `Row ${n}`);
      const tops = new Set(rows.map((_, n) => Math.min(n * step, total - 10)));
      const views = [...tops].map((top) => ['Header', ...rows.slice(top, top + 10), 'Footer']);
      expect(joinViews(views)).toEqual(['Header', ...rows, 'Footer']);
    }),
  );
});
