import { afterAll, beforeAll, expect, vi } from 'vitest';
import type { Point } from '../../main/base/geometry.ts';
import type { InputEvent, Modifier, MouseButton } from '../../main/desktop/input.ts';
import { openLinuxDesktop } from '../../main/desktop/linux/index.ts';
import type { PrivateDesktopOptions } from '../../main/desktop/linux/private-desktop.ts';
import type { Desktop } from '../../main/desktop/port.ts';
import type { Window } from '../../main/desktop/scene.ts';
import { useDesktop } from '../support/desktop.ts';

/** A desktop and the driver for it, for the enclosing file or `describe`. */
export function useDriver(options?: PrivateDesktopOptions) {
  const desktop = useDesktop(options);
  const driver = {} as Desktop;
  beforeAll(async () => Object.assign(driver, await openLinuxDesktop(desktop.env)));
  afterAll(() => driver.close());

  const find = (fits: (window: Window) => boolean) =>
    vi.waitFor(
      async () => {
        const { windows } = await driver.scene();
        return windows.find(fits) ?? expect.unreachable(`No such window among ${JSON.stringify(windows)}`);
      },
      { timeout: 15_000 },
    );
  const windowOf = ({ id }: { id: number }) => find((window) => window.id === id);
  const post = async (target: { id: number }, events: InputEvent[]) =>
    driver.sendInput(await windowOf(target), 'app_post', [
      { type: 'focus', on: true },
      ...events,
      { type: 'focus', on: false },
    ]);
  /** Does the focus guard's part. An app may ask for the focus on learning that its window shows, so that comes first. */
  async function handBackFocus(newWindow: { id: number }) {
    await post(newWindow, []);
    await driver.arrange(await windowOf(desktop.person), { type: 'activate' });
  }
  return { desktop, driver, find, windowOf, post, handBackFocus };
}

export const nothingHeld = { modifiers: [], buttons: [] };

export function click(point: Point, button: MouseButton = 'left', count = 1): InputEvent[] {
  return [
    { type: 'button', button, down: true, count, point, modifiers: [], buttons: [button] },
    { type: 'button', button, down: false, count, point, ...nothingHeld },
  ];
}

export function drag(from: Point, by: Point): InputEvent[] {
  const at = (share: number) => ({ x: from.x + by.x * share, y: from.y + by.y * share });
  const moves = [0.25, 0.5, 1].map((share): InputEvent => ({
    type: 'move',
    point: at(share),
    modifiers: [],
    buttons: ['left'],
  }));
  return [click(from)[0]!, ...moves, click(at(1))[1]!];
}

export function press(key: string, modifier?: Modifier): InputEvent[] {
  const modifiers = modifier ? [modifier] : [];
  const tap = [true, false].map((down): InputEvent => ({ type: 'key', key, down, modifiers, buttons: [] }));
  if (!modifier) return tap;
  return [
    { type: 'key', key: modifier, down: true, modifiers, buttons: [] },
    ...tap,
    { type: 'key', key: modifier, down: false, ...nothingHeld },
  ];
}
