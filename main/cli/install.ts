import type { ClientId } from '../clients/ids.ts';
import { installClient } from '../clients/index.ts';
import type { Context } from './context.ts';

export function install(client: ClientId, { self, env }: Context): void {
  const { name, changed, notes } = installClient(client, self, env);
  if (changed.length === 0) console.log(`${name} already has Offhand.`);
  else console.log(`Added Offhand to ${name}, in ${changed.join(' and ')}. Restart ${name} to use it.`);
  for (const note of notes) console.log(note);
}
