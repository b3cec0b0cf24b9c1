import { pathToFileURL } from 'node:url';
import { afterEach, expect, onTestFinished } from 'vitest';
import { fixture, useDesktop, type TestApp } from './desktop.ts';
import { useHost, type CallResult, type TestClient } from './host.ts';

/** The index on the first line of a result that has this text. */
export function indexOf({ text }: { text: string }, line: string | RegExp) {
  const fits = (one: string) => (typeof line === 'string' ? one.includes(line) : line.test(one));
  const found = text.split('\n').find((one) => /^[-+~ ]*\[\d+\]/.test(one) && fits(one));
  if (!found) throw new Error(`No line with ${line} in:\n${text}`);
  return /\[(\d+)\]/.exec(found)![1]!;
}

export function byRole(role: string, name?: string) {
  const options = name === undefined ? '' : `, { name: ${JSON.stringify(name)}, exact: true }`;
  return { locator: `getByRole('${role}'${options})` };
}

export function byLabel(label: string) {
  return { locator: `getByLabel(${JSON.stringify(label)})` };
}

export function page(name: string, search = '') {
  return pathToFileURL(fixture(`pages/${name}`)).href + search;
}

export function expectRefused(result: CallResult, code: string) {
  expect(result.receipt, result.text).toMatchObject({ outcome: 'refused', effect: 'not-applied', code });
  expect(result.isError).toBe(true);
}

export function expectApplied(result: CallResult) {
  expect(result.receipt, result.text).toMatchObject({ outcome: 'delivered', effect: 'applied' });
  return result;
}

/** A client that is bound to one window. */
export function inWindow(client: TestClient, window: { id: number; pid: number }) {
  const address = { app: String(window.pid), window_id: window.id };
  const call = (tool: string, args: object = {}) => client.call(tool, { ...address, ...args });
  const ok = (tool: string, args: object = {}) => client.ok(tool, { ...address, ...args });
  return {
    ...window,
    address,
    client,
    call,
    ok,
    read: (args: object = {}) => ok('get_app_state', { include_screenshot: false, ...args }),
    /** An action whose receipt must say that it was applied. */
    apply: async (tool: string, args: object = {}) => expectApplied(await call(tool, args)),
    until: (conditions: object) => ok('wait_for', { timeout_ms: 40_000, ...conditions }),
  };
}

/**
 * A desktop and a host for a file. `work` covers an app with the person's window and connects a client to
 * it. After each test that used it, the person must be undisturbed.
 */
export function useBridge(env: NodeJS.ProcessEnv = {}) {
  const desktop = useDesktop();
  const host = useHost(() => ({ ...desktop.env, ...env }));
  const covers: { focusReturned: boolean }[] = [];
  afterEach(async () => {
    const expected = covers.splice(0).at(-1);
    if (expected) await desktop.expectUndisturbed(expected);
  });

  async function connect() {
    const client = await host.connect();
    onTestFinished(() => client.close());
    return client;
  }

  async function cover({ focusReturned = false } = {}) {
    await desktop.cover();
    covers.push({ focusReturned });
  }

  /**
   * X lets an app show a new window before we can mark it as not to be focused. So the person may have lost
   * the focus for a moment, but only if one of these results says that they got it back.
   */
  function allowReportedHandBack(...results: CallResult[]) {
    if (results.some(({ text }) => text.includes('gave it back to the person')))
      covers.push({ focusReturned: true });
  }

  async function work(launching: Promise<TestApp> | TestApp, options?: { focusReturned?: boolean }) {
    const app = await launching;
    onTestFinished(() => app.quit().catch(() => {}));
    await cover(options);
    return inWindow(await connect(), app);
  }

  return { desktop, host, connect, cover, work, allowReportedHandBack };
}
