import { readdirSync } from 'node:fs';
import { Connection } from '../../main/desktop/linux/x11/connection.ts';
import { ancestry, processFile } from '../../main/desktop/processes.ts';
import type { TestDesktop } from '../support/desktop.ts';

/** Everything about input that the X server keeps after a client has gone. */
export async function inputState(desktop: TestDesktop) {
  const x = await Connection.open(desktop.env);
  const [client, xinput]: any[] = [x.client, await x.extension('xinput')];
  const [keys, pointer, masters, keymap] = await Promise.all([
    x.ask<Buffer>((_, reply) => client.QueryKeymap(reply)),
    x.ask<any>((_, reply) => client.QueryPointer(x.root, reply)),
    x.ask<unknown[]>((_, reply) => xinput.XIQueryDevice(1, reply)),
    x.ask<number[][]>((_, reply) => client.GetKeyboardMapping(8, 248, reply)),
  ]).finally(() => x.close());
  return {
    keysDown: [...keys].filter(Boolean).length,
    /** Modifiers, locks and buttons. */
    mask: pointer.keyMask as number,
    seats: masters.length / 2,
    keysInUse: keymap.filter((symbols) => symbols.some(Boolean)).length,
  };
}

export function descendantsOf(ancestor: number) {
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  return pids.filter((pid) => ancestry(pid).includes(ancestor));
}

/** One of the servers of this very desktop: started by this process, and holding that desktop's own cookie. */
export function serverOf({ env }: TestDesktop, command: RegExp) {
  const isOwn = (pid: number) => processFile(pid, 'environ').includes(`XAUTHORITY=${env.XAUTHORITY}\0`);
  const found = descendantsOf(process.pid).filter(
    (pid) => isOwn(pid) && command.test(processFile(pid, 'cmdline')),
  );
  if (found.length !== 1) throw new Error(`${found.length} processes of this desktop match ${command}`);
  return found[0]!;
}

/** The keys and buttons that the app has seen go down, and not come up. */
export function stillHeld(notes: string[]) {
  const held = new Set<string>();
  for (const note of notes) {
    const [, direction, key = 'button'] = /^(?:button )?(down|up)(?: (.+))?$/.exec(note) ?? [];
    if (direction === 'down') held.add(key);
    if (direction === 'up') held.delete(key);
  }
  return [...held];
}
