// How fast the person's stop takes hold, in the app.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { center } from '../../main/base/geometry.ts';
import { type MenuBarApp, useApp } from '../../test/support/app.ts';
import { inWindow } from '../../test/support/bridge.ts';
import { useDesktop } from '../../test/support/desktop.ts';
import { launchDiary } from '../../test/support/diary.ts';
import { invoices, untilRowsLoaded } from '../rig/apps.ts';
import { type Cell, median, printTable, rounds, timed } from '../support/figures.ts';

const stop = 'Stop All Agents';
const heavyRows: Cell[][] = [];

async function resume(app: MenuBarApp) {
  await app.shell.choose('Resume Agents');
  await app.shell.item(stop);
}

describe('during long typing', () => {
  const desktop = useDesktop({ compositor: true });
  const app = useApp(desktop);
  const rows: Cell[][] = [];

  /** Each gets ready, then gives the last move of the gesture. */
  const gestures: Record<string, () => Promise<() => Promise<unknown>>> = {
    "The tray's menu": () => app.shell.aimAt(stop),
    'Three Escapes': async () => () =>
      desktop.run('xdotool', 'key', '--delay', 0, 'Escape', 'Escape', 'Escape'),
    async 'The panel'() {
      const panel = await app.page('panel');
      const button = panel.getByRole('button', { name: stop });
      await button.click({ trial: true });
      const { x, y } = center((await button.boundingBox())!);
      await panel.mouse.move(x, y);
      await panel.mouse.down();
      return () => panel.mouse.up();
    },
  };

  test.for(Object.keys(gestures))('%s', async (way) => {
    const diary = await launchDiary(desktop);
    onTestFinished(() => diary.quit());
    if (way === 'The panel') await app.openPanel();
    await desktop.cover();
    const client = await app.connect();
    const [lastKeys, answers]: number[][] = [[], []];
    for (let round = 0; round < rounds; round++) {
      const earlier = diary.keys().length;
      const typing = client.call('type_text', { app: diary.app, text: 'Long Text '.repeat(10_000) });
      await expect.poll(() => diary.keys().length).toBeGreaterThan(earlier + 20);
      await expect.poll(app.shell.tooltip).toBe('Offhand: Working');
      const finish = await gestures[way]!();
      const began = Date.now();
      const [{ receipt, ms }] = await Promise.all([timed(() => typing), finish()]);
      expect(receipt.code).toBe('human_stop');
      await sleep(300);
      const keys = diary.keys();
      await resume(app);
      const lastOfEach = new Map(keys.map((key) => [key.down ?? key.up, key]));
      expect([...lastOfEach.values()].filter(({ down }) => down)).toEqual([]);
      lastKeys!.push(Math.max(0, keys.at(-1)!.at - began));
      answers!.push(ms);
    }
    rows.push([way, median(lastKeys!), Math.max(...lastKeys!), median(answers!)]);
  });

  afterAll(() =>
    printTable(
      'Stop during long typing (ms)',
      ['From', 'To the last key', 'At worst', 'To the answer'],
      rows,
    ),
  );
});

describe.each([
  {
    size: { width: 1280, height: 720 },
    length: 10_000,
    works: {
      'A search that matches 10,000 rows': [
        'get_app_state',
        { query: 'Customer', include_screenshot: false },
      ],
      'A locator among 10,000 rows': ['read_text', { locator: "getByText('Customer 9995 Ltd')" }],
    },
  },
  {
    size: { width: 3840, height: 2160 },
    length: 300,
    works: {
      'Watching a 4K window at 10 frames a second': ['watch', { seconds: 3, fps: 10 }],
      'A batch of 20 images of a 4K window': [
        'batch',
        { steps: Array(20).fill({ tool: 'screenshot', args: {} }) },
      ],
    },
  },
])('during heavy work, with $length rows', ({ size, length, works }) => {
  const desktop = useDesktop(size);
  const app = useApp(desktop, { OFFHAND_VISUAL_CURSOR: 'false' }, { debugging: false });
  let browser: ReturnType<typeof inWindow>;

  beforeAll(async () => {
    const args = ['--window-position=0,0', `--window-size=${size.width - 20},${size.height - 20}`];
    const window = await desktop.launchChromium(await invoices(desktop, length), { title: 'Invoices', args });
    browser = inWindow(await app.connect(), window);
    await untilRowsLoaded(browser, length);
  });

  test.for(Object.entries(works) as [string, [string, object]][])('%s', async ([label, [tool, args]]) => {
    const bystander = await app.connect();
    let [isWorking, longestMs] = [true, 0];
    const whole = timed(() => browser.call(tool, args)).finally(() => (isWorking = false));
    for (; isWorking; await sleep(5))
      longestMs = Math.max(longestMs, (await timed(() => bystander.sdk.ping())).ms);
    expect((await whole).isError, (await whole).text).toBe(false);

    const interrupted = browser.call(tool, args);
    await sleep((await whole).ms / 4);
    const click = await app.shell.aimAt(stop);
    const [{ receipt, ms }] = await Promise.all([timed(() => interrupted), click()]);
    await resume(app);
    expect(receipt.code).toBe('human_stop');
    heavyRows.push([label, ms, longestMs]);
    // The read that was under way still runs to its end.
    await sleep((await whole).ms);
  });
});

afterAll(() =>
  printTable(
    'Stop during heavy work (ms)',
    ['Work', 'From the tray to the answer', 'Longest wait for a ping'],
    heavyRows,
  ),
);
