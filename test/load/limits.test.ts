import { beforeAll, expect, test } from 'vitest';
import { expectRefused } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { launchSubject, nameField, type Subject } from '../support/subject.ts';
import { useGaugedHost } from './gauged-host.ts';

const desktop = useDesktop();
const host = useGaugedHost(() => ({ ...desktop.env, OFFHAND_TOOLS: 'all' }));
let subject: Subject;

beforeAll(async () => {
  subject = await launchSubject(desktop);
  await desktop.cover();
});

const many = (amount: number, item: unknown) => Array(amount).fill(item);
const key = { at_ms: 0, type: 'key_down', key: 'a' };

/** Given an app that does not run, a call that is within its limit gets as far as looking for it. */
const limits: [string, string, number, (amount: number) => object][] = [
  ['type_text', 'characters', 100_000, (amount) => ({ text: '😀'.repeat(amount) })],
  ['set_value', 'characters', 100_000, (amount) => ({ ...nameField, value: 'a'.repeat(amount) })],
  ['batch', 'steps', 2_000, (amount) => ({ steps: many(amount, { tool: 'press_key', args: { key: 'a' } }) })],
  ['timeline', 'events', 5_000, (amount) => ({ events: many(amount, key) })],
  ['timeline', 'ms', 50_000, (at_ms) => ({ events: [{ ...key, at_ms }] })],
  ['wait_for', 'ms', 50_000, (timeout_ms) => ({ text: 'a', timeout_ms })],
  ['open_app', 'ms', 50_000, (timeout_ms) => ({ timeout_ms })],
  ['watch', 's', 60, (seconds) => ({ seconds })],
  ['record', 's', 600, (seconds) => ({ action: 'start', seconds })],
];

test.each(limits)('%s counts %s up to %i, and refuses one more', async (tool, unit, most, argsFor) => {
  const client = await host.connect();
  expectRefused(await client.call(tool, { app: 'not running', ...argsFor(most) }), 'app_not_found');

  const result = await client.call(tool, { app: subject.app, ...argsFor(most + 1) });
  expectRefused(result, 'limit_exceeded');
  expect([result.receipt.stage, subject.notes()]).toEqual(['validation', []]);
  expect(result.text).toContain(`${most.toLocaleString('en')} ${unit}`);
});

test.each<[string, string, () => object]>([
  ['type_text', 'text', () => ({ text: 'a'.repeat(10_000_000) })],
  ['batch', 'steps', () => ({ steps: many(4_000_000, 0) })],
  [
    'batch',
    'labels in a step',
    () => ({ steps: [{ tool: 'select_menu', args: { path: many(4_000_000, 0) } }] }),
  ],
  ['timeline', 'events', () => ({ events: many(4_000_000, 0) })],
  ['click', 'locator', () => ({ locator: '('.repeat(10_000_000) })],
  ['click', 'brackets', () => ({ locator: '('.repeat(4_000) })],
  ['click', 'parameters', () => Object.fromEntries(many(300_000, 0).map((_, number) => [`p${number}`, 0]))],
])('%s, swamped with %s, is refused in few words and little memory', async (tool, _, args) => {
  const { receipt, text } = await (await host.connect()).call(tool, { app: subject.app, ...args() });
  expect(receipt).toMatchObject({ outcome: 'refused', stage: 'validation' });
  expect(text.length).toBeLessThan(1_000);
});

test('a batch of 2,000 steps runs whole, and its result keeps to 40,000 characters', async () => {
  const steps = many(2_000, { tool: 'list_apps' });
  const { receipt, text } = await (await host.connect()).ok('batch', { steps });
  expect(receipt.steps).toHaveLength(2_000);
  expect(text.length).toBeLessThanOrEqual(40_000);
  await desktop.expectUndisturbed();
});
