import { afterAll, beforeAll, vi } from 'vitest';
import { center } from '../../main/base/geometry.ts';
import type { MouseButton } from '../../main/desktop/input.ts';
import { openLinuxDesktop } from '../../main/desktop/linux/index.ts';
import type { Desktop } from '../../main/desktop/port.ts';
import type { Window } from '../../main/desktop/scene.ts';
import { type ElementAction, type RawNode, Tree, type TreeRequest } from '../../main/desktop/tree.ts';
import type { TestDesktop } from './desktop.ts';
import { flatten, only } from './nodes.ts';

export const press = { type: 'invoke', action: 'press' } as const;

/** The Linux driver on a test desktop, with short ways to read a window's tree and act in it. */
export function useReader(desktop: TestDesktop) {
  let driver: Desktop;
  beforeAll(async () => {
    driver = await openLinuxDesktop(desktop.env);
  });
  afterAll(() => driver.close());

  const windowWhere = (fits: (window: Window) => boolean) =>
    vi.waitUntil(async () => (await driver.scene()).windows.find(fits), { timeout: 30_000 });

  async function open(wanted: { id: number } | ((window: Window) => boolean)) {
    const window = await windowWhere(typeof wanted === 'function' ? wanted : ({ id }) => id === wanted.id);
    const current = async () => (await driver.scene()).windows.find(({ id }) => id === window.id) ?? window;
    const read = async (scope: TreeRequest['scope'] = 'visible', maxNodes = 100_000) =>
      Tree.parse(await driver.readTree(await current(), { scope, maxNodes }));
    const nodes = async (scope?: TreeRequest['scope']) => flatten((await read(scope)).root);
    const find = (role: string, name: string, scope?: TreeRequest['scope']) =>
      vi.waitFor(async () => only(await nodes(scope), role, name), { timeout: 30_000 });
    const perform = ({ handle }: RawNode, action: ElementAction) => driver.perform(window, handle, action);
    /** A posted click in the middle of the node's frame. */
    const click = ({ frame }: RawNode, button: MouseButton = 'left') => {
      const at = { point: center(frame!), modifiers: [] };
      return driver.sendInput(window, 'app_post', [
        { type: 'focus', on: true },
        { type: 'move', ...at, buttons: [] },
        { type: 'button', button, down: true, count: 1, ...at, buttons: [button] },
        { type: 'button', button, down: false, count: 1, ...at, buttons: [] },
      ]);
    };
    /** The same with the real pointer, which bypasses the driver. */
    const clickForReal = ({ frame }: RawNode) => {
      const { x, y } = center(frame!);
      const pointer = ['mousemove', Math.round(x), Math.round(y), 'click', 1];
      return desktop.run('xdotool', 'windowactivate', '--sync', window.id, ...pointer);
    };
    return { window, driver, read, nodes, find, perform, click, clickForReal };
  }

  return { open };
}
