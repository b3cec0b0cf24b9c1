import { type ChildProcess, spawn, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, appendFileSync, constants, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { poll } from '../base/waiting.ts';

/** Names the file in which a private desktop lists the processes that end with it. */
export const processListVariable = 'OFFHAND_DESKTOP_PROCESSES';

/** With these, Chromium, Firefox and Qt publish their trees although no screen reader runs. */
export const accessibilityVariables = {
  ACCESSIBILITY_ENABLED: '1',
  GNOME_ACCESSIBILITY: '1',
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
};

/** One of a process's files in /proc, or nothing once it has ended. */
export function processFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

export function status(pid: number): { state: string; parent: number; group: number; startTime: string } {
  // The program's name comes before these fields, and may hold spaces and brackets.
  const stat = processFile(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [state = '', parent = 0, group = 0] = fields;
  return { state, parent: Number(parent), group: Number(group), startTime: fields[19] ?? '' };
}

export function ancestry(pid: number): number[] {
  const { parent } = status(pid);
  return parent > 0 ? [parent, ...ancestry(parent)] : [];
}

/** Whether a process is `founder` or was started by it, even through a wrapper that has since ended. */
export function stemsFrom(pid: number, founder: number): boolean {
  return [pid, status(pid).group, ...ancestry(pid)].includes(founder);
}

/** `founder` and all that stem from it. */
export function processesOf(founder: number): number[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && stemsFrom(pid, founder));
}

export function isSuspended(pid: number): boolean {
  return status(pid).state.toUpperCase() === 'T';
}

/** Waits until their main threads have nothing to do. One look could catch one waiting for a reply. */
export async function untilIdle(pids: number[], withinMs: number): Promise<void> {
  const isBusy = (pid: number): boolean => /[RDT]/i.test(status(pid).state);
  let looksAsleep = 0;
  await poll(() => (looksAsleep = pids.some(isBusy) ? 0 : looksAsleep + 1) >= 4, withinMs);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return (isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name))).find(isProgram);
}

/** Starts a program in a process group of its own. On a private desktop, the group ends with the desktop. */
export async function startProcess(
  program: string,
  args: string[],
  options: { env: NodeJS.ProcessEnv; stdio?: StdioOptions; cwd?: string },
): Promise<{ pid: number; child: ChildProcess }> {
  const child = spawn(program, args, { stdio: 'ignore', ...options, detached: true });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];
  const list = options.env[processListVariable];
  if (list) appendFileSync(list, `${pid} ${status(pid).startTime}\n`);
  child.unref();
  return { pid, child };
}
