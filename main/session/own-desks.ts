import { attached } from '../base/attached.ts';
import { Failure } from '../base/failure.ts';
import { plain } from '../base/quote.ts';
import type { Call } from './call.ts';
import type { Desk } from './desk.ts';
import type { Session } from './session.ts';

export interface OpenDesk {
  desk: Desk;
  close(): Promise<void>;
}

const mostDesks = 8;

/** How to close each of a session's desks, by name. One that is still starting has only its name. */
const closers = attached<Session, Map<string, (() => Promise<void>) | undefined>>(() => new Map());

/** Opens a sandbox or a browser under a name. It ends with its connection at the latest. */
export async function openDesk(
  { session, signal }: Call,
  wanted: { name?: string; stem: string },
  start: (name: string) => Promise<OpenDesk>,
): Promise<Desk> {
  const taken = closers(session);
  let name = wanted.name ?? wanted.stem;
  for (let number = 2; wanted.name === undefined && taken.has(name); number++)
    name = `${wanted.stem}${number}`;
  if (taken.has(name))
    throw new Failure('invalid_arguments', `${plain(name)} is open already. Choose another name.`);
  if (taken.size >= mostDesks) {
    throw new Failure(
      'limit_exceeded',
      `A connection holds at most ${mostDesks} sandboxes and browsers. Close one first.`,
    );
  }
  signal.throwIfAborted();
  taken.set(name, undefined);
  const opened = await start(name).catch((error: unknown) => {
    taken.delete(name);
    throw error;
  });

  let closing: Promise<void> | undefined;
  const close = (): Promise<void> =>
    (closing ??= (async () => {
      session.desks.delete(name);
      const inside = [...session.desks.values()].filter(({ shownIn }) => shownIn === opened.desk);
      await Promise.allSettled(inside.map((desk) => closeDesk(session, desk)));
      await opened.close().finally(() => taken.delete(name));
      withdraw();
    })());
  taken.set(name, close);
  session.desks.set(name, opened.desk);
  const withdraw = session.onClose(close);
  if (signal.aborted) await close();
  signal.throwIfAborted();
  return opened.desk;
}

export async function closeDesk(session: Session, desk: Desk): Promise<void> {
  if (desk.name !== undefined && session.desks.get(desk.name) === desk)
    await closers(session).get(desk.name)?.();
}

export function ownDesks(session: Session, kind: Desk['kind']): Desk[] {
  return [...session.desks.values()].filter((desk) => desk.kind === kind);
}

/** The sandbox or browser of that name. Without a name, the only one. */
export function ownDesk(session: Session, kind: 'sandbox' | 'pages', name: string | undefined): Desk {
  const noun = kind === 'pages' ? 'browser' : kind;
  const all = ownDesks(session, kind);
  const [desk, another] = name === undefined ? all : all.filter((one) => one.name === name);
  if (desk && !another) return desk;
  const names = all.map((one) => one.name).join(', ');
  if (another) throw new Failure('ambiguous_target', `Say which ${noun}: ${names}.`);
  const missing = `This connection has no ${noun}${name === undefined ? '' : ` named ${plain(name)}`}.`;
  throw new Failure(
    'app_not_found',
    `${missing} ${names ? `It has ${names}.` : `The open action of ${noun} starts one.`}`,
  );
}
