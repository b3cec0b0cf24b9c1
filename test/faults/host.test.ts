import { execFileSync } from 'node:child_process';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { expectRefused } from '../support/bridge.ts';
import { useDesktop } from '../support/desktop.ts';
import { isRunning, offhand, readResult, TestHost } from '../support/host.ts';
import { launchProbe } from '../support/probe.ts';
import { launchSubject, logOf, onCanvas, pressButton, type Subject } from '../support/subject.ts';
import { descendantsOf, inputState, stillHeld } from './leftovers.ts';

const desktop = useDesktop();
const host = new TestHost();
let subject: Subject;
let untouched: Awaited<ReturnType<typeof inputState>>;

beforeAll(async () => {
  subject = await launchSubject(desktop);
  untouched = await inputState(desktop);
});
beforeEach(async () => {
  if (!host.process || !isRunning(host.process.pid!))
    await host.start({
      ...desktop.env,
      OFFHAND_TOOLS: 'all',
      OFFHAND_ALLOW_GLOBAL_POINTER_FALLBACKS: '1',
    });
  await desktop.cover();
  subject.forget();
});
afterAll(() => host.close());

describe('a host that is killed', () => {
  const holding = [
    { at_ms: 0, type: 'key_down', key: 'ctrl+F2' },
    { at_ms: 0, type: 'button_down', x: onCanvas.x, y: onCanvas.y },
    { at_ms: 50_000, type: 'button_up' },
  ];

  test.each([
    ['SIGKILL', 'auto'],
    ['SIGKILL', 'global'],
    ['SIGTERM', 'global'],
  ] as const)(
    'by %s leaves nothing held (%s), no process, and word of the action',
    async (signal, input_method) => {
      const client = await host.connect({ name: `${signal} ${input_method}` });
      client
        .call('timeline', { app: subject.app, events: holding, space: 'norm', input_method })
        .catch(() => {});
      await expect.poll(() => stillHeld(subject.notes())).toEqual(['Control_L', 'F2', 'button']);
      const children = descendantsOf(host.process.pid!);
      await host.quit(signal);

      await expect.poll(() => stillHeld(subject.notes())).toEqual([]);
      await expect.poll(() => inputState(desktop)).toEqual(untouched);
      await expect.poll(() => children.filter(isRunning)).toEqual([]);
      if (input_method === 'auto') await desktop.expectUndisturbed();
      await host.start();
      expect(logOf(host).filter((entry) => entry.client === `${signal} ${input_method}`)).toMatchObject([
        { tool: 'timeline', app: 'Subject', summary: 'play 3 events', outcome: 'unknown' },
      ]);
    },
  );

  test('while a GTK 4 app has a button of the spare seat held leaves that app to the person', async () => {
    const probe = await launchProbe(desktop, 'GTK 4');
    onTestFinished(() => probe.quit());
    await desktop.cover();
    const client = await host.connect();
    client.call('timeline', { app: String(probe.pid), events: holding, space: 'norm' }).catch(() => {});
    await expect.poll(probe.events).toEqual(['click']);
    await host.quit('SIGKILL');

    await expect.poll(() => inputState(desktop)).toEqual(untouched);
    await desktop.expectUndisturbed();
    const { x, y } = await probe.pointOf('press');
    await desktop.run(
      'xdotool',
      'windowactivate',
      '--sync',
      probe.id,
      'mousemove',
      x,
      y,
      'click',
      1,
      'key',
      'ctrl+k',
    );
    await expect.poll(probe.events).toEqual(['click', 'press', 'chord']);
  });

  test("while a keycode is lent and Caps Lock is set aside leaves the person's keyboard as it was", async () => {
    const stalling = await launchSubject(desktop, { faults: { 'down eacute': 'freeze' } });
    onTestFinished(() => stalling.quit());
    await desktop.run('xdotool', 'key', 'Caps_Lock');
    onTestFinished(async () => {
      await desktop.run('xdotool', 'key', 'Caps_Lock');
    });
    const before = await inputState(desktop);
    const client = await host.connect();
    client.call('type_text', { app: stalling.app, text: 'été', key_method: 'global' }).catch(() => {});
    await expect.poll(stalling.notes).toContain('down eacute');
    // Stopped first, so that it cannot tidy up before the witness has looked.
    host.process.kill('SIGSTOP');
    const during = await inputState(desktop).finally(() => host.quit('SIGKILL'));

    expect([during.keysInUse > before.keysInUse, during.mask]).toEqual([true, 0]);
    await expect.poll(() => inputState(desktop)).toEqual(before);
  });

  test.each(['offhand', 'zcode'])(
    "voids what a launcher's %s client knew, though the next host knows as much",
    async (tools) => {
      const client = new Client({ name: 'test', version: '1' });
      const args = [...offhand.args, 'mcp', '--tools', tools];
      await client.connect(
        new StdioClientTransport({ ...offhand, args, env: host.env as Record<string, string> }),
      );
      onTestFinished(() => client.close());
      const call = async (name: string, given: object) =>
        readResult(await client.callTool({ name, arguments: { ...given } }));
      const { app, pid } = subject;
      const read = () =>
        call('get_app_state', tools === 'zcode' ? { app_ref: { pid }, include_screenshot: true } : { app });
      const { state_id, frame_id } = (await read()).receipt;
      await host.quit('SIGKILL');
      await host.start();

      const click = (target: object) =>
        tools === 'zcode' ? call('left_click', { target }) : call('click', { app, ...target });
      const pixel = { x: 200, y: 40, ...(tools === 'zcode' && { type: 'coordinate' }) };
      expectRefused(await click(pixel), 'stale_frame');
      const fresh = await read();
      expectRefused(await click({ ...pixel, frame_id }), 'stale_frame');
      const element = (state: unknown) =>
        tools === 'zcode'
          ? { type: 'element', state_id: state, index: 3 }
          : { state_id: state, element_index: 3 };
      expectRefused(await click(element(state_id)), 'stale_state');
      expectRefused(await click(element(fresh.receipt.state_id)), 'stale_element');
      expect(subject.notes()).toEqual([]);

      await click(pixel);
      await expect.poll(subject.notes).toEqual(['press']);
      await desktop.expectUndisturbed();
    },
  );
});

test('on a full disk actions go on, what needs the disk says so, and the log catches up', async () => {
  // To a process, a limit of nothing on the size of files is a full disk.
  const limitFiles = (size: string) =>
    execFileSync('prlimit', [`--pid=${host.process.pid}`, `--fsize=${size}:`]);
  const client = await host.connect({ name: 'on a full disk' });
  const { app } = subject;
  limitFiles('0');
  await client.ok('click', { app, ...pressButton });
  for (const [tool, args] of [
    ['files', { action: 'put', name: 'a.txt', text: 'a' }],
    ['record', { action: 'start', app }],
    ['sandbox', { action: 'open' }],
  ] as const) {
    const result = await client.call(tool, args);
    expectRefused(result, 'limit_exceeded');
    expect(result.text).toContain('disk');
  }
  expect((await client.ok('diagnose')).text).toContain('The action log cannot be written');

  limitFiles('unlimited');
  await client.ok('files', { action: 'put', name: 'a.txt', text: 'a' });
  await expect
    .poll(() =>
      logOf(host)
        .filter((entry) => entry.client === 'on a full disk')
        .map(({ tool }) => tool),
    )
    .toEqual(['click', 'files', 'record', 'sandbox', 'diagnose', 'files']);
  expect(subject.notes()).toEqual(['press']);
  await desktop.expectUndisturbed();
});
