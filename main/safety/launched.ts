import { hasErrorCode } from '../base/files.ts';

/** Far too short for the system to run through its process numbers. */
const sweepMs = 1_000;

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return hasErrorCode(error, 'ESRCH');
  }
}

/** The processes that a connection started. One that ends is forgotten, since its number goes to another. */
export class Launched {
  readonly #sweeps = new Map<number, NodeJS.Timeout>();

  get isEmpty(): boolean {
    return this.#sweeps.size === 0;
  }

  has(pid: number): boolean {
    return this.#sweeps.has(pid);
  }

  add(pid: number): void {
    if (this.has(pid)) return;
    this.#sweeps.set(pid, setInterval(() => hasEnded(pid) && this.#forget(pid), sweepMs).unref());
  }

  clear(): void {
    for (const pid of this.#sweeps.keys()) this.#forget(pid);
  }

  #forget(pid: number): void {
    clearInterval(this.#sweeps.get(pid));
    this.#sweeps.delete(pid);
  }
}
