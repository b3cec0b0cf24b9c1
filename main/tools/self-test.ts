import { openTestWindow } from '../act/apps/test-window.ts';
import type { Command } from '../base/command.ts';
import type { Desktop } from '../desktop/port.ts';
import type { Engine, SelfTest } from './engine-port.ts';

/** Nothing that reaches a menu, arranges a window or starts a program. */
const allowedTools = ['get_app_state', 'wait_for', 'click', 'type_text', 'scroll'];

/**
 * Gives the way to start a self-test. Any client may, so it grants next to nothing: a few tools, in one
 * window of a process that the host chose and started, for as long as both the process and the client last.
 */
export function selfTester(
  engine: Engine,
  desktop: Desktop,
  app: Command | undefined,
  env: NodeJS.ProcessEnv,
): () => Promise<SelfTest> {
  let busy = false;
  return async () => {
    if (!app) {
      throw new Error(
        'The test window is drawn by the Offhand app, which this host cannot find. Install the app, or run `npm run build` in a checkout, then restart the host.',
      );
    }
    if (busy) throw new Error('Another self-test is running. Try again when it has ended.');
    busy = true;
    const window = await openTestWindow(desktop, app, env).catch((error: unknown) => {
      busy = false;
      throw error;
    });
    const isTestWindow = (pid: number): boolean => pid === window.pid && window.isOpen();
    const client = engine.connect({ profile: 'offhand', name: 'offhand doctor', isTestWindow });
    return {
      ...client,
      window,
      async call(request) {
        if (allowedTools.includes(request.name)) return client.call(request);
        throw new Error(`A self-test can use only ${allowedTools.join(', ')}.`);
      },
      async close() {
        await client.close();
        await window.close();
        busy = false;
      },
    };
  };
}
