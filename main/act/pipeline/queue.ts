import { attached } from '../../base/attached.ts';
import { Failure, isFailure } from '../../base/failure.ts';
import { unlessAborted } from '../../base/waiting.ts';
import type { Desk } from '../../session/desk.ts';

/** An app's pid, or the whole desktop for real input. */
export type Lane = number | 'desktop';

interface Ticket {
  lane: Lane;
  done: Promise<void>;
  /** Ends its wait. */
  refuse(reason: Failure): void;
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
  let refuse: Ticket['refuse'] = finish;
  const turn = new Promise((resolve, reject) => {
    refuse = reject;
    void Promise.all(ahead.map(({ done }) => done)).then(resolve);
  });
  const ticket = { lane, refuse, done: new Promise<void>((resolve) => (finish = resolve)) };
  queue.add(ticket);
  try {
    await unlessAborted(turn, signal);
    return await work().catch((error: unknown) => {
      // Otherwise each action behind this one would take its own seconds to find the app frozen. Tabs freeze one by one.
      if (isFailure(error, 'app_not_responding') && lane !== 'desktop' && desk.kind !== 'pages')
        for (const other of queue)
          if (other.lane === lane) other.refuse(new Failure(error.code, error.message));
      throw error;
    });
  } finally {
    queue.delete(ticket);
    finish();
  }
}
