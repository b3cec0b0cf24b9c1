import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { center, contains, intersect } from '../../main/base/geometry.ts';
import { Traits } from '../../main/desktop/input.ts';
import { Bitmap, Check, type Desktop, DesktopEvent } from '../../main/desktop/port.ts';
import { Scene, type Window } from '../../main/desktop/scene.ts';
import { type ElementAction, ElementText, RawNode, Tree, valueLimit } from '../../main/desktop/tree.ts';
import { flatten, only } from '../support/nodes.ts';

/**
 * The known window, as a driver sees it and as the app itself reports it. From top to bottom, it shows:
 *
 * - a button "Save", and a button "Vanish" that removes itself when pressed
 * - a checkbox "Subscribe", off
 * - an empty text field "Name", and a password field "Secret" that holds "hunter2"
 * - a slider "Volume" from 0 to 100, at 20
 * - a scrolling list or table of "Row 1" to "Row 500", of which fewer than 50 are in view
 * - a button "Done"
 */
export interface KnownWindow {
  desktop: Desktop;
  title: string;
  /** What the app has been told, learned without the driver. What never changed may be missing. */
  witness: () => Promise<{ presses: number; checked?: boolean; text?: string; number?: number }>;
  /** Asserts that the person's focus, pointer and windows are as they were. Runs after each test. */
  expectUndisturbed?(): Promise<void>;
  /** Closes the window without the driver. Only the last test calls it. */
  closeWindow: () => Promise<void>;
}

const rowCount = 500;
const patiently = { timeout: 30_000, interval: 50 };

/** Declares the tests that every driver passes. `open` runs once, and its desktop is closed at the end. */
export function describeDesktopContract(driver: string, open: () => Promise<KnownWindow>) {
  describe(`the ${driver} driver keeps the Desktop port's promises`, () => {
    let known: KnownWindow;
    let desktop: Desktop;
    let window: Window;
    let traits: Traits;

    const read = async (
      scope: 'visible' | 'all' = 'visible',
      more: { root?: string; maxNodes?: number } = {},
    ) => Tree.parse(await desktop.readTree(window, { scope, maxNodes: 20_000, ...more }));
    const nodes = async (scope?: 'all') => flatten((await read(scope)).root);
    const find = async (role: string, name: string) => only(await nodes(), role, name);
    const act = async (role: string, name: string, action: ElementAction) =>
      desktop.perform(window, (await find(role, name)).handle, action);
    const row = (all: RawNode[], number: number) =>
      all.find(({ name, value }) => name === `Row ${number}` || value === `Row ${number}`);
    const press = { type: 'invoke', action: 'press' } as const;
    const refusal = (code: string) => ({ code, maybeSent: false });

    beforeAll(async () => {
      known = await open();
      desktop = known.desktop;
      const listed = async () => (await desktop.scene()).windows.find(({ title }) => title === known.title);
      window = await vi.waitUntil(listed, patiently);
      traits = Traits.parse(await desktop.traits(window));
    });
    afterEach(() => known.expectUndisturbed?.());
    afterAll(() => desktop?.close());

    test('the scene lists the window, its app and its display', async () => {
      const scene = Scene.parse(await desktop.scene());
      expect(window).toMatchObject({ kind: 'normal', modal: false, visibility: 'shown' });
      expect(scene.apps.map(({ pid }) => pid)).toContain(window.pid);
      expect(scene.displays.some(({ frame }) => intersect(frame, window.frame))).toBe(true);
    });

    test('each check has a name and says what it found', async () => {
      for (const check of z.array(Check).parse(await desktop.checks())) {
        expect([check.name, check.detail]).not.toContain('');
      }
    });

    test('the tree has each control, with its ARIA role, its label, its state and its value', async () => {
      const { root, truncated, problem } = await read();
      const all = flatten(root);
      expect({ truncated, problem }).toEqual({ truncated: false, problem: undefined });
      expect(only(all, 'button', 'Save').actions).toContain('press');
      expect(only(all, 'checkbox', 'Subscribe').states).not.toContain('checked');
      expect(only(all, 'textbox', 'Name').states).toContain('editable');
      expect(only(all, 'slider', 'Volume')).toMatchObject({ value: '20', range: { min: 0, max: 100 } });
      expect(all.filter(({ states }) => states.includes('offscreen') || states.includes('hidden'))).toEqual(
        [],
      );
    });

    test('frames are on the desktop, inside the window and in their order', async () => {
      const all = await nodes();
      const controls = [
        only(all, 'button', 'Save'),
        only(all, 'slider', 'Volume'),
        only(all, 'button', 'Done'),
      ];
      const centers = controls.map(({ frame }) => center(frame!));
      expect(centers.filter((point) => !contains(window.frame, point))).toEqual([]);
      expect(centers.toSorted((a, b) => a.y - b.y)).toEqual(centers);
    });

    test('a handle names one element, and the same one in every read', async () => {
      const handles = (await nodes()).map(({ handle }) => handle);
      expect(new Set(handles).size).toBe(handles.length);
      expect((await nodes()).map(({ handle }) => handle)).toEqual(handles);
      expect((await nodes('all')).map(({ handle }) => handle)).toEqual(expect.arrayContaining(handles));
    });

    test('a password is marked, and cannot be read', async () => {
      const secret = await find('textbox', 'Secret');
      expect(secret.states).toContain('password');
      expect(secret.value).toBeUndefined();
      expect(JSON.stringify([await read('all'), await desktop.lineage(window, secret.handle)])).not.toContain(
        'hunter2',
      );
      await expect(desktop.readText(window, secret.handle)).rejects.toMatchObject(refusal('access_denied'));
    });

    test('a long list gives the rows in view, counts the rest, and crowds out nothing', async () => {
      const all = await nodes();
      expect(row(all, 1)).toBeDefined();
      expect(row(all, 50)).toBeUndefined();
      expect(all.some(({ rows, omitted = 0 }) => (rows?.total ?? omitted) > rowCount - 50)).toBe(true);
      expect(all.some(({ states }) => states.includes('scrollable'))).toBe(true);
      expect(only(all, 'button', 'Done')).toBeDefined();
    });

    test('the scope "all" reaches rows that are out of view', async () => {
      const { root, truncated } = await read('all');
      expect(truncated).toBe(false);
      expect(row(flatten(root), rowCount)?.states).toContain('offscreen');
      expect(row(flatten(root), 1)?.states).not.toContain('offscreen');
    });

    test('a read that runs out of its budget says so', async () => {
      const { root, truncated } = await read('all', { maxNodes: 100 });
      expect(truncated).toBe(true);
      expect(flatten(root).length).toBeLessThanOrEqual(100);
    });

    test('a read can begin at an element', async () => {
      const { handle } = await find('slider', 'Volume');
      expect((await read('visible', { root: handle })).root).toMatchObject({ handle, name: 'Volume' });
    });

    test('a lineage runs from the element up to the window, and agrees with the tree', async () => {
      const { root } = await read();
      const { children: _, ...save } = only(flatten(root), 'button', 'Save');
      const lineage = z.array(RawNode).parse(await desktop.lineage(window, save.handle));
      expect(lineage[0]).toMatchObject(save);
      expect(lineage.at(-1)?.handle).toBe(root?.handle);
      expect(lineage.flatMap(({ children }) => children)).toEqual([]);
    });

    test('a hit test finds the control at a point', async () => {
      const all = await nodes();
      for (const control of [only(all, 'button', 'Save'), only(all, 'textbox', 'Name'), row(all, 2)!]) {
        const hit = await desktop.hitTest(window, center(control.frame!));
        expect((await desktop.lineage(window, hit!)).map(({ handle }) => handle)).toContain(control.handle);
      }
    });

    test('a press reaches the app once', async () => {
      const { presses } = await known.witness();
      await act('button', 'Save', press);
      await expect.poll(known.witness).toMatchObject({ presses: presses + 1 });
    });

    test('a change is announced to a watcher, and shows in the next read', async () => {
      const events: DesktopEvent[] = [];
      const stops = [desktop.events.subscribe((event) => events.push(event)), await desktop.watch(window)];
      await act('checkbox', 'Subscribe', press);
      await expect.poll(known.witness).toMatchObject({ checked: true });
      await expect
        .poll(() => z.array(DesktopEvent).parse(events))
        .toContainEqual({ type: 'tree', pid: window.pid });
      expect((await find('checkbox', 'Subscribe')).states).toContain('checked');
      for (const stop of stops) stop();
    });

    test('a slider takes a number', async () => {
      await act('slider', 'Volume', { type: 'set_number', value: 65 });
      await expect.poll(known.witness).toMatchObject({ number: 65 });
      expect((await find('slider', 'Volume')).value).toBe('65');
    });

    test('text arrives whole, and its offsets are UTF-16 units', async ({ skip }) => {
      skip(!traits.textWrites, 'This toolkit takes text only as keys.');
      const { handle } = await find('textbox', 'Name');
      const write = (action: ElementAction) => desktop.perform(window, handle, action);
      const text = async () => ElementText.parse(await desktop.readText(window, handle));
      await write({ type: 'set_text', text: '😀 one tea, please' });
      await write({ type: 'select_text', start: 7, end: 10 });
      expect(await text()).toEqual({ text: '😀 one tea, please', selection: { start: 7, end: 10 } });
      await write({ type: 'insert_text', text: 'café au lait 🥐' });
      await expect.poll(known.witness).toMatchObject({ text: '😀 one café au lait 🥐, please' });
      expect((await text()).selection).toEqual({ start: 22, end: 22 });
    });

    test('a long value is cut in the tree, and whole in readText', async ({ skip }) => {
      skip(!traits.textWrites, 'This toolkit takes text only as keys.');
      const text = 'word '.repeat(valueLimit / 2);
      await act('textbox', 'Name', { type: 'set_text', text });
      const field = await find('textbox', 'Name');
      expect(field).toMatchObject({ value: text.slice(0, valueLimit), valueLength: text.length });
      expect((await desktop.readText(window, field.handle)).text).toBe(text);
    });

    test('an action that the element lacks is refused, and nothing happens', async () => {
      const before = await known.witness();
      for (const action of [
        { type: 'set_number', value: 1 },
        { type: 'invoke', action: 'increment' },
      ] as const) {
        await expect(act('button', 'Save', action)).rejects.toMatchObject(refusal('unsupported'));
      }
      expect(await known.witness()).toEqual(before);
    });

    test('a posted click lands where the tree says', async ({ skip }) => {
      skip(!traits.posted.includes('click'), 'This toolkit ignores posted clicks.');
      const { presses } = await known.witness();
      const at = { point: center((await find('button', 'Save')).frame!), modifiers: [] };
      await desktop.sendInput(window, 'app_post', [
        { type: 'focus', on: true },
        { type: 'move', ...at, buttons: [] },
        { type: 'button', button: 'left', down: true, count: 1, ...at, buttons: ['left'] },
        { type: 'button', button: 'left', down: false, count: 1, ...at, buttons: [] },
        { type: 'focus', on: false },
      ]);
      await expect.poll(known.witness).toMatchObject({ presses: presses + 1 });
    });

    test('a capture is tight BGRA of the area asked for, and not blank', async () => {
      const { width, height, area, data } = Bitmap.parse(await desktop.captureWindow(window, window.frame));
      expect(area).toEqual(window.frame);
      expect(data.length).toBe(width * height * 4);
      expect(new Set(data.filter((_, index) => index % 4 === 1)).size).toBeGreaterThan(2);
    });

    test('the handle of an element that is gone is stale', async () => {
      const { handle } = await find('button', 'Vanish');
      await desktop.perform(window, handle, press);
      await expect.poll(async () => (await nodes()).map(({ name }) => name)).not.toContain('Vanish');
      await expect(desktop.lineage(window, handle)).rejects.toMatchObject(refusal('stale_element'));
      await expect(desktop.perform(window, handle, press)).rejects.toMatchObject(refusal('stale_element'));
    });

    test('a window that is gone is unavailable', async () => {
      await known.closeWindow();
      await expect
        .poll(async () => (await desktop.scene()).windows.map(({ id }) => id))
        .not.toContain(window.id);
      await expect(read()).rejects.toMatchObject({ code: 'window_unavailable' });
    });
  });
}
