import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { indexOf } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { startHost } from '../support/host.ts';
import { scratchFolder } from '../support/scratch.ts';
import { dotIn, imageOf, openBoard } from './board.ts';

const desktop = useDesktop({ width: 1600, height: 1000 });
const grey = 0x52525b;

async function connect(env: NodeJS.ProcessEnv = {}) {
  const host = await startHost({ ...desktop.env, ...env });
  onTestFinished(() => host.close());
  return host.connect();
}

/** The person works in a small window in a corner, so the others are in sight. */
async function seatPerson() {
  const person = await desktop.cover();
  await desktop.run('wmctrl', '-ir', person.id, '-b', 'remove,maximized_vert,maximized_horz');
  await desktop.run('wmctrl', '-ir', person.id, '-e', '0,1400,850,150,100');
  await expect.poll(async () => (await desktop.frame(person)).width).toBe(150);
  await desktop.cover();
}

async function boardAt(name: string, x: number, y: number) {
  const board = await openBoard(desktop, { name });
  await desktop.move(board, x, y);
  return { ...board, frame: await desktop.frame(board) };
}

test.each([
  ['a scaled overview', undefined],
  ['a region of the overview', [300, 200, 200, 200]],
])('a point on %s goes to the window that owns it, within a pixel', async (_, region) => {
  const board = await boardAt('board', 217, 133);
  await seatPerson();
  const client = await connect();
  const overview = await client.ok('screenshot');
  expect(await imageOf(overview)).toMatchObject({ width: 1229, height: 768 });
  expect(overview.text).toMatch(/^display 1 1600x1000 at 0,0$/m);
  expect(overview.text).toMatch(new RegExp(`window ${board.id} "board" at \\[\\d+, \\d+, 384, 246\\]`));

  const shot = region ? await client.ok('screenshot', { region }) : overview;
  expect((await client.ok('click', await dotIn(shot))).receipt.window_id).toBe(board.id);
  await board.expectDotClicked();
  await desktop.expectUndisturbed();
});

test('marks on a display work in their own windows, and covered controls get none', async () => {
  await boardAt('hidden', 100, 100);
  const board = await boardAt('board', 100, 100);
  await seatPerson();
  const client = await connect();
  const shot = await client.ok('screenshot', { display: 1, annotate: true });
  expect(shot.text.match(/button "Count"/g)).toHaveLength(1);
  await client.ok('click', { element_index: indexOf(shot, 'button "Count"') });
  await expect.poll(() => desktop.title(board)).toBe('board counted 1');
  await desktop.expectUndisturbed();
});

test('a password manager is masked, title bar and all, and a point on it is refused', async () => {
  const vault = await boardAt('keepassxc', 100, 100);
  const board = await boardAt('board', 450, 350);
  await seatPerson();
  const client = await connect();
  const shot = await client.ok('screenshot', { max_edge: 1600, annotate: true });
  const image = await imageOf(shot);
  const { x, y } = vault.frame;
  expect([image.at(x + 305, y + 207), image.at(x + 250, y - 8)]).toEqual([grey, grey]);
  expect(image.at(board.frame.x + 135, board.frame.y + 5)).toBe(0xffffff);
  expect(shot.text.match(/button "Count"/g)).toHaveLength(1);
  expect(shot.text).toMatch(/keepassxc, masked, at/i);

  expect((await client.call('click', { x: x + 305, y: y + 207 })).receipt.code).toBe('access_denied');
  expect(await desktop.title(vault)).toBe('keepassxc');
});

test('when access is asked for, a display shows approved windows and nothing else', async () => {
  const board = await boardAt('board', 100, 100);
  await boardAt('diary', 700, 100);
  await seatPerson();
  const home = scratchFolder();
  const approvals = [{ key: 'app:board', label: 'board', grantedAt: new Date().toISOString() }];
  writeFileSync(join(home, 'settings.json'), JSON.stringify({ version: 1, approvals }));
  const client = await connect({ OFFHAND_HOME: home, OFFHAND_APP_ACCESS: 'ask' });

  const shot = await client.ok('screenshot', { max_edge: 1600 });
  const image = await imageOf(shot);
  let shown = 0;
  for (let y = 0; y < 1000; y++) for (let x = 0; x < 1600; x++) if (image.at(x, y) !== grey) shown++;
  expect(shown).toBeLessThanOrEqual(500 * 320);
  expect(await dotIn(shot)).toEqual({ x: board.frame.x + 305, y: board.frame.y + 207 });
  expect(shot.text).not.toContain('"diary"');
});

test('when access is limited to what was opened, nothing can be seen or watched', async () => {
  const { app } = await boardAt('board', 100, 100);
  const client = await connect({ OFFHAND_APP_ACCESS: 'opened', OFFHAND_TOOLS: 'all' });
  const region = [0, 0, 50, 50];
  const calls: [string, object][] = [
    ['screenshot', {}],
    ['screenshot', { display: 1, region }],
    ['screenshot', { app }],
    ['watch', {}],
    ['viewport', { app, name: 'top', region }],
    ['read_text', { app, ocr: true }],
    ['record', { app, action: 'start' }],
  ];
  for (const [tool, args] of calls)
    expect(await client.call(tool, args), tool).toMatchObject({
      receipt: { code: 'access_denied' },
      images: [],
    });
});
