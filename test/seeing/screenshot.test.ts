import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { useDesktop } from '../support/desktop.ts';
import { useHost } from '../support/host.ts';
import { dotIn, imageOf, openBoard, press } from './board.ts';

const desktop = useDesktop({ width: 1600, height: 1000 });
const host = useHost(() => desktop.env);

async function covered(options?: Parameters<typeof openBoard>[1]) {
  const board = await openBoard(desktop, options);
  await desktop.cover();
  return { board, app: board.app, client: await host.connect() };
}

describe('a coordinate lands within a pixel', () => {
  test('from a zoomed region of a covered window, also after newer images and a move', async () => {
    const { board, app, client } = await covered();
    const zoom = await client.ok('screenshot', { app, region: [280, 190, 60, 40] });
    expect(await imageOf(zoom)).toMatchObject({ width: 60, height: 40 });
    expect(zoom.receipt.sha256).toBe(createHash('sha256').update(zoom.images[0]!).digest('hex'));
    await client.ok('screenshot', { app, max_edge: 100 });
    await desktop.move(board, 333, 111);
    await desktop.cover();

    await client.ok('click', { ...(await dotIn(zoom)), frame_id: zoom.receipt.frame_id });
    await board.expectDotClicked();
    await desktop.expectUndisturbed();
  });

  test.each([
    ['a scaled image', undefined],
    ['a region of that image', [200, 120, 500, 400]],
  ])('at GDK_SCALE=2, from %s', async (_, region) => {
    const { board, app, client } = await covered({ size: [720, 450], env: { GDK_SCALE: '2' } });
    const whole = await client.ok('screenshot', { app });
    expect(await imageOf(whole)).toMatchObject({ width: 1229, height: 768 });
    const shot = region ? await client.ok('screenshot', { app, region }) : whole;
    await client.ok('click', { app, ...(await dotIn(shot)) });
    await board.expectDotClicked();
    await desktop.expectUndisturbed();
  });
});

describe('a region', () => {
  test('is the same however often it is asked for, and in whichever space', async () => {
    const { board, app, client } = await covered();
    const { x, y } = await desktop.frame(board);
    const asks = [
      { region: [250, 160, 100, 80] },
      { region: [250, 160, 100, 80] },
      { region: [500, 500, 200, 250], space: 'norm' },
      { region: [x + 250, y + 160, 100, 80], space: 'desktop' },
    ];
    for (const ask of asks)
      expect(await dotIn(await client.ok('screenshot', { app, ...ask }))).toEqual({ x: 55, y: 47 });
  });

  test('of a small image comes at full sharpness, and one of a named zoom zooms further', async () => {
    const { app, client } = await covered();
    await client.ok('screenshot', { app, max_edge: 250 });
    const zoom = await client.ok('screenshot', { app, region: [125, 80, 50, 40] });
    expect(await imageOf(zoom)).toMatchObject({ width: 100, height: 80 });
    const closer = await client.ok('screenshot', {
      frame_id: zoom.receipt.frame_id,
      region: [50, 40, 20, 20],
    });
    expect(await dotIn(closer)).toEqual({ x: 5, y: 7 });
  });

  test('is cut to the window, and refused when empty, off screen or from before a resize', async () => {
    const { board, app, client } = await covered();
    const cut = await client.ok('screenshot', { app, region: [450, -20, 200, 60] });
    expect(await imageOf(cut)).toMatchObject({ width: 50, height: 40 });

    const refusal = async (args: object) => (await client.call('screenshot', args)).text;
    expect(await refusal({ app, region: [10, 10, 0, 50] })).toMatch(/invalid_arguments.*region: is empty/);
    expect(await refusal({ app, region: [10, 10, 50] })).toMatch(/must be \[x, y, width, height\]/);
    expect(await refusal({ app, region: [600, 10, 50, 50] })).toMatch(/out_of_view.*off screen.*500x320/);
    expect(await refusal({ region: [-900, 0, 50, 50] })).toMatch(/out_of_view.*off screen.*1600x1000/);
    expect(await refusal({ display: 2 })).toMatch(/no display 2: this desktop has 1 display/);

    await client.ok('screenshot', { app });
    await desktop.resize(board, 600, 400);
    expect(await refusal({ app, region: [10, 10, 50, 50] })).toMatch(/stale_frame.*resized/);
  });
});

test('a minimized window is refused and left minimized', async () => {
  const { board, app, client } = await covered();
  await desktop.minimize(board);
  expect((await client.call('screenshot', { app })).receipt.code).toBe('window_unavailable');
  expect(await desktop.isMinimized(board)).toBe(true);
});

test('after an action, one line says what changed: nothing, elements, or a modal', async () => {
  const { app, client } = await covered();
  const news = async () => /^Since .*/m.exec((await client.ok('screenshot', { app })).text)?.[0];
  expect(await news()).toBeUndefined();

  await client.ok('click', { app, x: 400, y: 280 });
  expect(await news()).toMatch(/^Since frame f\d+: nothing changed\.$/);
  expect(await news()).toBeUndefined();

  await press(client, app, 'Count');
  expect(await news()).toMatch(/2 changed elements, .* of the image changed, within \[/);
  await desktop.expectUndisturbed();

  await press(client, app, 'Ask');
  await desktop.waitForWindow('Really?');
  expect(await news()).toContain('modal dialog "Really?" opened');
});

describe('a viewport', () => {
  const region = [0, 0, 250, 70];

  test('follows its window, spends no state, and limits the changes that actions report', async () => {
    const { board, app, client } = await covered();
    const state = await client.ok('get_app_state', { app });
    const first = await client.ok('viewport', { app, name: 'top', region });
    await desktop.move(board, 500, 400);
    await desktop.cover();
    const again = await client.ok('viewport', { name: 'top' });
    expect(again.receipt.sha256).toBe(first.receipt.sha256);

    const inside = await client.ok('click', {
      app,
      x: 70,
      y: 35,
      state_id: state.receipt.state_id,
      include_screenshot: true,
    });
    expect(inside.text).toContain('"Near 1"');
    expect(inside.text).not.toContain('"Far 1"');
    expect(inside.text).toContain('1 change outside viewport "top"');
    expect(await imageOf(inside)).toMatchObject({ width: 250, height: 70 });

    await client.ok('screenshot', { app });
    expect((await press(client, app, 'Count')).text).toContain('"Far 2"');
    await desktop.expectUndisturbed();
  });

  test('never hides a dialog', async () => {
    const { app, client } = await covered();
    await client.ok('viewport', { app, name: 'top', region });
    const { text } = await press(client, app, 'Ask');
    expect(text).toContain('button "Dismiss"');
  });

  test('belongs to its connection, and ends when removed or with its window', async () => {
    const { app, client } = await covered();
    for (const name of ['one', 'two']) await client.ok('viewport', { app, name, region });
    expect((await (await host.connect()).call('viewport', { name: 'one' })).text).toContain('has none');
    expect((await client.ok('viewport', { name: 'one', remove: true })).receipt.outcome).toBe('closed');
    expect((await client.call('screenshot', { viewport: 'one' })).text).toContain(
      'this connection has "two"',
    );

    await client.ok('viewport', { app, name: 'two', region });
    await press(client, app, 'Ask');
    const dialog = await desktop.waitForWindow('Really?');
    await client.ok('viewport', { app, window_id: dialog.id, name: 'two', region });
    await press(client, app, 'Dismiss');
    await expect
      .poll(async () => (await client.call('viewport', { name: 'two' })).receipt.code)
      .toBe('window_unavailable');
  });
});
