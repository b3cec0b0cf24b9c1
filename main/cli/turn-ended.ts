import { controlMethods } from '../mcp/control.ts';
import { askHost } from '../mcp/requester.ts';
import { statePaths } from '../store/home.ts';
import type { Context } from './context.ts';

/** Runs after every turn of a client, so it prints nothing and starts no host. */
export async function turnEnded({ env }: Context): Promise<void> {
  await askHost(statePaths(env).socket, controlMethods.endTurns, 2_000);
}
