import { createHash, randomFillSync } from 'node:crypto';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { boundsOf, encloses, inflate, intersect } from '../../main/base/geometry.ts';
import { limits } from '../../main/base/limits.ts';
import { placeMarks } from '../../main/vision/mark-layout.ts';
import { blankRaster } from '../../main/vision/raster.ts';
import { resize } from '../../main/vision/resize.ts';
import { Vision } from '../../main/vision/vision.ts';
import { block, decode, paint } from '../support/pictures.ts';

const vision = new Vision();
afterAll(() => vision.close());

const side = fc.integer({ min: 1, max: 90 });
const size = fc.record({ width: side, height: side });

describe('an image', () => {
  test('holds every pixel of the capture, and carries its own hash', async () => {
    await fc.assert(
      fc.asyncProperty(size, fc.nat(), async ({ width, height }, seed) => {
        const pixels = Int32Array.from({ length: width * height }, (_, at) =>
          Math.imul(at + seed, 0x9e3779b1),
        );
        const expected = Array.from(pixels, (pixel) => pixel & 0xffffff);
        const bitmap = {
          width,
          height,
          area: boundsOf({ width, height }),
          data: new Uint8Array(pixels.buffer),
        };
        const { data, sha256 } = await vision.render(bitmap, { size: { width, height } });
        const image = await decode(data);
        expect(expected.map((_, at) => image.at(at % width, at / width))).toEqual(expected);
        expect(sha256).toBe(createHash('sha256').update(data).digest('hex'));
      }),
      { numRuns: 30 },
    );
  });

  test('fits the byte limit even when it is all noise', async () => {
    const full = { width: 1280, height: 768 };
    const data = randomFillSync(new Uint8Array(full.width * full.height * 4));
    const image = await vision.render({ ...full, area: boundsOf(full), data }, { size: full });
    expect(image.mimeType).toBe('image/jpeg');
    expect(image.data.length).toBeLessThanOrEqual(limits.imageBytes);
    expect(await decode(image.data)).toMatchObject(full);
  });

  test('keeps no trace of what is masked, at any scale', async () => {
    const area = { x: -500, y: 20, width: 200, height: 100 };
    const masks = [{ x: -480.3, y: 30.6, width: 50, height: 30 }];
    const withSecret = (color: string) => paint(400, 200, (pen) => block(pen, color, 39, 21, 101, 61), area);
    const options = { size: { width: 133, height: 67 }, masks };
    const [red, blue] = await Promise.all(
      ['red', 'blue'].map((color) => vision.render(withSecret(color), options)),
    );
    expect(red!.sha256).toBe(blue!.sha256);
  });

  test('shows several displays where they lie', async () => {
    const left = paint(200, 200, (pen) => block(pen, '#f00', 0, 0, 200, 200), {
      x: -100,
      y: 0,
      width: 100,
      height: 100,
    });
    const right = paint(100, 50, (pen) => block(pen, '#00f', 0, 0, 100, 50));
    const image = await decode(
      (await vision.render([right, left], { size: { width: 100, height: 50 } })).data,
    );
    expect([image.at(10, 40), image.at(90, 10), image.at(90, 40)]).toEqual([0xff0000, 0x0000ff, 0]);
  });

  test('leaves alone the memory that a capture shares with something else', async () => {
    const shared = new Uint8Array(4 * 4 * 4 + 7).fill(9);
    const small = { width: 4, height: 4 };
    await vision.render({ ...small, area: boundsOf(small), data: shared.subarray(7) }, { size: small });
    expect(shared.at(-1)).toBe(9);
  });

  test('can still be made after a failure and after closing', async () => {
    const options = { size: { width: 8, height: 8 } };
    await expect(vision.render([], options)).rejects.toThrow('Image work failed');
    await vision.close();
    expect(
      (
        await vision.render(
          paint(8, 8, () => {}),
          options,
        )
      ).mimeType,
    ).toBe('image/png');
  });
});

describe('resizing', () => {
  test('keeps a flat colour exactly', async () => {
    await fc.assert(
      fc.property(size, size, fc.nat(0xffffff), (from, to, color) => {
        expect(resize(blankRaster(from, color), to)).toEqual(blankRaster(to, color));
      }),
    );
  });

  test('keeps a thin line, where it belongs', async () => {
    const to = fc.integer({ min: 100, max: 400 });
    await fc.assert(
      fc.property(to, fc.nat(399), (width, x) => {
        const line = blankRaster({ width: 400, height: 1 });
        line.pixels[x] = 0xffffff;
        const row = [...resize(line, { width, height: 1 }).pixels];
        const brightest = row.indexOf(Math.max(...row));
        expect(row[brightest]! & 255).toBeGreaterThan(30);
        expect(Math.abs(brightest + 0.5 - ((x + 0.5) * width) / 400)).toBeLessThanOrEqual(0.51);
      }),
    );
  });
});

describe('marks', () => {
  const badge = { width: 18, height: 13 };
  const canvas = { width: 800, height: 600, badgeSize: () => badge, inkUnder: () => 0 };

  test('all get a badge, near their box, inside the image and clear of each other', async () => {
    const box = fc.record({ x: fc.nat(700), y: fc.nat(500), width: side, height: side });
    await fc.assert(
      fc.property(
        fc.uniqueArray(box, { maxLength: 60, size: 'max', selector: ({ x, y }) => `${x >> 4} ${y >> 4}` }),
        (boxes) => {
          const placed = placeMarks(
            boxes.map((box, label) => ({ label, box })),
            canvas,
          );
          expect(placed).toHaveLength(boxes.length);
          for (const mark of placed) {
            expect(encloses(boundsOf(canvas), mark.badge)).toBe(true);
            expect(intersect(inflate(mark.box, 5 * badge.height), mark.badge)).toBeDefined();
            expect(placed.filter((other) => intersect(other.badge, mark.badge))).toEqual([mark]);
          }
        },
      ),
    );
  });

  test('leave the label of a tight button readable', async () => {
    const bitmap = paint(200, 100, (pen) => {
      for (let x = 62; x < 118; x += 4) block(pen, '#000', x, 42, 2, 16);
    });
    const marks = [{ label: 42, box: { x: 60, y: 40, width: 60, height: 20 } }];
    const image = await decode(
      (await vision.render(bitmap, { size: { width: 200, height: 100 }, marks })).data,
    );
    expect(image.find(0)).toEqual({ x: 88.5, y: 49.5 });
    expect(image.at(60, 40)).not.toBe(0xffffff);
  });
});
