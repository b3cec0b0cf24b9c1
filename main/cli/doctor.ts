import fs from 'node:fs';
import { z } from 'zod';
import { hasDisplay, isWayland } from '../base/display.ts';
import { messageOf } from '../base/failure.ts';
import { version } from '../base/version.ts';
import { openDesktop } from '../desktop/open.ts';
import { Check } from '../desktop/port.ts';
import { HostStatus, controlMethods } from '../mcp/control.ts';
import { askHost, Requester } from '../mcp/requester.ts';
import { prepareHome, type StatePaths } from '../store/home.ts';
import { readSettingsFile } from '../store/settings-file.ts';
import { StopLatch } from '../store/stop-latch.ts';
import { readVariables } from '../store/variables.ts';
import type { Context } from './context.ts';
import { reachHost } from './launcher/start-host.ts';
import { selfTest } from './self-test.ts';

const HostChecks = z.object({ checks: z.array(Check) });
const checksMs = 20_000;

/** A check that cannot be made is one that failed. */
async function attempt(name: string, run: () => Check[] | Promise<Check[]>): Promise<Check[]> {
  try {
    return await run();
  } catch (error) {
    return [{ name, status: 'failed', detail: messageOf(error) }];
  }
}

function settingsChecks(paths: StatePaths, problems: string[]): Check[] {
  if (problems.length === 0) return [{ name: 'Settings', status: 'ok', detail: paths.settings }];
  return [...new Set(problems)].map((detail) => ({ name: 'Settings', status: 'warning', detail }));
}

function stopChecks(stopped: boolean): Check[] {
  const detail = 'You stopped Offhand. Resume from its menu, or with `offhand serve --resume`.';
  return stopped ? [{ name: 'Stop', status: 'warning', detail }] : [];
}

/** With a display, the desktop's own checks tell of Wayland. */
function sessionChecks(env: NodeJS.ProcessEnv): Check[] {
  const detail =
    'This is a Wayland session without XWayland, so Offhand sees none of your apps and works on a private desktop. Log in to an X11 session.';
  return isWayland(env) && !hasDisplay(env) ? [{ name: 'Session', status: 'warning', detail }] : [];
}

function socketCheck(socket: string): Check {
  if ((fs.statSync(socket).mode & 0o077) === 0) return { name: 'Socket', status: 'ok', detail: socket };
  return { name: 'Socket', status: 'warning', detail: `${socket} is not private. Restart Offhand.` };
}

async function checkRunningHost(paths: StatePaths, host: HostStatus): Promise<Check[]> {
  const where = host.privateDesktop ? ` on the private desktop ${host.privateDesktop.DISPLAY}` : '';
  const running = `Offhand ${host.version} is running${where} (pid ${host.pid}, clients: ${host.clients}).`;
  return [
    host.version === version
      ? { name: 'Host', status: 'ok', detail: running }
      : {
          name: 'Host',
          status: 'warning',
          detail: `${running} This command is ${version}: restart the host.`,
        },
    socketCheck(paths.socket),
    ...settingsChecks(paths, [...host.problems, ...readSettingsFile(paths.settings).problems]),
    ...stopChecks(host.stopped),
    // Only the host can tell: permissions and the display belong to its process.
    ...(await attempt('Desktop', async () => {
      return HostChecks.parse(await askHost(paths.socket, controlMethods.checks, checksMs)).checks;
    })),
  ];
}

async function checkWithoutHost(paths: StatePaths, env: NodeJS.ProcessEnv): Promise<Check[]> {
  const detail = 'Not running. The first client starts it, and so does `offhand serve`.';
  return [
    { name: 'Host', status: 'warning', detail },
    ...(await attempt('Settings', () => {
      readVariables(env);
      return settingsChecks(paths, readSettingsFile(paths.settings).problems);
    })),
    ...stopChecks(new StopLatch(paths.home).stopped),
    ...(await attempt('Desktop', async () => {
      const opened = await openDesktop(env);
      const checks = await opened.desktop.checks().finally(() => opened.close());
      const note = 'There is no display, so Offhand would serve a private desktop.';
      return opened.privateDesktop ? [{ name: 'Desktop', status: 'ok', detail: note }, ...checks] : checks;
    })),
  ];
}

function runChecks(env: NodeJS.ProcessEnv): Promise<Check[]> {
  return attempt('Host', async () => {
    const paths = prepareHome(env);
    const status = await askHost(paths.socket, controlMethods.status);
    return status === undefined
      ? checkWithoutHost(paths, env)
      : checkRunningHost(paths, HostStatus.parse(status));
  });
}

export interface DoctorOptions {
  json?: boolean;
  selfTest?: boolean;
}

export async function doctor({ json, selfTest: drives }: DoctorOptions, context: Context): Promise<number> {
  // First, since it starts the host that the other checks then ask.
  const driven = drives
    ? await attempt('Self-test', async () => selfTest(new Requester(await reachHost('offhand', context))))
    : [];
  const checks = [...(await runChecks(context.env)), ...sessionChecks(context.env), ...driven];
  const ok = checks.every(({ status }) => status !== 'failed');
  const width = Math.max(...checks.map(({ name }) => name.length));
  const rows = checks.map(
    ({ name, status, detail }) => `${status.padEnd(7)}  ${name.padEnd(width)}  ${detail}`,
  );
  console.log(json ? JSON.stringify({ ok, version, checks }, undefined, 2) : rows.join('\n'));
  return ok ? 0 : 1;
}
