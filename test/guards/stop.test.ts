import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { expectRefused } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { startHost, type TestHost } from '../support/host.ts';
import { launchSubject, pressButton, type Subject } from '../support/subject.ts';
import { connectWire } from '../support/wire.ts';
import { callEveryTool, learn, notRefused, profiles } from './every-tool.ts';

const desktop = useDesktop();
let host: TestHost;
let subject: Subject;

beforeAll(async () => void (subject = await launchSubject(desktop)));
beforeEach(async () => {
  host = await startHost({
    ...desktop.env,
    OFFHAND_TOOLS: 'all',
    OFFHAND_ALLOW_GLOBAL_POINTER_FALLBACKS: '1',
  });
  await desktop.cover();
  subject.forget();
});
afterEach(() => host.close());

const beyondControl = ['app', 'display', 'ability', 'own'] as const;
const personEscapes = () => desktop.run('xdotool', 'key', '--delay', 20, 'Escape', 'Escape', 'Escape');

async function clientsThatHaveLooked() {
  const looking = profiles.map(async (profile) => {
    const client = await host.connect({ tools: profile });
    return { profile, client, aim: await learn(client, profile, subject) };
  });
  return Promise.all(looking);
}

test("no tool passes the person's stop, whatever happens to the files or arrives on the socket", async () => {
  const clients = await clientsThatHaveLooked();
  await host.run('stop');

  rmSync(join(host.paths.home, 'stopped'));
  writeFileSync(host.paths.settings, JSON.stringify({ version: 1, stopped: false }));
  const wire = await connectWire(host.paths.socket);
  expect(await wire.request(1, 'offhand/resume')).toHaveProperty('error');
  const click = { name: 'click', arguments: { app: subject.app, ...pressButton } };
  expect((await wire.request(2, 'offhand/call', click)).result.content[0].text).toContain('human_stop');

  for (const { profile, client, aim } of clients) {
    expect(notRefused(await callEveryTool(client, profile, aim, [...beyondControl]), 'human_stop')).toEqual(
      [],
    );
    const controls = await callEveryTool(client, profile, aim, ['control']);
    expect(controls.filter(({ isError }) => isError)).toEqual([]);
  }
  expectRefused(await (await host.connect()).call('list_apps'), 'human_stop');
  expect(subject.notes()).toEqual([]);
  await desktop.expectUndisturbed();
});

test("no tool passes a client's own stop", async () => {
  for (const { profile, client, aim } of await clientsThatHaveLooked()) {
    await callEveryTool(client, profile, aim, ['control']);
    expect(notRefused(await callEveryTool(client, profile, aim, [...beyondControl]), 'stopped')).toEqual([]);
  }
  expect(subject.notes()).toEqual([]);
  await desktop.expectUndisturbed();
});

test('three Escapes end what runs, what waits in the queue and the rest of a batch', async () => {
  const [first, second] = [await host.connect(), await host.connect()];
  const press = { tool: 'click', args: pressButton };
  const hold = { tool: 'press_key', args: { key: 'shift+F2', hold_ms: 30_000 } };
  const batch = first.call('batch', { app: subject.app, steps: [hold, press] });
  await expect.poll(subject.notes).toContain('down F2');
  const queued = second.call('click', { app: subject.app, ...pressButton });
  const waiting = second.call('wait_for', { app: subject.app, text: 'never', timeout_ms: 50_000 });

  await personEscapes();
  expect((await batch).receipt).toMatchObject({ outcome: 'unknown', code: 'human_stop' });
  for (const call of [queued, waiting]) expectRefused(await call, 'human_stop');
  await expect.poll(subject.notes).toEqual(['down Shift_L', 'down F2', 'up F2', 'up Shift_L']);
});

test("Offhand's own Escapes stop nothing, by any route, and the person's still do", async () => {
  const client = await host.connect();
  for (const key_method of ['auto', 'global']) {
    await client.ok('press_key', { app: subject.app, key: 'Escape', repeat: 6, key_method });
  }
  expect(subject.notes().filter((note) => note === 'down Escape')).toHaveLength(12);
  await client.ok('press_key', { app: subject.app, key: 'Escape', hold_ms: 1_200, key_method: 'global' });
  await client.ok('list_apps');

  await personEscapes();
  await expect.poll(async () => (await client.call('list_apps')).receipt.code).toBe('human_stop');
});
