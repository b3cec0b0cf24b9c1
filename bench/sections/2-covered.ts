// Eight kinds of input into a covered window of four toolkits, beside the peer.
import { afterAll, describe, expect, test, vi } from 'vitest';
import type { Point } from '../../main/base/geometry.ts';
import { byRole } from '../../test/support/bridge.ts';
import { launchProbe, type Probe } from '../../test/support/probe.ts';
import { printTable } from '../support/figures.ts';
import type { Peer, PeerWindow } from '../support/peer.ts';
import { useRig, type Worked } from '../rig/rig.ts';

/** Each input, and the event by which the window reports it. */
const events = {
  press: 'press',
  text: undefined,
  chord: 'chord',
  click: 'click',
  right: 'right',
  double: 'double',
  wheel: 'wheel down',
  drag: 'drag 80,40',
};
type Input = keyof typeof events;
type Inputs = Record<Input, () => Promise<{ isError: boolean }>>;

/** How long input may take to arrive, after an answer that it was sent and after a refusal. */
const arrivalMs = { sent: 1_000, refused: 100 };
const outcomes = ['Delivered', 'Refused', 'Misreported', 'Disturbing'] as const;
const tallies = new Map<string, string[]>();

const dragFrom = ({ x, y }: Point) => ({ from_x: x, from_y: y, to_x: x + 80, to_y: y + 40 });

function ours({ call }: Worked, point: Point, text: string): Inputs {
  const at = { ...point, space: 'desktop' };
  return {
    press: () => call('click', byRole('button', 'Press')),
    text: () => call('type_text', { locator: "getByRole('textbox').last()", text }),
    chord: () => call('press_key', { key: 'ctrl+k' }),
    click: () => call('click', at),
    right: () => call('click', { ...at, mouse_button: 'right' }),
    double: () => call('click', { ...at, click_count: 2 }),
    wheel: () => call('scroll', { ...at, direction: 'down', pages: 0.1 }),
    drag: () => call('drag', { ...dragFrom(point), space: 'desktop' }),
  };
}

function theirs(peer: Peer, window: PeerWindow, point: Point, text: string): Inputs {
  const call = (tool: string, args: object) => peer.call(tool, { ...window, ...args });
  const at = { ...point, coordinate_frame: 'desktop' };
  const token = async (pattern: RegExp) => {
    const elements = await peer.elements(window, { include_screenshot: true });
    return elements.findLast(({ role, label }) => pattern.test(`${role} ${label}`))!.element_token;
  };
  return {
    press: async () => call('click', { element_token: await token(/button Press$/) }),
    text: async () => call('type_text', { element_token: await token(/^(text|entry)/), text }),
    chord: () => call('hotkey', { keys: ['ctrl', 'k'] }),
    click: () => call('click', at),
    right: () => call('click', { ...at, button: 'right' }),
    double: () => call('click', { ...at, count: 2 }),
    wheel: () => call('scroll', { ...at, direction: 'down' }),
    drag: () => call('drag', { ...dragFrom(point), coordinate_frame: 'desktop' }),
  };
}

describe.each([
  { windowManager: 'openbox', compositor: false },
  { windowManager: 'openbox', compositor: true },
  { windowManager: 'xfwm4', compositor: false },
  { windowManager: 'xfwm4', compositor: true },
] as const)('$windowManager, compositor $compositor', (options) => {
  const { desktop, work, startPeer } = useRig(options);

  async function attempt(driver: string, probe: Probe, inputs: Inputs, text: string) {
    const key = `${options.windowManager}|${options.compositor ? 'yes' : 'no'}|${driver}`;
    const found: string[] = [];
    for (const [input, event] of Object.entries(events)) {
      await desktop.cover();
      await probe.forget();
      const { isError } = await inputs[input as Input]();
      const hasArrived = async () =>
        event ? (await probe.events()).includes(event) : (await probe.text()).includes(text);
      const timeout = isError ? arrivalMs.refused : arrivalMs.sent;
      const arrived = await vi.waitUntil(hasArrived, { timeout, interval: 10 }).catch(() => false);
      found.push(arrived === isError ? 'Misreported' : arrived ? 'Delivered' : 'Refused');
      await desktop.expectUndisturbed().catch(() => found.push('Disturbing'));
    }
    tallies.set(key, [...(tallies.get(key) ?? []), ...found]);
    return found;
  }

  test.for(['GTK 3', 'GTK 4', 'Qt 5', 'Chromium'] as const)('%s', async (toolkit) => {
    const probe = await launchProbe(desktop, toolkit);
    const app = await work(probe);
    await app.until(byRole('button', 'Press'));
    const point = await probe.pointOf('canvas');
    const [first, second] = ['café Привет 日本 🎉', 'thé Здравствуй 中文 🎈'];
    const found = await attempt('Offhand', probe, ours(app, point, first), first);
    const window = { pid: probe.pid, window_id: probe.id };
    await attempt('Cua', probe, theirs(await startPeer(), window, point, second), second);
    expect(found).toEqual(Object.keys(events).map(() => 'Delivered'));
  });
});

afterAll(() => {
  const rows = [...tallies].map(([key, found]) => [
    ...key.split('|'),
    ...outcomes.map((outcome) => found.filter((one) => one === outcome).length),
  ]);
  printTable('Input into a covered window', ['Window manager', 'Compositor', 'Driver', ...outcomes], rows);
});
