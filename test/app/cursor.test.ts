import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import x11 from 'x11';
import { afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../main/desktop/linux/x11/connection.ts';
import { cursorTip, floatingWindow, useApp } from '../support/app.ts';
import { type TestDesktop, useDesktop } from '../support/desktop.ts';
import { type Diary, launchDiary } from '../support/diary.ts';
import type { TestClient } from '../support/host.ts';
import { decode } from '../support/pictures.ts';

/** The screen as the person sees it. */
async function photograph(desktop: TestDesktop) {
  const file = join(desktop.home, 'screen.png');
  await desktop.run('import', '-silent', '-window', 'root', file);
  return decode(await readFile(file));
}

/** Records whatever the X server sees happen to a window: a repaint, a move, a restack or a new property. */
async function watchWindow(desktop: TestDesktop, id: number) {
  const x = await Connection.open(desktop.env);
  const { StructureNotify, PropertyChange } = x11.eventMask;
  x.client.ChangeWindowAttributes(id, { eventMask: StructureNotify | PropertyChange });
  (await x.extension('damage')).Create(x.client.AllocID(), id, 0);
  await x.sync();
  const events: string[] = [];
  x.events.subscribe(({ name }) => events.push(name));
  return { events, close: () => x.close() };
}

/** How much more blue than green a colour is: a lot for the arrow, and nothing for the grey button. */
const violet = (color: number) => (color & 0xff) - ((color >> 8) & 0xff);

describe.each([
  ['with a compositor', true],
  ['without one', false],
])('%s', (_, compositor) => {
  const desktop = useDesktop({ compositor });
  const app = useApp(desktop);
  let diary: Diary;
  let client: TestClient;

  beforeAll(async () => {
    diary = await launchDiary(desktop);
  });
  beforeEach(async () => {
    client = await app.connect();
  });
  afterEach(async () => {
    client.close();
    await expect.poll(() => cursorTip(desktop)).toBeUndefined();
  });

  /** As the person does it. With a pointer that has not moved, it would pass for the app taking the focus. */
  async function bringForward() {
    const { pointer } = await desktop.witness();
    await desktop.run('xdotool', 'mousemove', (pointer.x + 1) % 50, 790);
    await desktop.run('wmctrl', '-ia', diary.id);
  }

  /** Rests the cursor on a button, and gives that point and one inside the arrow. */
  async function restOn(button: 'Near' | 'Far') {
    await client.ok('click', diary.target(button));
    const tip = await diary.pointOf(button);
    await expect.poll(() => cursorTip(desktop)).toEqual(tip);
    const ink = async () => violet((await photograph(desktop)).at(tip.x + 7, tip.y + 7));
    return { tip, ink };
  }

  test('the person sees only the arrow and its halo, and a display screenshot shows neither', async () => {
    await bringForward();
    const { x, y } = await diary.pointOf('Far');
    const region = [x - 70, y - 70, 140, 140];
    const screenshot = async () =>
      decode((await client.ok('screenshot', { display: 1, region, space: 'desktop' })).images[0]!);
    const plain = await photograph(desktop);
    const { ink } = await restOn('Far');
    await expect.poll(ink).toBeGreaterThan(100);

    const seen = await photograph(desktop);
    for (const [right, down] of [
      [0, -55],
      [-63, 0],
      [62, 0],
      [0, 62],
      [-45, 45],
    ] as const) {
      expect(seen.at(x + right, y + down)).toBe(plain.at(x + right, y + down));
    }
    const picture = await screenshot();
    const scale = picture.width / 140;
    const diagonal = Array.from({ length: 140 }, (_, step) => violet(picture.at(step * scale, step * scale)));
    expect(Math.max(...diagonal)).toBeLessThan(8);
    expect(await ink()).toBeGreaterThan(100);
  });

  test("the person's own click passes through it, each time that it is shown", async () => {
    await bringForward();
    for (const button of ['Near', 'Far'] as const) {
      const { tip } = await restOn(button);
      const before = diary.clicks().length;
      await desktop.run('xdotool', 'mousemove', tip.x + 6, tip.y + 6, 'click', 1, 'mousemove', 0, 0);
      await expect.poll(() => diary.clicks().slice(before)).toMatchObject([{ click: button }]);
      await client.ok('end_turn');
      await expect.poll(() => cursorTip(desktop)).toBeUndefined();
    }
  });

  if (!compositor) return;

  test('it is on each target before the app gets the click, and never disturbs the person', async () => {
    await desktop.cover();
    await restOn('Near');
    for (const button of ['Far', 'Near', 'Far'] as const) {
      const before = diary.clicks().length;
      await client.ok('click', diary.target(button));
      const cursor = await diary.pointOf(button);
      await expect.poll(() => diary.clicks().slice(before)).toMatchObject([{ click: button, cursor }]);
    }
    await desktop.expectUndisturbed();
  });

  test('it follows a window that moves, with no further call', async () => {
    await restOn('Near');
    await desktop.move(diary, 90, 70);
    await expect.poll(() => cursorTip(desktop)).toEqual(await diary.pointOf('Near'));
  });

  test('it is faint while its spot is covered, and does not count as a cover itself', async () => {
    await desktop.cover();
    await restOn('Near');
    const arrow = (await app.page('cursor')).locator('svg');
    const opacity = () => arrow.evaluate((element) => getComputedStyle(element).opacity);
    await expect.poll(opacity).toBe('0.35');
    await bringForward();
    await expect.poll(opacity).toBe('1');
    await restOn('Near');
    expect(await opacity()).toBe('1');
  });

  test('list_apps does not know it', async () => {
    await restOn('Near');
    const { id } = (await floatingWindow(desktop, 'Offhand Cursor'))!;
    const { text } = await client.ok('list_apps');
    expect(text).toContain('Diary');
    expect(text).not.toMatch(new RegExp(`offhand|${id}`, 'i'));
  });

  test('once idle it stays on screen, and neither draws nor touches its window', async () => {
    await restOn('Near');
    const { events, close } = await watchWindow(
      desktop,
      (await floatingWindow(desktop, 'Offhand Cursor'))!.id,
    );
    onTestFinished(close);
    const { tip } = await restOn('Far');
    await (await app.page('cursor')).waitForFunction(() => document.getAnimations().length === 0);
    expect(events).toEqual(expect.arrayContaining(['DamageNotify', 'ConfigureNotify']));

    const eventsInASecond = async () => {
      events.length = 0;
      await client.call('wait_for', { app: diary.app, text: 'never there', timeout_ms: 1000 });
      return events;
    };
    // The animation's last frame may still be on its way.
    await eventsInASecond();
    expect(await eventsInASecond()).toEqual([]);
    expect(await cursorTip(desktop)).toEqual(tip);
  });

  test.each([
    ['the turn ends', () => client.ok('end_turn')],
    ["the client's hook says so", () => app.run('turn-ended')],
    ['its client leaves', async () => client.close()],
    ['the person chooses Hide Cursor', () => app.shell.choose('Hide Cursor')],
  ])('it goes when %s', async (_, end) => {
    await restOn('Near');
    await end();
    await expect.poll(() => cursorTip(desktop)).toBeUndefined();
  });

  test('switched off in the menu, it goes and stays away', async () => {
    await restOn('Near');
    await app.shell.choose('Software Cursor');
    await expect.poll(() => cursorTip(desktop)).toBeUndefined();
    await client.ok('click', diary.target('Far'));
    await expect.poll(() => diary.clicks().at(-1)).toMatchObject({ click: 'Far', cursor: null });
    await app.shell.choose('Software Cursor');
    await expect.poll(async () => (await app.shell.item('Software Cursor')).checked).toBe(true);
  });

  test('a frozen or crashed renderer fails no action, and the cursor comes back', async () => {
    await bringForward();
    await restOn('Near');
    const [renderer] = app.renderers();
    process.kill(renderer!, 'SIGSTOP');
    expect((await client.call('click', diary.target('Far'))).receipt.outcome).toBe('delivered');
    process.kill(renderer!, 'SIGKILL');
    const { ink } = await restOn('Near');
    await expect.poll(ink).toBeGreaterThan(100);
    expect(app.renderers()).toHaveLength(1);
  });
});
