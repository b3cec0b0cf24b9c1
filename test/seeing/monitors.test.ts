import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Rect } from '../../main/base/geometry.ts';
import { Connection, words } from '../../main/desktop/linux/x11/connection.ts';
import { expectRefused } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { useHost } from '../support/host.ts';
import { dotIn, imageOf, openBoard } from './board.ts';

const requests = { getScreenResources: 8, setMonitor: 43 };

/** The first monitor is the primary one, and takes the place of the server's own. */
function useMonitors(monitors: Rect[]) {
  const desktop = useDesktop({ width: 1600, height: 700 });
  beforeAll(async () => {
    const x = await Connection.open(desktop.env);
    const { majorOpcode } = await x.extension('randr');
    const resources = await x.askRaw(majorOpcode, requests.getScreenResources, words(x.root));
    const output = resources.readUInt32LE(24 + 4 * resources.readUInt16LE(8));
    for (const [at, { x: left, y, width, height }] of monitors.entries()) {
      const outputs = at === 0 ? [output] : [];
      const flags = Number(at === 0) | (outputs.length << 16);
      const place = [(left & 0xffff) | (y << 16), width | (height << 16), 300, 200];
      const name = await x.atom(`monitor ${at + 1}`);
      x.sendRaw(majorOpcode, requests.setMonitor, words(x.root, name, flags, ...place, ...outputs));
    }
    await x.sync();
    x.close();
  });
  const host = useHost(() => ({ ...desktop.env, OFFHAND_ALLOW_GLOBAL_POINTER_FALLBACKS: '1' }));

  /** The person works in a corner of the primary monitor, so the board is in sight. */
  async function boardAt(x: number) {
    const board = await openBoard(desktop);
    const person = await desktop.cover();
    await desktop.run('wmctrl', '-ir', person.id, '-b', 'remove,maximized_vert,maximized_horz');
    await desktop.run('wmctrl', '-ir', person.id, '-e', '0,1400,550,150,100');
    await expect.poll(async () => (await desktop.frame(person)).width).toBe(150);
    await desktop.cover();
    const client = await host.connect();
    onTestFinished(() => client.close());
    await client.ok('window', { app: board.app, action: 'move', x, y: 150 });
    expect(await desktop.frame(board)).toMatchObject({ x, y: 150 });
    await desktop.cover();
    return { board, client };
  }

  function testEachImage(x: number) {
    test(`the pixel seen is the pixel clicked, in a window at x = ${x}`, async () => {
      const { board, client } = await boardAt(x);
      const { app } = board;
      const isDotOnScreen = x + 305 >= 0;
      const aims = [
        async () => ({ app, ...(await dotIn(await client.ok('screenshot', { app }))) }),
        async () => ({ app, x: x + 305, y: 357, space: 'desktop' }),
        ...(isDotOnScreen ? [{ max_edge: 1600 }, { display: 2 }] : []).map(
          (args) => async () => dotIn(await client.ok('screenshot', args)),
        ),
      ];
      for (const aim of aims) {
        await desktop.run('xdotool', 'set_window', '--name', 'board', board.id);
        await client.ok('click', await aim());
        await board.expectDotClicked();
      }
      await desktop.expectUndisturbed();
    });
  }
  return { desktop, host, boardAt, testEachImage };
}

const primary = { x: 700, y: 0, width: 900, height: 700 };

describe('with a second monitor left of the primary one', () => {
  const { desktop, boardAt, testEachImage } = useMonitors([
    primary,
    { x: 0, y: 100, width: 700, height: 600 },
  ]);
  testEachImage(-120);
  testEachImage(-380);

  test('the real pointer clicks what it can reach, and nothing in place of what it cannot', async () => {
    const { board, client } = await boardAt(-120);
    const real = { app: board.app, y: 357, space: 'desktop', click_method: 'global' };
    expectRefused(await client.call('click', { ...real, x: -5 }), 'out_of_view');
    expect(await desktop.title(board)).toBe('board');
    await client.ok('click', { ...real, x: 185 });
    await board.expectDotClicked();
  });
});

describe('with monitors that are declared at a negative x, where X has no pixels', () => {
  const [partly, wholly] = [-300, -1300].map((x) => ({ x, y: 0, width: 1000, height: 700 }));
  const { host, testEachImage } = useMonitors([primary, partly!, wholly!]);
  testEachImage(-120);

  test('only what lies on the screen is listed and captured', async () => {
    const shot = await (await host.connect()).ok('screenshot', { max_edge: 1600 });
    expect(shot.text.match(/^display .*/gm)).toEqual([
      'display 1 900x700 at 700,0',
      'display 2 700x700 at 0,0',
    ]);
    expect(await imageOf(shot)).toMatchObject({ width: 1600, height: 700 });
  });
});
