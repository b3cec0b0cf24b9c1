import { beforeAll, expect, test } from 'vitest';
import { indexOf } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { launchSubject, nameField, type Subject } from '../support/subject.ts';
import { useGaugedHost } from './gauged-host.ts';

/** `npm run soak` sets the full amounts. */
const calls = Number(process.env.SOAK_CALLS ?? 2_000);
const visits = Number(process.env.SOAK_VISITS ?? 100);
const timeout = 1_800_000;

const desktop = useDesktop();
const host = useGaugedHost(() => desktop.env);
let subject: Subject;

beforeAll(async () => {
  subject = await launchSubject(desktop);
  await desktop.cover();
});

/** The first quarter fills the caches and warms the compiler. */
async function expectFlat(rounds: number, round: (number: number) => Promise<unknown>) {
  let early!: Awaited<ReturnType<typeof host.usage>>;
  for (let number = 0; number < rounds; number++) {
    if (number === Math.floor(rounds / 4)) early = await host.usage();
    await round(number);
  }
  const late = await host.usage();
  if (process.env.SOAK_CALLS) console.table({ early, late });
  expect(late.megabytes - early.megabytes).toBeLessThan(3);
  await expect.poll(async () => (await host.usage()).descriptors).toBeLessThanOrEqual(early.descriptors);
  expect(late.processes).toBe(early.processes);
  await desktop.expectUndisturbed();
}

test(
  `${calls} calls on one connection leave memory, descriptors and processes flat`,
  { timeout },
  async () => {
    const client = await host.connect();
    const { app } = subject;
    const element_index = indexOf(await client.ok('get_app_state', { app }), '"Name"');
    const rounds = calls / 40;
    await expectFlat(rounds, async (number) => {
      await client.ok('set_value', { app, ...nameField, value: `value ${number}` });
      await client.ok('wait_for', { app, text: `value ${number}` });
      await client.ok('press_key', { app, key: 'x' });
      const { state_id } = (await client.ok('get_app_state', { app })).receipt;
      for (let again = 0; again < 6; again++) {
        await client.ok('read_text', { app, element_index });
        await client.ok('get_app_state', { app, state_id, query: 'x' });
        await client.ok('list_apps');
        await client.ok('batch', { steps: [{ tool: 'list_apps' }] });
        await client.call('click', { app, element_index: 1e9 });
        await client.ok('end_turn');
      }
    });
    expect(subject.notes().filter((note) => note === 'down x')).toHaveLength(rounds);
  },
);

test(`so do ${visits} clients that connect, act and leave`, { timeout }, async () => {
  await expectFlat(visits, async (number) => {
    const client = await host.connect();
    await client.ok('set_value', { app: subject.app, ...nameField, value: `visit ${number}` });
    client.close();
  });
  expect(subject.notes().filter((note) => note.startsWith('name "visit'))).toHaveLength(visits);
});
