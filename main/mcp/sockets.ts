import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { messageOf } from '../base/failure.ts';
import type { StatePaths } from '../store/home.ts';
import { ShellCounter } from '../store/shell-counter.ts';
import type { Profile } from '../tools/engine-port.ts';
import { serveConnection, type Served } from './connection.ts';
import { Shell } from './shell.ts';

export interface Listener {
  /** Hangs up on every client, and resolves when the engine has let go of them all. */
  close(): Promise<void>;
}

function report(error: unknown): void {
  console.error(`Offhand lost a connection: ${messageOf(error)}`);
}

async function listen(
  socketPath: string,
  profile: Profile,
  host: Served,
  counter: ShellCounter,
): Promise<Listener> {
  const shell = new Shell(host.engine, profile, counter);
  const connections = new Map<net.Socket, Promise<void>>();
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    const served = serveConnection(socket, profile, host, shell)
      .catch(report)
      .finally(() => connections.delete(socket.destroy()));
    connections.set(socket, served);
  });
  fs.rmSync(socketPath, { force: true });
  server.listen(socketPath);
  await once(server, 'listening');
  fs.chmodSync(socketPath, 0o600);
  server.on('error', report);
  return {
    async close() {
      server.close();
      for (const socket of connections.keys()) socket.destroy();
      await Promise.all(connections.values());
      await shell.close();
    },
  };
}

/** Serves both sockets, replacing those that a crash left behind. Call it inside `asOnlyHost`. */
export async function openSockets(paths: StatePaths, host: Served): Promise<Listener> {
  const counter = new ShellCounter(paths.home);
  const zcode = await listen(paths.zcodeSocket, 'zcode', host, counter);
  try {
    // The main socket comes last and goes last, since it is the sign of a running host.
    const main = await listen(paths.socket, 'offhand', host, counter);
    return {
      async close() {
        await Promise.all([zcode.close(), main.close()]);
      },
    };
  } catch (error) {
    await zcode.close();
    throw error;
  }
}
