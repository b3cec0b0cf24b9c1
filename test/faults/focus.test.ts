import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { byRole, inWindow } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { useHost } from '../support/host.ts';

describe.each(['openbox', 'xfwm4'] as const)('under %s', (windowManager) => {
  const desktop = useDesktop({ windowManager });
  const host = useHost(() => desktop.env);
  const active = async () => (await desktop.witness()).active;

  beforeAll(async () => {
    await desktop.seat();
    // Openbox misses a shortcut that is a keyboard's very first key.
    await desktop.run('xdotool', 'key', 'Shift_L');
  });

  /** The guard stays up for 10 s after a launch. */
  async function openCalculator() {
    const person = await desktop.cover();
    const client = await host.connect();
    await client.ok('open_app', { app: 'galculator' });
    const app = inWindow(client, await desktop.waitForWindow('galculator'));
    onTestFinished(async () => {
      client.close();
      process.kill(app.pid, 'SIGKILL');
      await expect.poll(() => desktop.windows()).toHaveLength(1);
    });
    await desktop.cover();
    return { app, person };
  }

  /** An action ends only after the guard has looked at the focus. */
  async function expectFocusStays(app: ReturnType<typeof inWindow>) {
    await expect.poll(active).toBe(app.id);
    await app.ok('click', byRole('button', '7'));
    expect(await active()).toBe(app.id);
    expect(await desktop.person.events()).not.toContain('FocusIn normal');
  }

  test("the person's first Alt+Tab to an app that was just opened and clicked in stands", async () => {
    const { app } = await openCalculator();
    await app.ok('click', byRole('button', '8'));
    await desktop.run('xdotool', 'keydown', 'alt', 'key', 'Tab', 'sleep', 0.3, 'keyup', 'alt');
    await expectFocusStays(app);
  });

  test('so does their click on a window that was just opened', async () => {
    const { app, person } = await openCalculator();
    await desktop.run('wmctrl', '-ir', person.id, '-b', 'remove,maximized_vert,maximized_horz');
    await desktop.run('wmctrl', '-ir', person.id, '-e', '0,1100,650,150,100');
    await expect.poll(async () => (await desktop.frame(person)).width).toBe(150);
    onTestFinished(async () => {
      await desktop.run('wmctrl', '-ir', person.id, '-b', 'add,maximized_vert,maximized_horz');
      await expect.poll(async () => (await desktop.frame(person)).width).toBeGreaterThan(1200);
    });
    const { x, y } = await desktop.frame(app);
    await desktop.run('xdotool', 'mousemove', x + 60, y + 50, 'click', 1);
    await expectFocusStays(app);
  });

  test('an app that takes the focus while the person types and clicks in their own window loses it again', async () => {
    const { app, person } = await openCalculator();
    await app.ok('click', byRole('button', '8'));
    const work = ['mousemove', 600, 400, 'click', 1, 'key', 'a', 'Tab', 'alt+b', 'Return'];
    await desktop.run('xdotool', ...work, 'windowactivate', app.id);
    await expect
      .poll(async () => (await person.events()).slice(-2))
      .toEqual(['FocusOut normal', 'FocusIn normal']);
    await expect.poll(active).toBe(person.id);
  });
});
