import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { center, contains, subtract, type Point } from '../../main/base/geometry.ts';
import { openLinuxDesktop } from '../../main/desktop/linux/index.ts';
import { Connection, words } from '../../main/desktop/linux/x11/connection.ts';
import type { Bitmap } from '../../main/desktop/port.ts';
import { launchProbe } from '../support/probe.ts';
import { click, useDriver } from './driver.ts';

const personBlue = '3465a4';

function colourAt({ data, width, area }: Bitmap, { x, y }: Point) {
  const offset = 4 * (Math.floor(y - area.y) * width + Math.floor(x - area.x));
  return Buffer.from(data.slice(offset, offset + 3).toReversed()).toString('hex');
}

function coloursIn({ data }: Bitmap) {
  const pixels = new Uint32Array(new Uint8Array(data).buffer);
  return [...new Set(pixels)].map((pixel) => (pixel & 0xffffff).toString(16).padStart(6, '0'));
}

describe.each([false, true])('with compositor: %s', (compositor) => {
  const { desktop, driver, windowOf, post } = useDriver({ compositor });
  const capture = async (app: { id: number }) => {
    const window = await windowOf(app);
    return driver.captureWindow(window, window.frame);
  };

  test.each(['GTK 3', 'GTK 4', 'Qt 5', 'Chromium', 'Firefox', 'xterm'] as const)(
    'a covered %s window shows its own pixels, also after a resize',
    async (toolkit) => {
      const app = await (toolkit === 'xterm'
        ? desktop.launch('xterm', ['-fa', 'Mono', '-e', 'top'])
        : launchProbe(desktop, toolkit));
      await expect
        .poll(
          async () =>
            coloursIn(
              await driver.captureDisplay((await driver.scene()).displays[0]!, (await windowOf(app)).frame),
            ).length,
        )
        .toBeGreaterThan(20);
      await desktop.cover();
      const colours = coloursIn(await capture(app));
      expect(colours.length).toBeGreaterThan(20);
      expect(colours).not.toContain(personBlue);
      await driver.arrange(await windowOf(app), {
        type: 'frame',
        frame: { x: 40, y: 40, width: 1100, height: 700 },
      });
      const resized = await capture(app);
      expect(resized.area).toEqual((await windowOf(app)).frame);
      expect(coloursIn(resized)).not.toContain(personBlue);
      await desktop.expectUndisturbed();
      await app.quit();
    },
  );

  test('a page that changed while it was covered shows the change, and the display shows the person', async () => {
    const script = `onkeydown = () => { document.body.style.background = '#00ff00'; document.title = 'Green'; }`;
    const page = await desktop.launchChromium(
      `<title>Red</title><body style="background: red"><script>${script}</script>`,
    );
    await desktop.cover();
    await post(page, [{ type: 'text', text: 'g' }]);
    await desktop.waitForWindow('Green');
    const { frame } = await windowOf(page);
    expect(colourAt(await capture(page), center(frame))).toBe('00ff00');
    const [display] = (await driver.scene()).displays;
    expect(colourAt(await driver.captureDisplay(display!, frame), center(frame))).toBe(personBlue);
    await page.quit();
  });

  test('a second host captures a covered window that the first has captured', async () => {
    const probe = await launchProbe(desktop, 'GTK 3');
    await desktop.cover();
    await capture(probe);
    const second = await openLinuxDesktop(desktop.env);
    const window = await windowOf(probe);
    const colours = coloursIn(await second.captureWindow(window, window.frame).finally(() => second.close()));
    expect(colours.length).toBeGreaterThan(20);
    expect(colours).not.toContain(personBlue);
    await probe.quit();
  });

  test("a picture of the display leaves out Offhand's cursor", async () => {
    await desktop.cover();
    const x = await Connection.open(desktop.env);
    const [cursor, area] = [x.client.AllocID(), { x: 280, y: 280, width: 100, height: 100 }];
    x.client.CreateWindow(cursor, x.root, 300, 300, 40, 40, 0, 0, 1, 0, {
      overrideRedirect: 1,
      backgroundPixel: 0,
    });
    const emptyInputShape = words(2 << 8, cursor, 0);
    x.sendRaw((await x.extension('shape')).majorOpcode, 1, emptyInputShape);
    x.client.MapWindow(cursor);
    await x.sync();
    const { displays, windows } = await driver.scene();
    expect(windows.map(({ id }) => id)).not.toContain(cursor);
    await expect
      .poll(async () => coloursIn(await driver.captureDisplay(displays[0]!, area)))
      .toEqual([personBlue]);
    x.close();
  });

  test('a watch reports repaints of a covered window', async () => {
    const probe = await launchProbe(desktop, 'GTK 3');
    await desktop.cover();
    const stopWatching = await driver.watch(await windowOf(probe));
    const events: unknown[] = [];
    const unsubscribe = driver.events.subscribe((event) => events.push(event));
    await post(probe, [...click(await probe.pointOf('field')), { type: 'text', text: 'a' }]);
    await expect.poll(() => events).toContainEqual({ type: 'pixels', window: probe.id });
    await desktop.move(probe, 30, 60);
    await expect.poll(() => events).toContainEqual({ type: 'scene' });
    stopWatching();
    unsubscribe();
    await desktop.minimize(probe);
    await expect(capture(probe)).rejects.toMatchObject({ code: 'capture_failed' });
    await probe.quit();
  });

  test.skipIf(compositor)('a frozen app gives an error, never the pixels that cover it', async () => {
    const probe = await launchProbe(desktop, 'Qt 5');
    await desktop.cover();
    process.kill(probe.pid, 'SIGSTOP');
    await expect(capture(probe)).rejects.toMatchObject({ code: 'app_not_responding' });
    process.kill(probe.pid, 'SIGCONT');
    expect(coloursIn(await capture(probe))).not.toContain(personBlue);
    await probe.quit();
  });
});

test('cutting a hole leaves each other point in exactly one rectangle', async () => {
  const side = fc.integer({ min: 0, max: 12 });
  const rect = fc.record({ x: side, y: side, width: side, height: side });
  await fc.assert(
    fc.property(rect, rect, fc.record({ x: side, y: side }), (whole, hole, point) => {
      const holders = subtract([whole], hole).filter((part) => contains(part, point));
      expect(holders).toHaveLength(Number(contains(whole, point) && !contains(hole, point)));
    }),
  );
});
