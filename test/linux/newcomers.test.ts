import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../main/desktop/linux/x11/connection.ts';
import { readNumbers } from '../../main/desktop/linux/x11/properties.ts';
import { fixture } from '../support/desktop.ts';
import { useDriver } from './driver.ts';

describe.each(['openbox', 'xfwm4'] as const)('under %s', (windowManager) => {
  const { desktop, driver } = useDriver({ windowManager });

  beforeAll(() => desktop.seat());

  /** The app shows its windows only when told, so no test depends on who wins the race. */
  async function launchHesitant() {
    await desktop.cover();
    const x = await Connection.open(desktop.env);
    const args = ['-B', fixture('hesitant.py')];
    const { pid } = await driver.launch({ app: '/usr/bin/python3', args, documents: [], newInstance: false });
    onTestFinished(async () => {
      x.close();
      process.kill(pid, 'SIGKILL');
      await expect.poll(() => desktop.windows()).toHaveLength(1);
    });
    const find = async (title: string) =>
      Number(await desktop.run('xdotool', 'search', '--sync', '--name', `^${title}$`));
    const [first, second] = [await find('first'), await find('second')];
    const userTime = (id: number) => readNumbers(x, id, '_NET_WM_USER_TIME');
    for (const id of [first, second]) {
      await expect.poll(() => userTime(id)).toEqual([0]);
      await expect.poll(() => readNumbers(x, id, '_NET_WM_USER_TIME_WINDOW')).toEqual([]);
    }
    const showNext = async (title: string) => {
      process.kill(pid, 'SIGUSR1');
      await desktop.waitForWindow(title);
    };
    return { x, first, second, userTime, showNext };
  }

  test("a launched app's window opens behind the person's, and is then as the app made it", async () => {
    const { x, first, userTime, showNext } = await launchHesitant();
    await showNext('first');
    await expect.poll(async () => (await desktop.witness()).stacking).toEqual([first, desktop.person.id]);
    await desktop.expectUndisturbed();
    expect(await userTime(first)).not.toEqual([0]);
    expect(await readNumbers(x, first, '_NET_WM_USER_TIME_WINDOW')).toHaveLength(1);
  });

  test('a window that the app shows once the person works in it gets the focus', async () => {
    const { first, second, userTime, showNext } = await launchHesitant();
    await showNext('first');
    await desktop.run('xdotool', 'windowactivate', '--sync', first);
    await expect.poll(() => userTime(second)).not.toEqual([0]);
    await showNext('second');
    await expect.poll(async () => (await desktop.witness()).active).toBe(second);
  });
});
