import { afterAll, beforeAll, onTestFinished } from 'vitest';
import type { PrivateDesktopOptions } from '../../main/desktop/linux/private-desktop.ts';
import { inWindow } from '../../test/support/bridge.ts';
import { type TestApp, useDesktop } from '../../test/support/desktop.ts';
import { TestHost } from '../../test/support/host.ts';
import { Peer } from '../support/peer.ts';

/** A desktop and `offhand serve`, for the enclosing file or `describe`. */
export function useRig(options?: PrivateDesktopOptions, env: NodeJS.ProcessEnv = {}) {
  const desktop = useDesktop(options);
  const host = new TestHost();
  beforeAll(() => host.start({ ...desktop.env, ...env }));
  afterAll(() => host.close());

  /** Covers an app with the person's window and connects a client to it, until the test ends. */
  async function work(launching: Promise<TestApp> | TestApp) {
    const app = await launching;
    const client = await host.connect();
    onTestFinished(() => (client.close(), app.quit()));
    await desktop.cover();
    return inWindow(client, app);
  }

  async function startPeer() {
    const peer = await Peer.start(desktop.env);
    onTestFinished(() => peer.close());
    return peer;
  }

  return { desktop, host, work, startPeer };
}

export type Worked = ReturnType<typeof inWindow>;
