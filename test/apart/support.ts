import { readdirSync } from 'node:fs';
import { processFile } from '../../main/desktop/processes.ts';
import type { TestClient } from '../support/host.ts';

export const button = (name: string) => `getByRole('button', { name: '${name}', exact: true })`;

export async function filesFolder(client: TestClient): Promise<string> {
  const { text } = await client.ok('files', { action: 'list' });
  return JSON.parse(/ in (".*")/.exec(text)![1]!);
}

/**
 * The running processes that descend from a host, known by its temporary folder. Chromium overwrites its
 * environment, but names its profile in its arguments.
 */
export function processesUsing(folder: string): { pid: number; command: string }[] {
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid && (processFile(pid, 'environ') + processFile(pid, 'cmdline')).includes(folder))
    .map((pid) => ({ pid, command: processFile(pid, 'cmdline').replaceAll('\0', ' ').slice(0, 120) }));
}
