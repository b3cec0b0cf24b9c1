import fs from 'node:fs';
import { shellLine, type Command } from '../base/command.ts';
import { messageOf } from '../base/failure.ts';
import { valueAt } from '../base/records.ts';
import { clientConfigs, type ClientConfig, type HookSlot } from './catalog.ts';
import { ConfigFile } from './config-file.ts';
import { chosenHome, serverEntry, serverName } from './entry.ts';
import { clientIds, type ClientId } from './ids.ts';

export interface ClientStatus {
  id: ClientId;
  name: string;
  file: string;
  /** The client seems to be on this machine. */
  detected: boolean;
  /** `outdated`: its entry runs some other Offhand. */
  state: 'installed' | 'outdated' | 'missing' | 'unreadable';
  problem?: string;
}

export interface Installation {
  name: string;
  /** The files that were written: none if all was in place. */
  changed: string[];
  /** What the person should know, such as a hook that could not be added. */
  notes: string[];
}

/** The disk image, or the copy that macOS runs of a download that was never moved. A client would lose both. */
const passingPlace = /^\/Volumes\/Offhand[^/]*\/Offhand\.app\/|\/AppTranslocation\//;

function wordsOf(value: unknown): string[] {
  return [value].flat(2).filter((word) => typeof word === 'string');
}

/** Gives the command line that it replaced, if any. */
function addServer(
  config: ConfigFile,
  client: ClientConfig,
  self: Command,
  env: NodeJS.ProcessEnv,
): string | undefined {
  const keys = [client.serversKey, serverName];
  if (['url', 'httpUrl'].some((address) => config.get([...keys, address])))
    throw new Error(`it has another server named ${serverName}`);
  const entry = serverEntry(self, env);
  const before = wordsOf([config.get([...keys, 'command']), config.get([...keys, 'args'])]);
  // Options that the person added after `mcp` stay.
  const args = [
    ...entry.args,
    ...(before.includes('mcp') ? before.slice(before.lastIndexOf('mcp') + 1) : []),
  ];
  config.set([...keys, 'command'], entry.command);
  config.set([...keys, 'args'], args);
  for (const [name, value] of Object.entries(entry.env ?? {})) config.set([...keys, 'env', name], value);
  const replaced = config.changed && before.length > 0 ? shellLine(before) : undefined;
  config.fillIn(keys, client.defaults);
  return replaced;
}

/** Says whether there was room. A hook from an Offhand that has since moved is brought up to date. */
function addHook(config: ConfigFile, slot: HookSlot, self: Command, env: NodeJS.ProcessEnv): boolean {
  const home = chosenHome(env);
  const words = [...(home ? ['env', `OFFHAND_HOME=${home}`] : []), self.command, ...self.args, 'turn-ended'];
  const line = shellLine(words);
  const isOurs = (text: unknown): boolean =>
    text === line || (typeof text === 'string' && /^[^;&|]*offhand(\.js)?'? turn-ended$/i.test(text));
  const present = config.get(slot.keys);

  if (slot.kind === 'single') {
    const taken = wordsOf(present).length > 0 && !isOurs(shellLine(wordsOf(present)));
    if (!taken) config.set(slot.keys, words);
    return !taken;
  }
  const items: unknown[] = Array.isArray(present) ? present : [];
  const index = items.findIndex((item) => isOurs(valueAt(item, ...slot.commandKeys)));
  config.fillIn([], slot.defaults);
  if (index === -1) config.set([...slot.keys, items.length], slot.item(line));
  else config.set([...slot.keys, index, ...slot.commandKeys], line);
  return true;
}

/** Adds Offhand to a client. Throws, with nothing written, if the client's file cannot be understood. */
export function installClient(id: ClientId, command: Command, env: NodeJS.ProcessEnv): Installation {
  if (passingPlace.test(command.command)) {
    throw new Error(
      'Offhand is running from a temporary place. Quit it, drag it into Applications, and open it from there.',
    );
  }
  const client = clientConfigs(env)[id];
  const changed = new Set<string>();
  const notes: string[] = [];
  ConfigFile.open(client.file, (config) => {
    const replaced = addServer(config, client, command, env);
    if (replaced) notes.push(`The entry used to run: ${replaced}`);
    if (config.save()) changed.add(client.file);
  });

  const { hook } = client;
  const withoutHook =
    'The turn-ended hook was not added, so the cursor stays until the agent calls end_turn.';
  try {
    if (hook) {
      ConfigFile.open(hook.file, (config) => {
        if (!addHook(config, hook, command, env))
          notes.push(`${withoutHook} ${hook.keys.join('.')} is in use.`);
        if (config.save()) changed.add(hook.file);
      });
    }
  } catch (error) {
    notes.push(`${withoutHook} ${messageOf(error)}`);
  }
  return { name: client.name, changed: [...changed], notes };
}

export function clientStatuses(command: Command, env: NodeJS.ProcessEnv): ClientStatus[] {
  return clientIds.map((id) => {
    const client = clientConfigs(env)[id];
    const { name, file, folder } = client;
    const about = { id, name, file, detected: fs.existsSync(folder) || fs.existsSync(file) };
    try {
      const state = ConfigFile.open(file, (config) => {
        if (config.get([client.serversKey, serverName, 'command']) === undefined) return 'missing';
        return addServer(config, client, command, env) ? 'outdated' : 'installed';
      });
      return { ...about, state };
    } catch (error) {
      return { ...about, state: 'unreadable', problem: messageOf(error) };
    }
  });
}
