import { beforeAll, describe, expect, test } from 'vitest';
import { indexOf } from '../support/bridge.ts';
import { fixture, useDesktop, type TestApp } from '../support/desktop.ts';
import { useHost } from '../support/host.ts';
import { openBoard } from './board.ts';

const desktop = useDesktop();
const host = useHost(() => desktop.env);

describe('on a covered page that is one canvas', () => {
  let game: TestApp;
  let app: string;
  beforeAll(async () => {
    game = await desktop.launchChromium(fixture('seeing/game.html'), { title: 'Game' });
    app = String(game.pid);
    await desktop.cover();
  });

  async function marked() {
    const client = await host.connect();
    const look = () => client.ok('screenshot', { app, annotate: true });
    await expect.poll(async () => (await look()).text).toContain('"Launch"');
    return { client, look, shot: await look() };
  }

  test('a labelled button is found and pressed, and keeps its number', async () => {
    const { client, look, shot } = await marked();
    const index = indexOf(shot, 'control "Abort mission" (pixels)');
    const { text } = await client.ok('click', { element_index: index });
    expect(text).toContain(`click [${index}] control "Abort mission"`);
    await expect.poll(() => desktop.title(game)).toContain('Game: Abort mission');
    expect(indexOf(await look(), 'control "Abort mission"')).toBe(index);
    await desktop.expectUndisturbed();
  });

  test("the browser's own controls come from the tree, and only once", async () => {
    const { shot } = await marked();
    expect(shot.text).toMatch(/^\[\d+\] button "Reload"$/m);
    expect(shot.text).not.toMatch(/game\.html.*\(pixels\)/);
  });

  test('its text is read with ocr, whole or by a mark', async () => {
    const { client, shot } = await marked();
    expect((await client.ok('read_text', { app, ocr: true })).text).toMatch(
      /\\n(Launch\\tAbort mission|Abort mission\\tLaunch)\\tSwap\\nFuel 4250 litres/,
    );
    const byMark = await client.ok('read_text', { app, element_index: indexOf(shot, 'text "Fuel') });
    expect(byMark.text).toMatch(/^"Fuel 4250 litres"\n.*may be misread/);
  });

  test('a number is refused once something else shows in its place', async () => {
    const { client, shot } = await marked();
    await client.ok('click', { element_index: indexOf(shot, 'control "Swap"') });
    await expect.poll(() => desktop.title(game)).toContain('Game: Swap');
    await client.ok('wait_for', { app, stable: true });
    const refused = await client.call('click', { element_index: indexOf(shot, 'control "Launch"') });
    expect(refused.receipt).toMatchObject({ outcome: 'refused', code: 'stale_element' });
    expect(await desktop.title(game)).toContain('Game: Swap');
    await desktop.expectUndisturbed();
  });
});

test.each([
  ['light', {}],
  ['dark', { GTK_THEME: 'Adwaita:dark' }],
  ['double-size', { GDK_SCALE: '2' }],
])(
  'in a covered %s app with accessibility off, a button is found and pressed, even after a move',
  async (_, env) => {
    const board = await openBoard(desktop, { env: { NO_AT_BRIDGE: '1', ...env } });
    await desktop.cover();
    const client = await host.connect();
    const element_index = indexOf(
      await client.ok('screenshot', { app: board.app, annotate: true }),
      'control "Count" (pixels)',
    );
    await client.ok('click', { element_index });
    await desktop.expectUndisturbed();

    await desktop.move(board, 41, 57);
    await desktop.cover();
    await client.ok('click', { element_index });
    await expect.poll(() => desktop.title(board)).toBe('board counted 2');
    await desktop.expectUndisturbed();
  },
);

test('marks from the tree carry the indices that get_app_state gives', async () => {
  const { app } = await openBoard(desktop);
  await desktop.cover();
  const client = await host.connect();
  const state = await client.ok('get_app_state', { app });
  const shot = await client.ok('screenshot', { app, annotate: true, region: [0, 0, 250, 70] });
  expect(shot.text.split('\n').slice(1, -1)).toEqual([expect.stringContaining('button "Count"')]);
  expect(indexOf(shot, 'button "Count"')).toBe(indexOf(state, 'button "Count"'));
});
