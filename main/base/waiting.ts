import { setTimeout } from 'node:timers/promises';

/** Rejects with the signal's reason as soon as it aborts. The work itself runs on. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Sleeps, but rejects with the signal's own reason. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await setTimeout(Math.max(0, ms), undefined, { signal }).catch(() => signal.throwIfAborted());
}

/** For what another program does unannounced: looks until it finds something, or the time is up. */
export async function poll<T>(look: () => Promise<T> | T, withinMs: number, gapMs = 5): Promise<T> {
  const deadline = performance.now() + withinMs;
  for (;;) {
    const found = await look();
    if (found || performance.now() >= deadline) return found;
    await setTimeout(gapMs);
  }
}
