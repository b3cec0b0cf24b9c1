import { expect } from 'vitest';
import { boundsOf, center, mapPoint, type Point } from '../../main/base/geometry.ts';
import type { Bitmap } from '../../main/desktop/port.ts';
import { rect } from './mac/element.ts';
import { openForm } from './mac/form.ts';
import { colourOf } from './mac/screen.ts';
import { standInTest as test, startMac } from './mac/session.ts';

function colourAt(bitmap: Bitmap, point: Point) {
  const { x, y } = mapPoint(point, bitmap.area, boundsOf(bitmap));
  return Buffer.from(bitmap.data).readUIntLE((Math.floor(y) * bitmap.width + Math.floor(x)) * 4, 3);
}

test.for([
  ['a Retina display', { x: 100, y: 80 }, 2],
  ['a display at negative coordinates', { x: -900, y: -50 }, 1],
] as const)('on %s, a pixel shows the point that it stands for', async ([, origin, scale]) => {
  const { mac, desktop, listed } = await startMac();
  const form = openForm(mac, origin);
  const window = await listed(form.window);
  const { x, y, width, height } = form.save.frame!;

  for (const area of [window.frame, rect(x - 5, y - 3, width + 10, height + 6)]) {
    const bitmap = await desktop.captureWindow(window, area);
    expect(bitmap).toMatchObject({ area, width: area.width * scale, height: area.height * scale });
    expect(colourAt(bitmap, { x, y })).toBe(colourOf(form.save));
    expect(colourAt(bitmap, { x: x - 1 / scale, y })).toBe(colourOf(form.window.element));
    expect(colourAt(bitmap, { x, y: y - 1 / scale })).toBe(colourOf(form.window.element));
  }
  expect(mac.disturbances).toEqual([]);
});

test('an area between pixels grows to whole ones, and says so', async () => {
  const { mac, desktop, listed } = await startMac();
  const bitmap = await desktop.captureWindow(await listed(openForm(mac).window), rect(110.3, 90.6, 10, 10));
  expect(bitmap).toMatchObject({ area: rect(110, 90.5, 10.5, 10.5), width: 21, height: 21 });
});

test("a display shows what the person sees, without Offhand's cursor", async () => {
  const { mac, desktop } = await startMac();
  const form = openForm(mac, { x: -900, y: -50 });
  mac.addApp('Offhand', process.pid).open('', form.window.frame, { colour: 0xff00ff }).layer = 1000;
  const [, display] = (await desktop.scene()).displays;
  const captures = await Promise.all([1, 2, 3].map(() => desktop.captureDisplay(display!, display!.frame)));
  for (const bitmap of captures) expect(colourAt(bitmap, center(form.save.frame!))).toBe(colourOf(form.save));
});

test.for(['error', 'black'] as const)(
  "the backing store serves when ScreenCaptureKit's answer is %s",
  async (fault) => {
    const { mac, desktop, listed } = await startMac();
    const form = openForm(mac);
    form.window.captureFault = fault;
    const bitmap = await desktop.captureWindow(await listed(form.window), form.window.frame);
    expect(colourAt(bitmap, center(form.save.frame!))).toBe(colourOf(form.save));
  },
);

test('a window that gives only black is an error, and so is one that has closed', async () => {
  const { mac, desktop, listed } = await startMac();
  const form = openForm(mac);
  const window = await listed(form.window);
  form.window.captureFault = 'protected';
  await expect(desktop.captureWindow(window, window.frame)).rejects.toMatchObject({ code: 'capture_failed' });
  form.window.close();
  await expect(desktop.captureWindow(window, window.frame)).rejects.toMatchObject({
    code: 'window_unavailable',
  });
});

test("Vision gets the bitmap's own pixels, and its boxes come back from the top left", async () => {
  const { mac, desktop } = await startMac();
  const data = Uint8Array.from({ length: 200 * 100 * 4 }, (_, index) => index % 251);
  mac.onRecognize = ({ width, height, pixels }) => {
    const text = `${width} by ${height}, ${Buffer.from(pixels, 'base64').equals(data) ? 'same' : 'changed'}`;
    return [{ text, confidence: 0.5, box: rect(0.25, 0.625, 0.5, 0.25) }];
  };
  expect(await desktop.recognizeText({ width: 200, height: 100, area: rect(0, 0, 100, 50), data })).toEqual([
    { text: '200 by 100, same', confidence: 0.5, box: rect(50, 12.5, 100, 25) },
  ]);
});
