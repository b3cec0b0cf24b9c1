import { describe, expect, test } from 'vitest';
import { cursorTip, type MenuBarApp, useApp } from '../support/app.ts';
import { type TestDesktop, useDesktop } from '../support/desktop.ts';
import { launchDiary } from '../support/diary.ts';

type Gesture = () => Promise<unknown>;

/** Each gets ready, then gives the person's gesture. */
const stops: Record<string, (app: MenuBarApp, desktop: TestDesktop) => Promise<Gesture>> = {
  "the tray's menu": async (app) => () => app.shell.choose('Stop All Agents'),
  'three Escapes': async (_, desktop) => () => desktop.run('xdotool', 'key', 'Escape', 'Escape', 'Escape'),
  async 'the panel'(app) {
    const panel = await app.openPanel();
    return () => panel.getByRole('button', { name: 'Stop All Agents' }).click();
  },
};

describe.each(Object.entries(stops))('a stop from %s', (way, prepare) => {
  const desktop = useDesktop({ compositor: true });
  const app = useApp(desktop);

  test('halts typing, leaves no key down, tells the person, and holds until they resume after a restart', async () => {
    const diary = await launchDiary(desktop);
    const stop = await prepare(app, desktop);
    await desktop.cover();
    const client = await app.connect();
    await client.ok('click', diary.target('Near'));
    const text = 'Long Text '.repeat(10_000);
    const typing = client.call('type_text', { app: diary.app, text });
    await expect.poll(() => diary.keys().length).toBeGreaterThan(20);
    await expect.poll(app.shell.tooltip).toBe('Offhand: Working');

    await stop();
    expect((await typing).receipt.code).toBe('human_stop');
    const stillDown = () => {
      const held = new Set<number>();
      for (const { down, up } of diary.keys()) {
        if (down) held.add(down);
        else held.delete(up!);
      }
      return [...held];
    };
    await expect.poll(stillDown).toEqual([]);
    expect(diary.keys().filter(({ down }) => down).length).toBeLessThan(text.length);
    await expect.poll(() => app.shell.notifications).toMatchObject([{ title: 'Offhand is stopped' }]);
    expect(await cursorTip(desktop)).toBeUndefined();
    if (way !== 'three Escapes') await desktop.expectUndisturbed();

    await app.quit('SIGKILL');
    await app.start();
    await expect.poll(app.shell.tooltip).toBe('Offhand: Stopped');
    const later = await app.connect();
    expect((await later.call('list_apps')).receipt.code).toBe('human_stop');
    await app.shell.choose('Resume Agents');
    await expect.poll(async () => (await later.call('list_apps')).isError).toBe(false);
  });
});

describe('the kill switch', () => {
  const app = useApp(useDesktop());

  test('is not undone by a double click, and is by a click on Resume', async () => {
    const panel = await app.openPanel();
    const client = await app.connect();
    await panel.getByRole('button', { name: 'Stop All Agents' }).dblclick({ delay: 150 });
    await panel.getByRole('status').getByText('Stopped').waitFor();
    expect((await client.call('list_apps')).receipt.code).toBe('human_stop');
    await panel.getByRole('button', { name: 'Resume Agents' }).click();
    await expect.poll(async () => (await client.call('list_apps')).isError).toBe(false);
  });
});
