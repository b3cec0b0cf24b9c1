import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Hands } from '../../main/act/pipeline/hands.ts';
import { center, type Point } from '../../main/base/geometry.ts';
import { openLinuxDesktop } from '../../main/desktop/linux/index.ts';
import { Connection } from '../../main/desktop/linux/x11/connection.ts';
import { processesOf, processFile } from '../../main/desktop/processes.ts';
import type { RawNode } from '../../main/desktop/tree.ts';
import { launchWriter } from '../support/office.ts';
import { launchProbe, type Probe } from '../support/probe.ts';
import { click, nothingHeld, press, useDriver } from './driver.ts';

const flatten = (node: RawNode): RawNode[] => [node, ...node.children.flatMap(flatten)];

function shiftClick(point: Point) {
  const hands = new Hands();
  return [...hands.press(['shift']), hands.move(point), ...hands.click('left', 1), ...hands.release()];
}

describe.each(['openbox', 'xfwm4'] as const)('under %s', (windowManager) => {
  const { desktop, driver, find, windowOf, post, handBackFocus } = useDriver({ windowManager });

  async function pressByAccessibility(probe: Probe, label: string) {
    const window = await windowOf(probe);
    const { root } = await driver.readTree(window, { scope: 'visible', maxNodes: 100 });
    const { handle } = flatten(root!).find(({ name }) => name === label)!;
    await driver.perform(window, handle, { type: 'invoke', action: 'press' });
  }

  test.each(['GTK 3', 'GTK 4', 'Qt 5'] as const)(
    'a %s menu or dialog that accessibility opens leaves the person their keyboard',
    async (toolkit) => {
      const probe = await launchProbe(desktop, toolkit);
      await desktop.cover();
      await pressByAccessibility(probe, 'Choose');
      const menu = await find(({ kind }) => kind === 'popup');
      await desktop.expectUndisturbed();
      await post(menu, press('escape'));
      await expect.poll(async () => (await driver.scene()).windows).not.toContainEqual(menu);

      await pressByAccessibility(probe, 'Ask');
      const dialog = await find(({ title }) => title === 'Question');
      await handBackFocus(dialog);
      await post(dialog, press('escape'));
      await expect.poll(() => desktop.windows()).toHaveLength(2);
      await desktop.expectUndisturbed({ focusReturned: true });
      await probe.quit();
    },
  );

  test('a covered window of the person stays clickable after input went through it', async () => {
    const probe = await launchProbe(desktop, 'GTK 4');
    const person = await desktop.cover();
    const point = await probe.pointOf('press');
    await post(probe, click(point));
    await desktop.run('xdotool', 'mousemove', point.x, point.y, 'click', 1);
    await expect.poll(() => person.events()).toContain('ButtonPress 1');
    expect(await probe.events()).toEqual(['press']);
    await probe.quit();
  });
});

describe('any window manager', () => {
  const { desktop, driver, find, windowOf, post } = useDriver();

  test("Chromium's list stays open when it is opened just after the wheel", async () => {
    const probe = await launchProbe(desktop, 'Chromium');
    await desktop.cover();
    await driver.sendInput(await windowOf(probe), 'app_post', [
      { type: 'focus', on: true },
      { type: 'wheel', point: await probe.pointOf('canvas'), dx: 0, dy: 1, ...nothingHeld },
      ...click(await probe.pointOf('choose')),
    ]);
    const list = await find(({ kind }) => kind === 'popup');
    // Chromium's own end of the scroll, which would close the list, comes within this time.
    await sleep(1_000);
    await post(list, click(center(list.frame)));
    await expect.poll(probe.events).toEqual(['wheel down', 'picked']);
    await desktop.expectUndisturbed();
    await probe.quit();
  });

  test('a Qt app that is slow to take up the pretended focus does not ask for the real one', async () => {
    const app = await desktop.launchFixture('kinds/dawdling-qt.py');
    await desktop.cover();
    // Qt believes that it has the focus for a moment after losing it.
    await sleep(500);
    await post(app, click(center((await windowOf(app)).frame)));
    await expect.poll(() => desktop.title(app)).toContain('Pressed');
    await desktop.expectUndisturbed();
    await app.quit();
  });

  test.each([
    ['a click', click],
    ['a click with Shift', shiftClick],
  ])('%s that is stopped while it waits its turn is never sent', async (_, secondClick) => {
    const probe = await launchProbe(desktop, 'GTK 3');
    await desktop.cover();
    const [window, point] = [await windowOf(probe), await probe.pointOf('canvas')];
    // With the clock held, the whole wait lies ahead of the second click, however slow the machine.
    const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
    onTestFinished(() => clock.mockRestore());
    await post(probe, click(point));
    const stop = new AbortController();
    setTimeout(() => stop.abort(new Error('Stopped')), 200);
    const second = driver.sendInput(window, 'app_post', secondClick(point), stop.signal);
    await expect(second).rejects.toThrow('Stopped');
    clock.mockRestore();
    await post(probe, press('k', 'control'));
    await expect.poll(probe.events).toEqual(['click', 'chord']);
    await desktop.expectUndisturbed();
    await probe.quit();
  });

  test('keys that are stopped while their app is busy are never sent', async () => {
    const probe = await launchProbe(desktop, 'GTK 3');
    await desktop.cover();
    const [window, point] = [await windowOf(probe), await probe.pointOf('canvas')];
    process.kill(probe.pid, 'SIGSTOP');
    const stop = new AbortController();
    setTimeout(() => {
      stop.abort(new Error('Stopped'));
      process.kill(probe.pid, 'SIGCONT');
    }, 200);
    const keys = driver.sendInput(window, 'app_post', press('k', 'control'), stop.signal);
    await expect(keys).rejects.toThrow('Stopped');
    await post(probe, click(point));
    await expect.poll(probe.events).toEqual(['click']);
    await desktop.expectUndisturbed();
    await probe.quit();
  });

  test('a frozen app is reported with nothing sent, and delays no other', async () => {
    const [frozen, other] = [await launchProbe(desktop, 'GTK 3'), await launchProbe(desktop, 'Qt 5')];
    await desktop.cover();
    process.kill(frozen.pid, 'SIGSTOP');
    const attempt = post(frozen, click(await frozen.pointOf('press'))).catch((error) => error);
    const working = post(other, click(await other.pointOf('press')));
    expect(await Promise.race([attempt, working.then(() => 'other')])).toBe('other');
    expect(await attempt).toMatchObject({ code: 'app_not_responding', maybeSent: false });
    process.kill(frozen.pid, 'SIGCONT');
    await post(frozen, press('k', 'control'));
    await expect.poll(frozen.events).toEqual(['chord']);
    await desktop.expectUndisturbed();
    await Promise.all([frozen.quit(), other.quit()]);
  });

  test.each(['mousepad', 'gtk4-widget-factory'])('a key that closes %s is no failure', async (program) => {
    const app = await desktop.launch(program);
    await desktop.cover();
    await post(app, press('q', 'control'));
    await expect.poll(() => desktop.windows()).toHaveLength(1);
    await desktop.expectUndisturbed();
  });

  test('xterm is known to ignore posted input, and takes real input', async () => {
    const terminal = await desktop.launch('xterm', ['-e', 'head -n 1 > typed']);
    const window = await windowOf(terminal);
    expect(await driver.traits(window)).toMatchObject({ toolkit: 'xterm', posted: [] });
    await post(terminal, [{ type: 'text', text: 'ignored' }]);
    await driver.arrange(window, { type: 'activate' });
    await driver.sendInput(window, 'global', [{ type: 'text', text: 'Café Мир' }, ...press('return')]);
    await expect.poll(() => readFile(join(desktop.home, 'typed'), 'utf8')).toBe('Café Мир\n');
  });

  test('LibreOffice takes posted text in order, and chords', async () => {
    const writer = await launchWriter(desktop);
    await desktop.cover();
    expect(await driver.traits(await windowOf(writer))).toMatchObject({ toolkit: 'LibreOffice' });
    // Its Copy command is enabled some time after there is a selection.
    const copyAll = () =>
      post(writer, [...press('a', 'control'), ...press('c', 'control')]).then(() => driver.readClipboard());
    // An emoji overtakes the letters before it only now and then. Each round replaces the last.
    for (let round = 1; round <= 10; round++) {
      const text = `Café Мир 你好😀${round}`;
      await post(writer, [{ type: 'text', text }]);
      await expect.poll(copyAll).toMatchObject({ text });
    }
    await desktop.expectUndisturbed();
    await writer.quit();
  });

  test('Firefox keeps every emoji, though its page is behind when the focus comes and goes', async () => {
    const probe = await launchProbe(desktop, 'Firefox');
    await desktop.cover();
    await post(probe, click(await probe.pointOf('field')));
    const pages = processesOf(probe.pid).filter((pid) => /\btab\0*$/.test(processFile(pid, 'cmdline')));
    expect(pages).not.toEqual([]);
    // If nothing waits for the page, only a few rounds in a hundred lose one.
    for (let round = 1; round <= 30; round++) {
      const text = `${'a😀👍🏽b🥐c'.repeat(8)}${round}`;
      for (const pid of pages) process.kill(pid, 'SIGSTOP');
      const typing = post(probe, [...press('a', 'control'), { type: 'text', text }]);
      await Promise.race([typing, sleep(150)]);
      for (const pid of pages) process.kill(pid, 'SIGCONT');
      await typing;
      await expect.poll(probe.text).toBe(text);
    }
    await desktop.expectUndisturbed();
    await probe.quit();
  });

  test('a real pointer is not sent to a part of a window that is off the screen', async () => {
    const probe = await launchProbe(desktop, 'GTK 4');
    await desktop.move(probe, 1100, 100);
    await desktop.cover();
    await expect(post(probe, click(await probe.pointOf('canvas')))).rejects.toMatchObject({
      code: 'out_of_view',
    });
    await desktop.expectUndisturbed();
    await probe.quit();
  });
});

describe('closing the driver', () => {
  const { desktop, windowOf } = useDriver();

  test('removes its spare seat, and apps go on taking what the person does', async () => {
    const probes: Probe[] = [];
    for (const toolkit of ['Chromium', 'GTK 3', 'GTK 4', 'Qt 6'] as const)
      probes.push(await launchProbe(desktop, toolkit));
    const [driver, last] = [await openLinuxDesktop(desktop.env), probes.at(-1)!];
    const point = await last.pointOf('canvas');
    await driver.sendInput(await windowOf(last), 'app_post', [
      { type: 'wheel', point, dx: 0, dy: 1, ...nothingHeld },
    ]);
    await expect.poll(last.events).toEqual(['wheel down']);
    await driver.close();

    const x = await Connection.open(desktop.env);
    const xinput = await x.extension('xinput');
    expect(await x.ask((_, reply) => xinput.XIQueryDevice(1, reply))).toHaveLength(2);
    x.close();
    for (const probe of probes) {
      await desktop.run('xdotool', 'windowactivate', '--sync', probe.id, 'key', 'ctrl+k');
      await expect.poll(probe.events).toContain('chord');
    }
  });

  test("leaves another driver's seat alone, so that its input stays off the person's pointer", async () => {
    const probe = await launchProbe(desktop, 'GTK 4');
    const [window, point] = [await windowOf(probe), await probe.pointOf('press')];
    const [staying, leaving] = [await openLinuxDesktop(desktop.env), await openLinuxDesktop(desktop.env)];
    await desktop.cover();
    for (const driver of [staying, leaving]) await driver.sendInput(window, 'app_post', click(point));
    await leaving.close();
    await staying.sendInput(window, 'app_post', click(point));
    await expect.poll(probe.events).toEqual(['press', 'press', 'press']);
    await desktop.expectUndisturbed();
    await staying.close();
  });
});
