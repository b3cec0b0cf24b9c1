import type { Command } from './base/command.ts';
import { version } from './base/version.ts';
import type { Cursor } from './cursor/port.ts';
import type { Desktop } from './desktop/port.ts';
import { openDesktop } from './desktop/open.ts';
import { asOnlyHost } from './mcp/claim.ts';
import type { HostStatus } from './mcp/control.ts';
import { openSockets } from './mcp/sockets.ts';
import type { Approver } from './safety/approver.ts';
import { ActionLog } from './store/action-log.ts';
import { prepareHome, type StatePaths } from './store/home.ts';
import { SettingsStore } from './store/settings.ts';
import { StopLatch } from './store/stop-latch.ts';
import { createEngine, type HostEngine } from './tools/engine.ts';
import { selfTester } from './tools/self-test.ts';

export interface BridgeOptions {
  env: NodeJS.ProcessEnv;
  /** The bridge closes it. Without one it opens the person's desktop, or a private one if there is none. */
  desktop?: Desktop;
  cursor?: (settings: SettingsStore) => Cursor;
  approver?: Approver;
  /** How to start the app, which draws the self-test's window. */
  app?: Command;
}

export interface Bridge {
  paths: StatePaths;
  settings: SettingsStore;
  latch: StopLatch;
  log: ActionLog;
  engine: HostEngine;
  desktop: Desktop;
  isPrivate: boolean;
  status(): HostStatus;
  close(): Promise<void>;
}

type Cleanup = () => void | Promise<void>;

/** Undoes the start in reverse. One step that fails does not keep the rest from running. */
async function unwind(cleanups: Cleanup[]): Promise<void> {
  for (const cleanup of cleanups.toReversed()) {
    try {
      await cleanup();
    } catch (error) {
      console.error('Offhand could not close cleanly:', error);
    }
  }
}

async function assemble(paths: StatePaths, options: BridgeOptions, cleanups: Cleanup[]): Promise<Bridge> {
  const settings = new SettingsStore(paths.settings, options.env);
  const latch = new StopLatch(paths.home);
  const log = new ActionLog(paths.log, settings);
  cleanups.push(() => {
    log.close();
    latch.flush();
    settings.flush();
  });

  const opened = await openDesktop(options.env, options.desktop);
  cleanups.push(() => opened.close());
  const { desktop, privateDesktop } = opened;
  const isPrivate = privateDesktop !== undefined;

  const cursor = options.cursor?.(settings);
  const { approver } = options;
  const engine = createEngine({
    desktop,
    isPrivate,
    settings,
    latch,
    log,
    home: paths.home,
    cursor,
    approver,
  });
  cleanups.push(() => engine.close());

  const status = (): HostStatus => ({
    pid: process.pid,
    version,
    stopped: latch.stopped,
    clients: engine.status().clients.length,
    problems: [...settings.problems, ...latch.problems, ...log.problems],
    privateDesktop,
  });
  const selfTest = selfTester(engine, desktop, options.app, { ...options.env, ...privateDesktop });
  const sockets = await openSockets(paths, { engine, status, checks: () => desktop.checks(), selfTest });
  cleanups.push(() => sockets.close());
  // An `offhand stop` during the start found no socket to call, and could only leave its mark on disk.
  if (!latch.stopped && new StopLatch(paths.home).stopped) engine.stop();

  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= unwind(cleanups));
  return { paths, settings, latch, log, engine, desktop, isPrivate, status, close };
}

/** Assembles the host and serves its sockets. Rejects if another one already does. */
export async function startBridge(options: BridgeOptions): Promise<Bridge> {
  const paths = prepareHome(options.env);
  const cleanups: Cleanup[] = [];
  try {
    return await asOnlyHost(paths, () => assemble(paths, options, cleanups));
  } catch (error) {
    await unwind(cleanups);
    throw error;
  }
}
