import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { InputEvent } from '../../main/desktop/input.ts';
import { Connection } from '../../main/desktop/linux/x11/connection.ts';
import type { DesktopEvent } from '../../main/desktop/port.ts';
import { launchProbe, type Probe } from '../support/probe.ts';
import { click, drag, nothingHeld, press, useDriver } from './driver.ts';

const { desktop, driver, windowOf, post } = useDriver();
let probe: Probe;
let noticed: DesktopEvent[] = [];

beforeAll(async () => {
  probe = await launchProbe(desktop, 'GTK 4');
  driver.events.subscribe((event) => event.type !== 'scene' && noticed.push(event));
  await driver.watchPerson(true);
});
afterEach(() => {
  noticed = [];
});

async function sendForReal(events: InputEvent[]) {
  await driver.arrange(await windowOf(probe), { type: 'activate' });
  await driver.sendInput(await windowOf(probe), 'global', events);
}

test('real input arrives, and is not taken for the person', async () => {
  const from = await probe.pointOf('canvas');
  await sendForReal([...drag(from, { x: 80, y: 40 }), ...press('k', 'control'), ...press('escape')]);
  await expect.poll(probe.events).toEqual(['click', 'drag 80,40', 'chord']);
  expect((await desktop.witness()).pointer).toEqual({ x: from.x + 80, y: from.y + 40 });
  expect(await driver.pointer()).toEqual({ x: from.x + 80, y: from.y + 40 });
  expect(noticed).toEqual([]);
});

test('real typing is exact with Caps Lock on, which stays on', async () => {
  await desktop.run('xdotool', 'key', 'Caps_Lock');
  await sendForReal([...click(await probe.pointOf('field')), { type: 'text', text: 'Hi, Мир 😀' }]);
  await desktop.run('xdotool', 'key', 38, 'Caps_Lock');
  await expect.poll(probe.text).toBe('Hi, Мир 😀A');
});

test("the person's Escapes and moves are noticed, and still reach their window", async () => {
  const person = await desktop.cover();
  await post(probe, [...click(await probe.pointOf('canvas')), ...press('escape')]);
  const { x, y } = await driver.pointer();
  await desktop.run('xdotool', 'key', 'Escape', 'a', 'Escape');
  await desktop.run('xdotool', 'mousemove_relative', 50, 0);
  await expect
    .poll(() => noticed)
    .toEqual([{ type: 'escape' }, { type: 'escape' }, { type: 'pointer', point: { x: x + 50, y } }]);
  expect((await person.events()).filter((event) => event === 'KeyPress 9')).toHaveLength(2);
});

test("the person's shortcuts and clicks count as switching windows, and their typing and wheel do not", async () => {
  await desktop.cover();
  await desktop.run('xdotool', 'key', 'a', 'Tab', 'Return', 'ctrl+c', 'alt+b', 'click', 5, 'key', 'Escape');
  await expect.poll(() => noticed).toEqual([{ type: 'escape' }]);
  noticed = [];
  await desktop.run('xdotool', 'key', 'alt+Tab', 'a', 'click', 1);
  const [shortcut, clicked] = [{ type: 'switch' }, { type: 'switch', point: await driver.pointer() }];
  await expect.poll(() => noticed).toEqual([shortcut, shortcut, clicked, clicked]);
});

test('a pointer that was put elsewhere is noticed before it is moved again', async () => {
  await desktop.run('xdotool', 'mousemove', 20, 300);
  await sendForReal([{ type: 'move', point: await probe.pointOf('canvas'), ...nothingHeld }]);
  expect(noticed).toEqual([{ type: 'pointer', point: { x: 20, y: 300 } }]);
});

test('a real click is a left click for a left-handed person too', async () => {
  const x = await Connection.open(desktop.env);
  const client: any = x.client;
  const usual = await x.ask<number[]>((_, reply) => client.GetPointerMapping(reply));
  const setButtons = (map: number[]) => x.ask((_, reply) => client.SetPointerMapping(map, reply));
  await setButtons([3, 2, 1, ...usual.slice(3)]);
  onTestFinished(() => setButtons(usual).then(() => x.close()));
  const person = await desktop.cover();
  await driver.sendInput(await windowOf(person), 'global', click({ x: 300, y: 300 }));
  await expect.poll(() => person.events()).toContain('ButtonPress 1');
});

test('nothing is reported once the watch is off', async () => {
  await driver.watchPerson(false);
  await desktop.run('xdotool', 'key', 'Escape', 'mousemove_relative', 5, 5);
  await driver.pointer();
  await driver.pointer();
  expect(noticed).toEqual([]);
});
