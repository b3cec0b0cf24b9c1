import type { SKRSContext2D } from '@napi-rs/canvas';
import * as fc from 'fast-check';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { center, distance, type Rect } from '../../main/base/geometry.ts';
import { recognizeText, tesseractCheck } from '../../main/desktop/linux/tesseract.ts';
import type { Bitmap } from '../../main/desktop/port.ts';
import { fuse } from '../../main/vision/findings.ts';
import { rasterOf } from '../../main/vision/raster.ts';
import { findShapes } from '../../main/vision/shapes.ts';
import { Vision } from '../../main/vision/vision.ts';
import { block, paint } from '../support/pictures.ts';

const vision = new Vision();
afterAll(() => vision.close());

function write(pen: SKRSContext2D, text: string, x: number, y: number, font = '14px', color = '#000') {
  Object.assign(pen, {
    font: `${font} DejaVu Sans`,
    fillStyle: color,
    textAlign: 'center',
    textBaseline: 'middle',
  });
  pen.fillText(text, x, y);
}

function button(pen: SKRSContext2D, box: Rect, radius: number, fill: string, border = fill) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: border });
  pen.beginPath();
  pen.roundRect(box.x + 0.5, box.y + 0.5, box.width - 1, box.height - 1, radius);
  pen.fill();
  pen.stroke();
}

async function survey(bitmap: Bitmap, recognize = recognizeText, wanted?: (box: Rect) => boolean) {
  const { boxes, phrases } = await vision.survey(bitmap, recognize, wanted);
  return fuse(boxes, phrases);
}

test('buttons of every style are found with their labels, and loose text beside them', async () => {
  const styles = [
    { label: 'Launch', radius: 6, fill: '#2a7', ink: '#fff', font: '18px' },
    { label: 'Abort mission', radius: 20, fill: '#d22', ink: '#fff', font: 'bold 16px' },
    { label: 'Settings', radius: 0, fill: '#123', border: '#fff', ink: '#fff' },
    { label: 'Very small print', radius: 2, fill: '#fff', ink: '#444', font: '10px' },
    { label: 'Disabled', radius: 4, fill: '#eee', border: '#ccc', ink: '#999' },
    { label: '7', radius: 4, fill: '#eee', ink: '#000' },
  ];
  const bitmap = paint(520, 420, (pen) => {
    block(pen, '#123', 0, 0, 520, 420);
    for (const [row, { label, radius, fill, border, ink, font }] of styles.entries()) {
      button(pen, { x: 20, y: 20 + row * 50, width: 160, height: 40 }, radius, fill, border);
      write(pen, label, 100, 40 + row * 50, font, ink);
    }
    write(pen, 'Score: 12,480', 100, 340, '14px', '#ff0');
    write(pen, 'DRAGON', 260, 385, 'bold 56px', '#fff');
  });
  expect((await survey(bitmap)).map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    ...styles.map(({ label }) => `control ${label}`),
    'text Score: 12,480',
    'text DRAGON',
  ]);
});

test('the lone digits of a keypad are read', async () => {
  const digits = Array.from('1234567890');
  const bitmap = paint(460, 60, (pen) => {
    for (const [place, digit] of digits.entries()) {
      button(pen, { x: 10 + place * 44, y: 10, width: 40, height: 40 }, 4, '#eee', '#bbb');
      write(pen, digit, 30 + place * 44, 30);
    }
  });
  expect((await survey(bitmap)).map(({ text }) => text)).toEqual(digits);
});

test('a box is found where it is, whatever its size and rounding', async () => {
  const between = (min: number, max: number) => fc.integer({ min, max });
  const box = fc.record({
    x: between(5, 60),
    y: between(5, 60),
    width: between(60, 200),
    height: between(20, 60),
  });
  await fc.assert(
    fc.property(box, between(0, 8), fc.constantFrom('#fff', '#37c'), (drawn, radius, fill) => {
      const { boxes } = findShapes(
        rasterOf(paint(280, 130, (pen) => button(pen, drawn, radius, fill, '#37c'))),
      );
      expect(boxes).toHaveLength(1);
      expect(distance(center(boxes[0]!), center(drawn))).toBeLessThanOrEqual(1);
    }),
    { numRuns: 50 },
  );
});

test('findings are in desktop units, and only wanted text is read', async () => {
  const draw = (pen: SKRSContext2D) => {
    write(pen, 'Public', 100, 50, '28px');
    write(pen, 'Secret', 300, 50, '28px');
  };
  const bitmap = paint(400, 100, draw, { x: 1000, y: 500, width: 200, height: 50 });
  const found = await survey(bitmap, recognizeText, ({ x }) => x < 1100);
  expect(found.map(({ text }) => text)).toEqual(['Public']);
  expect(distance(center(found[0]!.box), { x: 1050, y: 525 })).toBeLessThan(3);
});

test('text that was read once is not read again, even after it has moved', async () => {
  const recognize = vi.fn(recognizeText);
  const screen = (top: number, lines: string[]) =>
    paint(300, 200, (pen) => lines.forEach((line, row) => write(pen, line, 150, top + row * 30)));
  const texts = async (bitmap: Bitmap) => (await survey(bitmap, recognize)).map(({ text }) => text);
  const lines = ['First line', 'Second line'];

  await texts(screen(20, lines));
  expect(await texts(screen(20, lines))).toEqual(lines);
  expect(await texts(screen(57, lines))).toEqual(lines);
  expect(recognize).toHaveBeenCalledTimes(1);

  expect(await texts(screen(20, [...lines, 'Third line']))).toEqual([...lines, 'Third line']);
  expect(recognize.mock.settledResults[1]!.value).toMatchObject([{ text: 'Third line' }]);
});

test('a missing Tesseract is named, with the way to install it', async () => {
  expect(await tesseractCheck()).toMatchObject({ status: 'ok' });
  vi.stubEnv('PATH', '/nowhere');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await tesseractCheck()).toMatchObject({
    status: 'warning',
    detail: expect.stringContaining('apt install tesseract-ocr'),
  });
  await expect(recognizeText(paint(40, 40, () => {}))).rejects.toThrow('Install Tesseract');
});
