import { attached } from '../base/attached.ts';
import { unlessAborted } from '../base/waiting.ts';
import type { Desk } from '../session/desk.ts';

/** An app's pid, or the whole desktop for real input. */
export type Lane = number | 'desktop';

interface Ticket {
  lane: Lane;
  done: Promise<void>;
}

const tickets = attached<Desk, Set<Ticket>>(() => new Set());

/** Runs `work` after everything that came earlier for its lane, from any client. So nobody starves. */
export async function inTurn<T>(
  desk: Desk,
  lane: Lane,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  const queue = tickets(desk);
  const ahead = [...queue].filter(
    (other) => other.lane === lane || other.lane === 'desktop' || lane === 'desktop',
  );
  let finish = (): void => undefined;
  const ticket = { lane, done: new Promise<void>((resolve) => (finish = resolve)) };
  queue.add(ticket);
  try {
    await unlessAborted(Promise.all(ahead.map(({ done }) => done)), signal);
    return await work();
  } finally {
    queue.delete(ticket);
    finish();
  }
}
