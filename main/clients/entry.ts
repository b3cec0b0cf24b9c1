import type { Command } from '../base/command.ts';
import { homeFolder } from '../base/home-folder.ts';

export const serverName = 'offhand';

export interface ServerEntry extends Command {
  env?: Record<string, string>;
}

/** The state folder, unless it is the default one, which a client finds without being told. */
export function chosenHome(env: NodeJS.ProcessEnv): string | undefined {
  const home = homeFolder(env);
  return home === homeFolder({ HOME: env.HOME }) ? undefined : home;
}

/** How a client starts Offhand. */
export function serverEntry({ command, args }: Command, env: NodeJS.ProcessEnv): ServerEntry {
  const home = chosenHome(env);
  return { command, args: [...args, 'mcp'], ...(home ? { env: { OFFHAND_HOME: home } } : {}) };
}
