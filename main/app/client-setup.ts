import { serverEntry, serverName } from '../clients/entry.ts';
import { type ClientStatus, clientStatuses } from '../clients/index.ts';
import { clientCommand } from './own-command.ts';
import type { ClientSetup } from './shared/messages.ts';

function describe({ id, name, state, detected, problem }: ClientStatus): ClientSetup {
  const client = { id, name, detected };
  if (state === 'installed') return client;
  if (state === 'outdated') return { ...client, offer: 'Update', detail: 'It runs another copy of Offhand.' };
  return { ...client, offer: 'Add', detail: problem };
}

/** The clients that are on this computer come first. */
export function clientSetups(env: NodeJS.ProcessEnv): ClientSetup[] {
  return clientStatuses(clientCommand(), env)
    .toSorted((a, b) => Number(b.detected) - Number(a.detected))
    .map(describe);
}

export function entryText(env: NodeJS.ProcessEnv): string {
  return JSON.stringify({ mcpServers: { [serverName]: serverEntry(clientCommand(), env) } }, undefined, 2);
}
