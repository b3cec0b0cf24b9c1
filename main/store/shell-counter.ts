import path from 'node:path';
import { z } from 'zod';
import { readTextFile, writeAtomically } from '../base/files.ts';

const Stored = z.object({ version: z.literal(1), next: z.int().min(1).max(1e15) });
/** Numbers are set aside in blocks, so that few calls wait for the disk. */
const block = 1_000;

/** Keeps the indices that `offhand call` has shown from being given out again after a restart. */
export class ShellCounter {
  readonly #file: string;
  #reserved: number;
  #next: number;

  constructor(home: string) {
    this.#file = path.join(home, 'shell.json');
    this.#next = this.#reserved = this.#read();
  }

  get next(): number {
    return this.#next;
  }

  advanceTo(next: number): void {
    this.#next = Math.max(this.#next, next);
    if (this.#next + block / 2 <= this.#reserved) return;
    try {
      writeAtomically(this.#file, `${JSON.stringify({ version: 1, next: this.#next + block })}\n`);
      this.#reserved = this.#next + block;
    } catch {
      // A full disk must not fail the call. The next one tries again.
    }
  }

  #read(): number {
    try {
      const text = readTextFile(this.#file);
      return text === undefined ? 1 : Stored.parse(JSON.parse(text)).next;
    } catch {
      // The count is lost, and the clock's seconds are well beyond it.
      return Math.floor(Date.now() / 1000);
    }
  }
}
