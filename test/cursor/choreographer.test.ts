import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { Choreographer } from '../../main/cursor/choreographer.ts';
import { defaultSettings } from '../../main/store/settings-schema.ts';

const frame = { x: 100, y: 100, width: 800, height: 600 };
const [first, second, third] = [
  { x: 200, y: 200 },
  { x: 700, y: 500 },
  { x: 300, y: 600 },
];

function stage({ settings = {}, reducedMotion = false, wake = async () => {} } = {}) {
  const writes = [];
  const write = (type) => (value) => void writes.push({ type, value, at: performance.now() });
  const store = { current: { ...defaultSettings, ...settings } };
  const cursor = new Choreographer(
    {
      wake,
      prefersReducedMotion: () => reducedMotion,
      place: write('place'),
      setFaint: write('faint'),
      play: (flourish) => write(flourish.type)(flourish),
      hide: write('hide'),
    },
    store,
  );
  const all = (type) => writes.filter((entry) => entry.type === type);
  const start = (point, { covered = false, signal = new AbortController().signal } = {}) => {
    const began = performance.now();
    return cursor.approach(point, { frame, covered }, signal).then(() => performance.now() - began);
  };
  /** Approaches, clicks, and gives how long the action was held. */
  const click = async (point, options?) => {
    const held = start(point, options);
    await vi.runAllTimersAsync();
    cursor.pulse();
    return held;
  };
  return { cursor, writes, all, start, click, tip: () => all('place').at(-1)?.value };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe('an approach', () => {
  it('travels, settles for 120 ms on the target, and only then lets the action go', async () => {
    const { click, all } = stage();
    await click(first);
    expect(all('place').length).toBeGreaterThan(8);
    const arrival = all('place').at(-1);
    expect(arrival.value).toEqual(first);
    // The last frame of the travel may already round to the target.
    expect([120, 120 + 16]).toContain(performance.now() - arrival.at);
    expect(all('pulse')).toHaveLength(1);
  });

  it('starts from where the cursor rests', async () => {
    const { click, all, writes } = stage();
    await click(first);
    await vi.advanceTimersByTimeAsync(400);
    writes.length = 0;
    await click(second);
    expect(Math.hypot(all('place')[0].value.x - first.x, all('place')[0].value.y - first.y)).toBeLessThan(10);
  });

  it('neither moves, waits nor pulses for a target under the cursor', async () => {
    const { click, all, writes } = stage();
    await click(first);
    await vi.advanceTimersByTimeAsync(5000);
    writes.length = 0;
    expect(await click(first)).toBe(0);
    expect([...all('place'), ...all('pulse')]).toEqual([]);
  });

  it('merges actions within 400 ms into one travel, and still reaches each target first', async () => {
    const { click, all, tip } = stage();
    await click(first);
    for (const point of [second, third]) {
      await vi.advanceTimersByTimeAsync(399);
      expect(await click(point)).toBe(0);
      expect(tip()).toEqual(point);
    }
    expect(all('pulse')).toHaveLength(1);
    await vi.advanceTimersByTimeAsync(400);
    await click(first);
    expect(all('pulse')).toHaveLength(2);
  });

  it('travels for every action when merging is set to 0', async () => {
    const { click, all } = stage({ settings: { cursorCoalesceMs: 0 } });
    for (const point of [first, second, third]) await click(point);
    expect(all('pulse')).toHaveLength(3);
  });

  it('appears on the target, with no travel, sway or pulse, under reduced motion', async () => {
    const { click, writes } = stage({ reducedMotion: true });
    expect(await click(first)).toBe(120);
    expect(writes).toMatchObject([{ type: 'place', value: first }]);
  });

  it('ends at once when its call is cancelled', async () => {
    const { start, writes } = stage();
    const call = new AbortController();
    const held = start(first, { signal: call.signal });
    await vi.advanceTimersByTimeAsync(50);
    const written = writes.length;
    call.abort();
    expect(await held).toBe(50);
    expect(writes).toHaveLength(written);
    expect(vi.getTimerCount()).toBe(0);
  });

  it('gives way to a newer one', async () => {
    const { start, click, tip } = stage();
    const older = start(first);
    await vi.advanceTimersByTimeAsync(50);
    await click(second);
    expect(await older).toBe(50);
    expect(tip()).toEqual(second);
  });

  it.each([
    ['never starts', () => new Promise<void>(() => {})],
    ['fails to start', () => Promise.reject(new Error('crashed'))],
  ])('lets the action go within a second when the surface %s', async (_, wake) => {
    expect(await stage({ wake }).click(first)).toBeLessThan(1000);
  });
});

describe('at rest', () => {
  it('sways once, then writes nothing, keeps no timer and stays on screen', async () => {
    const { click, all, writes } = stage();
    await click(first);
    expect(all('sway')).toMatchObject([{ value: { durationMs: 1000 } }]);
    expect(vi.getTimerCount()).toBe(0);
    const written = writes.length;
    await vi.advanceTimersByTimeAsync(3_600_000);
    expect(writes).toHaveLength(written);
    expect(all('hide')).toEqual([]);
  });

  it('freezes at once when the sway is set to 0', async () => {
    const { click, all } = stage({ settings: { cursorIdleSwayMs: 0 } });
    await click(first);
    expect(all('sway')).toEqual([]);
  });

  it('keeps its spot in a window that moves to another display and back', async () => {
    const { cursor, click, tip } = stage();
    await click(first);
    cursor.follow({ frame: { ...frame, x: -1553, y: -40 }, covered: false });
    expect(tip()).toEqual({ x: -1453, y: 60 });
    cursor.follow({ frame, covered: false });
    expect(tip()).toEqual(first);
  });

  it('reaches a menu item that lies outside its window', async () => {
    const { click, tip } = stage();
    await click({ x: 950, y: 740 });
    expect(tip()).toEqual({ x: 950, y: 740 });
  });

  it('stays inside a window that shrinks', async () => {
    const { cursor, click, tip } = stage();
    await click(second);
    cursor.follow({ frame: { ...frame, width: 300 }, covered: false });
    expect(tip()).toEqual({ x: 400, y: second.y });
  });

  it('writes nothing for news that changes nothing', async () => {
    const { cursor, click, writes } = stage();
    await click(first);
    writes.length = 0;
    cursor.follow({ frame, covered: false });
    expect(writes).toEqual([]);
  });

  it('is faint for as long as its spot is covered', async () => {
    const { cursor, click, all, writes } = stage();
    await click(first, { covered: true });
    expect(writes[0]).toMatchObject({ type: 'faint', value: true });
    cursor.follow({ frame, covered: false });
    expect(all('faint').map(({ value }) => value)).toEqual([true, false]);
  });
});

it('bends towards a window that moves during the travel', async () => {
  const { cursor, start, tip } = stage();
  void start(first);
  await vi.advanceTimersByTimeAsync(50);
  cursor.follow({ frame: { ...frame, x: 400 }, covered: false });
  await vi.runAllTimersAsync();
  expect(tip()).toEqual({ x: 500, y: 200 });
});

describe('leaving', () => {
  it('hides in mid-travel, lets the action go, and follows no more', async () => {
    const { cursor, start, writes } = stage();
    const held = start(first);
    await vi.advanceTimersByTimeAsync(50);
    cursor.dismiss();
    expect(await held).toBe(50);
    cursor.follow({ frame: { ...frame, x: 0 }, covered: true });
    cursor.pulse();
    await vi.runAllTimersAsync();
    expect(writes.at(-1).type).toBe('hide');
  });

  it('prints its counters when asked to', async () => {
    const print = vi.spyOn(console, 'error').mockImplementation(() => {});
    const { cursor, click, writes } = stage({ settings: { cursorDebugStats: true } });
    await click(first);
    const written = writes.length;
    cursor.dismiss();
    expect(print).toHaveBeenCalledExactlyOnceWith(expect.stringContaining(`"writes":${written}`));
    print.mockRestore();
  });
});
