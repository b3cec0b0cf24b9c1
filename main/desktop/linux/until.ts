import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for something that another program does unannounced, and tells whether it happened in time. */
export async function until(condition: () => Promise<boolean>, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!(await condition())) {
    if (performance.now() > deadline) return false;
    await sleep(5);
  }
  return true;
}
