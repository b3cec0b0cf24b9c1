import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Command } from '../../base/command.ts';
import { distance } from '../../base/geometry.ts';
import { PageReport, testWindowCommand, type Witness } from '../../base/self-test.ts';
import type { Desktop } from '../../desktop/port.ts';

export interface TestWindow {
  pid: number;
  isOpen(): boolean;
  /** What the page itself has seen, and whether the focus and the pointer are where they were before it opened. */
  witness(): Promise<Witness>;
  close(): Promise<void>;
}

const timing = { openMs: 60_000, lifetimeMs: 180_000 };

function reportIn(line: string): PageReport | undefined {
  try {
    return PageReport.parse(JSON.parse(line));
  } catch {
    return undefined; // Electron prints lines of its own.
  }
}

function isRunning(child: ChildProcess): boolean {
  return child.exitCode === null && child.signalCode === null;
}

/** Starts a second process of the app, which shows the self-test's page and nothing else. */
export async function openTestWindow(
  desktop: Desktop,
  app: Command,
  env: NodeJS.ProcessEnv,
): Promise<TestWindow> {
  const [{ activeWindow }, pointer] = await Promise.all([desktop.scene(), desktop.pointer()]);
  const child = spawn(app.command, [...app.args, testWindowCommand], {
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined, ACCESSIBILITY_ENABLED: '1' },
    timeout: timing.lifetimeMs,
  });
  let complaints = '';
  child.stderr.on('data', (chunk) => (complaints = `${complaints}${String(chunk)}`.slice(-300)));
  // The window goes when its input ends, as it also does if the host is killed.
  const dismiss = (): void => void child.stdin.destroy();

  let page: PageReport;
  const giveUp = setTimeout(() => child.kill(), timing.openMs);
  await new Promise<void>((resolve, reject) => {
    child.on('error', reject);
    child.on('close', () => reject(new Error(`The test window did not open. ${complaints.trim()}`)));
    createInterface(child.stdout).on('line', (line) => {
      const report = reportIn(line);
      if (!report) return;
      page = report;
      resolve();
    });
  }).finally(() => clearTimeout(giveUp));

  return {
    pid: child.pid ?? 0,
    isOpen: () => isRunning(child),
    witness: async () => ({
      page,
      focusKept: (await desktop.scene()).activeWindow === activeWindow,
      pointerKept: distance(await desktop.pointer(), pointer) === 0,
    }),
    async close() {
      dismiss();
      if (isRunning(child)) await once(child, 'exit');
    },
  };
}
