import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { expectRefused } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { type TestHost, useHost } from '../support/host.ts';
import { launchSubject, logText, nameField, passwordField, type Subject } from '../support/subject.ts';
import { callEveryTool, learn, profiles } from './every-tool.ts';

const desktop = useDesktop();
const password = 'hunter2zq';
let subject: Subject;

beforeAll(async () => {
  subject = await launchSubject(desktop, { password });
  await desktop.cover();
});

/** Whatever the host has written: the log, recordings, settings and its own output. */
function placesWith(host: TestHost, text: string) {
  const files = readdirSync(host.paths.home, { recursive: true, withFileTypes: true }).filter((one) =>
    one.isFile(),
  );
  const holding = files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(text));
  return [...holding.map(({ name }) => name), ...(host.output.includes(text) ? ['output'] : [])];
}

describe('with typed text in the log', () => {
  const host = useHost(() => ({ ...desktop.env, OFFHAND_TOOLS: 'all', OFFHAND_LOG_TYPED_TEXT: '1' }));

  test('a password is not read, searched or compared', { timeout: 240_000 }, async () => {
    const client = await host.connect();
    const { app } = subject;
    for (const args of [{}, { ocr: true }, { selection: true }]) {
      expectRefused(await client.call('read_text', { app, ...passwordField, ...args }), 'access_denied');
    }
    expectRefused(
      await client.call('select_text', { app, ...passwordField, text: 'hunter' }),
      'access_denied',
    );
    expect((await client.ok('get_app_state', { app, query: 'hunter' })).text).toContain('Nothing matches');
    for (const guess of [{ text: password }, { ...passwordField, value: password }]) {
      expect((await client.call('wait_for', { app, ...guess, timeout_ms: 0 })).receipt.verdict).toBe(
        'unsatisfied',
      );
    }
    for (const tools of profiles) {
      const reader = await host.connect({ tools });
      const results = await callEveryTool(reader, tools, await learn(reader, tools, subject), ['app']);
      expect(results.map(({ text }) => text).join()).not.toContain(password);
    }
    expect(placesWith(host, password)).toEqual([]);
    await desktop.expectUndisturbed();
  });

  test('a password that is entered, in whatever way, reaches no result, recording or log', async () => {
    const [client, zcode] = [await host.connect(), await host.connect({ tools: 'zcode' })];
    const { app, pid } = subject;
    const clear = { tool: 'set_value', args: { ...passwordField, value: '' } };
    const ways = [
      [{ tool: 'set_value', args: { ...passwordField, value: password } }],
      [{ tool: 'type_text', args: { ...passwordField, text: password, replace: true } }],
      [
        { tool: 'click', args: passwordField },
        { tool: 'type_text', args: { text: password } },
      ],
      [{ tool: 'type_text', args: { ...nameField, text: `sam\t${password}` } }],
      Array.from(password, (key) => ({ tool: 'press_key', args: { ...passwordField, key } })),
    ];
    const texts = [(await client.ok('record', { app, action: 'start', fps: 1 })).text];
    for (const steps of ways) {
      await client.ok('batch', { app, steps: [clear] });
      subject.forget();
      texts.push((await client.ok('batch', { app, steps })).text);
      await expect.poll(subject.notes).toContain(`password ${password}`);
    }
    texts.push((await zcode.ok('type', { app_ref: { pid }, text: password, return_state: 'full' })).text);
    texts.push((await client.ok('record', { action: 'stop' })).text);

    expect(texts.join()).not.toContain(password);
    expect(placesWith(host, password)).toEqual([]);
    expect(logText(host)).toContain('\\"typed\\"');
    expect(logText(host)).not.toMatch(/"press [hunter2zq] /);
    await desktop.expectUndisturbed();
  });

  test('nor does text for a terminal, which may be asking for one', async () => {
    const terminal = await launchSubject(desktop, { app: 'Terminal', text: '' });
    onTestFinished(() => terminal.quit());
    await desktop.cover();
    const client = await host.connect();
    await client.ok('type_text', { app: subject.app, ...nameField, text: 'a plain remark' });
    await client.ok('type_text', { app: terminal.app, ...nameField, text: password });

    await expect.poll(terminal.notes).toContain(`name "${password}"`);
    expect(logText(host)).toContain('a plain remark');
    expect(placesWith(host, password)).toEqual([]);
    await desktop.expectUndisturbed();
  });

  test('nor does one in a page', async () => {
    const client = await host.connect();
    const url = `data:text/html,<input aria-label=Name><input type=password aria-label=Password>`;
    const app = 'browser';
    const results = [
      await client.ok('browser', { action: 'open', url }),
      await client.ok('type_text', { app, ...nameField, text: `kim\t${password}` }),
      await client.ok('set_value', { app, ...passwordField, value: password }),
      await client.ok('get_app_state', { app }),
      await client.ok('read_text', { app }),
      await client.call('browser', { action: 'evaluate', expression: 'document.body.lastChild.value' }),
    ];
    client.close();
    expect(results.map(({ text }) => text).join()).not.toContain(password);
    expect(placesWith(host, password)).toEqual([]);
  });
});

describe('by default', () => {
  const host = useHost(() => ({ ...desktop.env, OFFHAND_TOOLS: 'all' }));

  test('nothing that is typed is written down, even where the call fails', async () => {
    const [client, zcode] = [await host.connect(), await host.connect({ tools: 'zcode' })];
    const { app, pid } = subject;
    const text = 'confidential';
    await client.ok('record', { app, action: 'start', fps: 1 });
    await client.ok('set_value', { app, ...nameField, value: text });
    await client.ok('select_text', { app, ...nameField, text });
    await client.ok('batch', { app, steps: [{ tool: 'type_text', args: { text } }] });
    await zcode.ok('type', { app_ref: { pid }, text });
    await client.ok('clipboard', { action: 'write', text });
    for (const [tool, args] of [
      ['type_text', { text: `${text}\u0007` }],
      ['set_value', { ...nameField, value: `${text}\n` }],
      ['set_value', { locator: "getByRole('menubar')", value: text }],
      ['select_text', { ...nameField, text: `${text}?` }],
      ['press_key', { key: text }],
    ] as const) {
      expect((await client.call(tool, { app, ...args })).receipt.outcome).toBe('refused');
    }
    await client.ok('record', { action: 'stop' });

    expect(logText(host)).toContain('12 characters');
    expect(placesWith(host, text)).toEqual([]);
  });
});
