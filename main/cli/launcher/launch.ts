import { readLines } from '../../mcp/wire.ts';
import type { Profile } from '../../tools/engine-port.ts';
import type { Context } from '../context.ts';
import { Relay } from './relay.ts';
import { reachHost } from './start-host.ts';

const probeMs = 100;

/** The end of input may be a script that still wants its replies, or a client that died mid-call. */
function clientGone(parent: number): Promise<void> {
  return new Promise((resolve) => {
    const probe = (): void => {
      if (process.ppid !== parent) resolve();
      process.stdout.write('', (error) => error && resolve());
    };
    setInterval(probe, probeMs).unref();
    probe();
  });
}

/** `offhand mcp`. The process ends when this resolves, and the host then cancels whatever is left. */
export async function launch(profile: Profile, context: Context): Promise<void> {
  const parent = process.ppid;
  const relay = new Relay(process.stdout, () => reachHost(profile, context));
  const relayAll = async (): Promise<void> => {
    for await (const line of readLines(process.stdin)) await relay.forward(line);
    await Promise.race([relay.finish(), clientGone(parent)]);
  };
  await Promise.race([relayAll(), new Promise((resolve) => process.stdout.once('error', resolve))]);
}
