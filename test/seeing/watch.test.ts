import { beforeAll, expect, test } from 'vitest';
import { fixture, useDesktop } from '../support/desktop.ts';
import { useHost, type TestClient } from '../support/host.ts';
import { imageOf, press } from './board.ts';

const desktop = useDesktop();
const host = useHost(() => desktop.env);
let client: TestClient;
let app: string;

beforeAll(async () => {
  app = String((await desktop.launchChromium(fixture('seeing/motion.html'), { title: 'Motion' })).pid);
  await desktop.cover();
  client = await host.connect();
  await client.ok('wait_for', { app, text: 'spinner', timeout_ms: 30_000 });
});

async function show(mode: string) {
  await press(client, app, 'static');
  await client.ok('wait_for', { app, stable: true, timeout_ms: 30_000 });
  await press(client, app, mode);
  await client.ok('screenshot', { app });
}

test.each([
  ['static', 'settled', /^0-4 s still$/m],
  ['caret', 'settled', /a blinking caret aside/],
  ['spinner', 'jitter', /Motion lies within \[\d+, \d+, [12]\d, [12]\d\]/],
  ['thrash', 'jitter', /s [4-9]\d% moved/],
])('a covered page that is "%s" is %s', async (mode, verdict, detail) => {
  await show(mode);
  const { receipt, text, images } = await client.ok('watch', { app, seconds: 4 });
  expect(receipt, text).toMatchObject({ verdict, frame_id: expect.any(String) });
  expect(text).toMatch(detail);
  expect(images).toHaveLength(1);
  await desktop.expectUndisturbed();
});

test('the timeline does not invent pauses in constant motion, even at the highest rate', async () => {
  await show('spinner');
  const { text } = await client.ok('watch', { app, seconds: 3, fps: 10 });
  // A busy browser may skip a frame, which the timeline then rightly shows.
  expect(text.match(/ still$/gm)?.length ?? 0, text).toBeLessThan(5);
});

test('a page that changes once is evolving, and the last frame shows the change', async () => {
  await show('static');
  let change: Promise<unknown> | undefined;
  const onprogress = () => void (change ??= press(client, app, 'changed'));
  const result = await client.call('watch', { app }, { onprogress });
  await change;
  expect(result.receipt.verdict, result.text).toBe('evolving');
  expect(result.text).toMatch(/still\n.* moved\n.*still/);
  expect((await imageOf(result)).find(0x008080)).toBeDefined();
});

test('only the region counts, and a display shows only what is on top', async () => {
  await show('spinner');
  for (const view of [{ app, region: [200, 300, 200, 100] }, { display: 1 }])
    expect((await client.ok('watch', { ...view, seconds: 1 })).receipt.verdict).toBe('settled');
});

test.each([
  [{ fps: 0 }, /fps: must be from 0.2 to 10/],
  [{ fps: 60 }, /fps: must be from 0.2 to 10/],
  [{ seconds: 0 }, /seconds: must be from 1 to 60/],
  [{ seconds: 61 }, /seconds: is over the limit of 60 s/],
  [{ region: [0, 0, -5, 5] }, /region: is empty/],
  [{ region: [9000, 0, 5, 5] }, /off screen/],
])('%j is refused with the reason', async (args, reason) => {
  const { receipt, text } = await client.call('watch', { app, ...args });
  expect(receipt.outcome).toBe('refused');
  expect(text).toMatch(reason);
});

test('a stop ends it', async () => {
  const other = await host.connect();
  const result = await other.call(
    'watch',
    { app, seconds: 60 },
    { onprogress: () => void other.call('stop') },
  );
  expect(result.receipt.code).toBe('stopped');
});
