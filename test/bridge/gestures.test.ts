import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { byRole, indexOf, inWindow, useBridge } from '../support/bridge.ts';
import { launchProbe, type Probe } from '../support/probe.ts';

const { desktop, host, cover } = useBridge({ OFFHAND_TOOLS: 'all' });

describe.each(['GTK 3', 'GTK 4', 'Qt 5', 'Chromium'] as const)('a covered %s window', (toolkit) => {
  let probe: Probe;
  let app: ReturnType<typeof inWindow>;
  let canvas: { x: number; y: number; space: string };

  beforeAll(async () => {
    probe = await launchProbe(desktop, toolkit);
    app = inWindow(await host.connect(), probe);
    await app.until(byRole('button', 'Press'));
    canvas = { ...(await probe.pointOf('canvas')), space: 'desktop' };
  });
  beforeEach(async () => {
    await cover();
    await probe.forget();
  });
  afterAll(() => probe.quit());

  test('takes a press, once', async () => {
    await app.ok('click', byRole('button', 'Press'));
    await expect.poll(probe.events).toEqual(['press']);
  });

  test('takes Unicode text, and has it replaced', async () => {
    const field = { locator: "getByRole('textbox').last()" };
    await app.apply('type_text', { ...field, text: 'café Привет 日本 🎉' });
    await expect.poll(probe.text).toBe('café Привет 日本 🎉');
    await app.apply('type_text', { ...field, text: 'anew', replace: true });
    await expect.poll(probe.text).toBe('anew');
  });

  test('takes a chord, repeated', async () => {
    await app.ok('press_key', { key: 'ctrl+k', repeat: 2 });
    await expect.poll(probe.events).toEqual(['chord', 'chord']);
  });

  test.each([
    ['click', {}],
    ['right', { mouse_button: 'right' }],
    ['double', { click_count: 2 }],
  ])('takes a %s on its canvas', async (event, args) => {
    await app.ok('click', { ...canvas, ...args });
    await expect.poll(probe.events).toContain(event);
  });

  test('takes the wheel', async () => {
    await app.ok('scroll', { ...canvas, direction: 'down', pages: 0.1 });
    await expect.poll(probe.events).toContain('wheel down');
  });

  test('takes a drag', async () => {
    const { x, y, space } = canvas;
    await app.ok('drag', {
      from_x: x,
      from_y: y,
      via: [{ x: x - 30, y }],
      to_x: x + 80,
      to_y: y + 40,
      space,
    });
    await expect.poll(probe.events).toContain('drag 80,40');
  });

  test('plays a timeline, and lets go of what it left held', async () => {
    const { x, y, space } = canvas;
    const events = [
      { at_ms: 0, type: 'button_down', x: x - 100, y },
      { at_ms: 30, type: 'move_relative', dx: 40, dy: 20 },
      { at_ms: 60, type: 'move_relative', dx: 40, dy: 20 },
    ];
    await app.ok('timeline', { events, space });
    await expect.poll(probe.events).toContain('drag 80,40');
  });

  test('opens a menu, lists it, and has an item picked', async () => {
    const opened = await app.apply('click', { ...(await probe.pointOf('choose')), space: 'desktop' });
    await desktop.expectUndisturbed();
    const listed = /Pick me/.test(opened.text)
      ? opened
      : await app.until({ text: 'Pick me' }).then(() => app.read());
    await app.ok('click', { element_index: indexOf(listed, /(menuitem|option|button) "Pick me"/) });
    await expect.poll(probe.events).toEqual(['picked']);
  });
});
