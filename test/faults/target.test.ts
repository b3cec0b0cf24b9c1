import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { expectRefused, useBridge } from '../support/bridge.ts';
import { launchSubject, logOf, nameField, onCanvas, pressButton, type Subject } from '../support/subject.ts';
import { inputState, stillHeld } from './leftovers.ts';

const { desktop, host, connect, cover } = useBridge({
  OFFHAND_TOOLS: 'all',
  OFFHAND_ALLOW_GLOBAL_POINTER_FALLBACKS: '1',
});
let bystander: Subject;

beforeAll(async () => void (bystander = await launchSubject(desktop)));

async function launch(faults: Record<string, 'freeze' | 'die' | 'close'> = {}) {
  const subject = await launchSubject(desktop, { faults });
  onTestFinished(() => subject.quit().catch(() => {}));
  return subject;
}

const drag = { from_x: 100, from_y: 900, to_x: 900, to_y: 900, space: 'norm' };
const midway = [
  ['type_text', { text: `ab\t${'c'.repeat(200)}` }, 'down Tab'],
  ['press_key', { key: 'ctrl+shift+F2', repeat: 3 }, 'down Shift_L'],
  ['drag', drag, 'button down'],
] as const;

describe('an app that is frozen', () => {
  test('is reported to every call with nothing sent, and delays no other app', async () => {
    const subject = await launch();
    const { app } = subject;
    await cover();
    const client = await connect();
    await client.ok('click', { app: bystander.app, ...pressButton });
    process.kill(subject.pid, 'SIGSTOP');

    let answered = 0;
    const calls = [
      client.call('click', { app, ...pressButton }),
      client.call('type_text', { app, text: 'a' }),
      client.call('set_value', { app, ...nameField, value: 'a' }),
      client.call('get_app_state', { app }),
    ].map((call) => call.finally(() => answered++));
    const all = Promise.all(calls);
    await client.ok('click', { app: bystander.app, ...pressButton });
    expect(answered).toBe(0);
    for (const result of await all) expectRefused(result, 'app_not_responding');

    process.kill(subject.pid, 'SIGCONT');
    await client.ok('click', { app, ...pressButton });
    await expect.poll(subject.notes).toEqual(['press']);
  });

  test.each(midway)(
    'in the middle of %s makes it unknown, and wakes with nothing held',
    async (tool, args, cue) => {
      const subject = await launch({ [cue]: 'freeze' });
      await cover();
      const client = await connect();
      await client.ok('get_app_state', { app: subject.app });

      const { receipt } = await client.call(tool, { app: subject.app, ...args });
      expect(receipt).toMatchObject({ outcome: 'unknown', code: 'app_not_responding' });
      process.kill(subject.pid, 'SIGCONT');
      await client.ok('click', { app: subject.app, ...pressButton });
      await expect.poll(() => stillHeld(subject.notes())).toEqual([]);
      expect(subject.notes().filter((note) => note === cue)).toHaveLength(1);
    },
  );
});

describe.each(['die', 'close'] as const)('an app that is made to %s', (fault) => {
  test.each([...midway, ['click', pressButton, 'press'] as const])(
    'in the middle of %s is not said to have got nothing',
    async (tool, args, cue) => {
      const subject = await launch({ [cue]: fault });
      await cover();
      const client = await connect();
      const { receipt, text } = await client.call(tool, { app: subject.app, ...args });

      expect(receipt.outcome, text).toMatch(/delivered|unknown/);
      expect(text).toMatch(/closed|quit/);
      expect(logOf(host).at(-1)).toMatchObject({ tool, outcome: receipt.outcome });
      expect((await client.call(tool, { app: subject.app, ...args })).receipt.code).toMatch(
        /app_not_found|window_unavailable/,
      );
      await client.ok('click', { app: bystander.app, ...pressButton });
    },
  );
});

test('typing at a point is no refusal once its focusing click has pressed something', async () => {
  const subject = await launch({ 'button down': 'close' });
  await cover();
  const { receipt, text } = await (
    await connect()
  ).call('type_text', { app: subject.app, ...onCanvas, text: 'a' });

  expect(subject.notes()).toContain('button down');
  expect(receipt.outcome, text).toMatch(/delivered|unknown/);
});

describe('a client that', () => {
  const hold = { key: 'ctrl+F2', hold_ms: 30_000 };

  test.each(['leaves', 'cancels'])(
    '%s has its keys let go, its queued calls dropped, and both logged',
    async (fault) => {
      await cover();
      bystander.forget();
      const [client, cancelling] = [await host.connect({ name: fault }), new AbortController()];
      const call = (tool: string, args: object) =>
        void client
          .call(tool, { app: bystander.app, ...args }, { signal: cancelling.signal })
          .catch(() => {});
      call('press_key', hold);
      call('click', onCanvas);
      await expect.poll(bystander.notes).toContain('down F2');
      if (fault === 'leaves') client.close();
      else cancelling.abort();

      await expect
        .poll(() =>
          logOf(host)
            .filter((entry) => entry.client === fault)
            .map(({ tool, outcome, code }) => `${tool} ${outcome} ${code}`)
            .sort(),
        )
        .toEqual(['click refused cancelled', 'press_key unknown cancelled']);
      await (await connect()).ok('click', { app: bystander.app, ...pressButton });
      await expect
        .poll(bystander.notes)
        .toEqual(['down Control_L', 'down F2', 'up F2', 'up Control_L', 'press']);
    },
  );
});

test('a real key is let go as soon as its window closes, so that it does not repeat into the next', async () => {
  const subject = await launch({ 'down F2': 'close' });
  const hold = { app: subject.app, key: 'ctrl+F2', hold_ms: 30_000, key_method: 'global' };
  const { receipt } = await (await connect()).call('press_key', hold, { timeout: 20_000 });
  expect(receipt).toMatchObject({ outcome: 'unknown', code: 'window_unavailable' });
  await expect.poll(() => inputState(desktop)).toMatchObject({ keysDown: 0, mask: 0 });
});
