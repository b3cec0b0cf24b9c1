import { writeFileSync } from 'node:fs';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { useDesktop } from '../support/desktop.ts';
import { startHost, type TestHost } from '../support/host.ts';

const desktop = useDesktop();
let host: TestHost;
let app: string;

beforeAll(async () => {
  app = String(
    (await desktop.launchChromium('<title>Theirs</title>', { args: ['--remote-debugging-port=0'] })).pid,
  );
});
afterEach(() => host.close());

const calls = () =>
  ({
    open: ['browser', { action: 'open' }],
    attach: ['browser', { action: 'attach', app }],
    read: ['clipboard', { action: 'read' }],
    write: ['clipboard', { action: 'write', text: 'x' }],
    sandbox: ['sandbox', { action: 'open' }],
    sandboxClipboard: ['clipboard', { action: 'read', sandbox: 'sandbox' }],
    files: ['files', { action: 'list' }],
  }) as const;

/** Each call's refusal code, for those that are refused. */
async function refusals() {
  const client = await host.connect();
  const codes: Record<string, string> = {};
  for (const [label, [tool, args]] of Object.entries(calls())) {
    const { code } = (await client.call(tool, args)).receipt;
    if (code) codes[label] = code;
  }
  return codes;
}

const all = (code: string, ...labels: string[]) => Object.fromEntries(labels.map((label) => [label, code]));
const start = async (OFFHAND_APP_ACCESS: string) =>
  void (host = await startHost({ ...desktop.env, OFFHAND_TOOLS: 'all', OFFHAND_APP_ACCESS }));

async function startWithApprovals(...keys: string[]) {
  await start('ask');
  await host.quit();
  const approvals = keys.map((key) => ({ key, label: key, grantedAt: new Date().toISOString() }));
  writeFileSync(host.paths.settings, JSON.stringify({ version: 1, approvals }));
  await host.start();
}

test('under "opened", a connection has only what it started', async () => {
  await start('opened');
  expect(await refusals()).toEqual(all('access_denied', 'attach', 'read', 'write'));
});

test('under "ask", access to an app is not browser control', async () => {
  await startWithApprovals('app:chromium');
  expect(await refusals()).toEqual(all('access_denied', 'open', 'attach', 'read', 'write'));
});

test('under "ask", browser control is not access to an app', async () => {
  await startWithApprovals('browser', 'clipboard');
  expect(await refusals()).toEqual(all('access_denied', 'attach'));
});

test('under "ask", the two together allow attaching', async () => {
  await startWithApprovals('browser', 'app:chromium');
  expect(await refusals()).toEqual(all('access_denied', 'read', 'write'));
});

test("the person's stop refuses them all", async () => {
  await start('all');
  await host.run('stop');
  expect(await refusals()).toEqual(all('human_stop', ...Object.keys(calls())));
});
