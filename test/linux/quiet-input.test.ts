import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { center } from '../../main/base/geometry.ts';
import { launchProbe, type Probe, type ProbeToolkit } from '../support/probe.ts';
import { click, drag, nothingHeld, press, useDriver } from './driver.ts';

const toolkits: ProbeToolkit[] = ['GTK 3', 'GTK 4', 'Qt 5', 'Qt 6', 'Chromium', 'Firefox'];
const foreignText = 'Café «Привет» 你好，世界 😀👍🏽 e\u0301 ßẞ €@{}[]\\|~^`<>"\' azqwy 0123456789';

describe.each([
  { windowManager: 'openbox', compositor: false },
  { windowManager: 'xfwm4', compositor: true },
] as const)('behind the person, under $windowManager', (options) => {
  const { desktop, driver, find, windowOf, post } = useDriver(options);

  // Typing owes nothing to the window manager, so its long cases run under one.
  const isThorough = options.windowManager === 'openbox';

  describe.each(toolkits)('%s', (toolkit) => {
    let probe: Probe;
    beforeAll(async () => {
      probe = await launchProbe(desktop, toolkit);
    });
    afterAll(() => probe.quit());
    beforeEach(async () => {
      await desktop.cover();
      await probe.forget();
    });
    afterEach(() => desktop.expectUndisturbed());

    async function expectTyped(text: string) {
      const keymap = await desktop.run('xkbcomp', '-w', 0, desktop.env.DISPLAY!, '-');
      await post(probe, [
        ...click(await probe.pointOf('field')),
        ...press('a', 'control'),
        ...press('backspace'),
      ]);
      await expect.poll(probe.text).toBe('');
      const lines = text
        .split('\n')
        .map((line) => [...press('return'), { type: 'text', text: line } as const]);
      await post(probe, lines.flat().slice(2));
      await expect.poll(probe.text, { timeout: 15_000 + 40 * text.length }).toBe(text);
      const keys = (source: string) =>
        source.slice(source.indexOf('xkb_symbols'), source.indexOf('xkb_geometry'));
      expect(keys(await desktop.run('xkbcomp', '-w', 0, desktop.env.DISPLAY!, '-'))).toBe(keys(keymap));
    }

    test('is recognized', async () => {
      expect(await driver.traits(await windowOf(probe))).toMatchObject({ toolkit });
    });

    test('takes a button press', async () => {
      await post(probe, click(await probe.pointOf('press')));
      await expect.poll(probe.events).toEqual(['press']);
    });

    test('tells two clicks from a double click and a right click', async () => {
      const point = await probe.pointOf('canvas');
      await post(probe, [
        ...click(point),
        ...click(point),
        ...click(point, 'left', 2),
        ...click(point, 'right'),
      ]);
      await expect.poll(probe.events).toEqual(['click', 'click', 'double', 'right']);
    });

    test('takes a drag', async () => {
      await post(probe, drag(await probe.pointOf('canvas'), { x: 80, y: 40 }));
      await expect.poll(probe.events).toEqual(['click', 'drag 80,40']);
    });

    test('takes the wheel', async () => {
      await post(probe, [
        { type: 'wheel', point: await probe.pointOf('canvas'), dx: 0, dy: 1, ...nothingHeld },
      ]);
      await expect.poll(probe.events).toEqual(['wheel down']);
    });

    test('takes a click after a move, and the wheel after a click', async () => {
      const point = await probe.pointOf('canvas');
      const at = { point, ...nothingHeld };
      await post(probe, [{ type: 'move', ...at }, ...click(point), { type: 'wheel', dx: 0, dy: 1, ...at }]);
      await expect.poll(probe.events).toEqual(['click', 'wheel down']);
    });

    test('takes a chord', async () => {
      await post(probe, press('k', 'control'));
      await expect.poll(probe.events).toEqual(['chord']);
    });

    test.each(isThorough ? ['fr', 'de', 'ru', 'us'] : ['us'])(
      'takes any text under the %s layout, which stays as it was',
      async (layout) => {
        await desktop.run('setxkbmap', layout);
        await expectTyped(foreignText);
      },
    );

    test.runIf(isThorough)('takes 5,000 characters in order', { timeout: 300_000 }, () =>
      expectTyped(
        Array.from(
          { length: 1000 },
          (_, index) =>
            `${index % 25 ? 'b' : String.fromCodePoint(0x4e00 + index)}A-${index % 10}${index % 20 ? ' ' : '\n'}`,
        ).join(''),
      ),
    );

    test('has a menu that can be used while the person keeps the keyboard', async () => {
      const window = await windowOf(probe);
      await driver.sendInput(window, 'app_post', [
        { type: 'focus', on: true },
        ...click(await probe.pointOf('choose')),
      ]);
      const menu = await find(({ kind, owner }) => kind === 'popup' && owner === probe.id);
      await driver.sendInput(window, 'app_post', [{ type: 'focus', on: false }]);
      await desktop.expectUndisturbed();
      await post(menu, click(center(menu.frame)));
      await expect.poll(probe.events).toEqual(['picked']);
      await expect.poll(async () => (await driver.scene()).windows).not.toContainEqual(menu);
    });
  });
});
