import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StatePaths } from '../store/home.ts';
import { HostStatus, controlMethods } from './control.ts';
import { askHost } from './requester.ts';
import { dial } from './wire.ts';

const claimName = /^claim\.[0-9a-f]{6}$/;
const patienceMs = 60_000;

async function isListening(socketPath: string): Promise<boolean> {
  // An error other than a refusal, such as a full backlog, means that somebody is there.
  return dial(socketPath).then(
    (socket) => socket?.destroy() !== undefined,
    () => true,
  );
}

/**
 * Node has no file locks. Each contender listens on a socket of its own and only then looks for others,
 * so two can never both find themselves alone, and a claim dies with its process.
 */
async function tryClaim(home: string): Promise<net.Server | undefined> {
  const own = `claim.${randomBytes(3).toString('hex')}`;
  const claim = net.createServer((socket) => socket.destroy()).listen(path.join(home, own));
  await once(claim, 'listening');
  const others = fs
    .readdirSync(home)
    .filter((name) => claimName.test(name) && name !== own)
    .map((name) => path.join(home, name));
  const contested = (await Promise.all(others.map(isListening))).includes(true);
  if (contested || !fs.existsSync(path.join(home, own))) return void claim.close();
  for (const dead of others) fs.rmSync(dead, { force: true });
  return claim;
}

async function refuseIfServed({ socket }: StatePaths): Promise<void> {
  if (!(await isListening(socket))) return;
  const status = await askHost(socket, controlMethods.status, 2_000).catch(() => undefined);
  const pid = HostStatus.safeParse(status).data?.pid;
  throw new Error(
    `Offhand is already running${pid ? ` (pid ${pid})` : ''} on ${socket}. Quit it first, or set OFFHAND_HOME to run another.`,
  );
}

/** Runs `start`, which must end by listening, as the only host of this state folder. */
export async function asOnlyHost<T>(paths: StatePaths, start: () => Promise<T>): Promise<T> {
  for (
    const deadline = Date.now() + patienceMs;
    Date.now() < deadline;
    await sleep(20 + Math.random() * 100)
  ) {
    const claim = await tryClaim(paths.home);
    try {
      await refuseIfServed(paths);
      if (claim) return await start();
    } finally {
      claim?.close();
    }
  }
  throw new Error(`Another Offhand is stuck while starting in ${paths.home}. Quit it, then try again.`);
}
