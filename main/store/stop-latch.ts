import fs from 'node:fs';
import path from 'node:path';
import { Emitter, type Source } from '../base/emitter.ts';
import { messageOf } from '../base/failure.ts';

/**
 * The person's stop. On disk it is the name of one small file, made in advance, since a rename needs no
 * free space. The file counts only at the start: removing it does not resume a running host.
 */
export class StopLatch {
  readonly #changed = new Emitter();
  readonly changed: Source<void> = this.#changed;
  readonly #stoppedFile: string;
  readonly #spareFile: string;
  #stopped: boolean;
  #problem: string | undefined;

  constructor(home: string) {
    this.#stoppedFile = path.join(home, 'stopped');
    this.#spareFile = path.join(home, 'stopped.spare');
    this.#stopped = fs.lstatSync(this.#stoppedFile, { throwIfNoEntry: false }) !== undefined;
    this.#attempt(() => this.#makeSpare());
  }

  get stopped(): boolean {
    return this.#stopped;
  }

  /** Set while the disk does not show the latch as it is. */
  get problems(): string[] {
    return this.#problem ? [this.#problem] : [];
  }

  stop(): void {
    this.#set(true);
  }

  resume(): void {
    this.#set(false);
  }

  /** Puts a stop back on disk if its file was removed meanwhile. */
  flush(): void {
    if (this.#stopped) this.#set(true);
  }

  #set(stopped: boolean): void {
    const changed = stopped !== this.#stopped;
    this.#stopped = stopped;
    this.#attempt(() => {
      if (stopped === fs.existsSync(this.#stoppedFile)) return;
      if (!stopped) return fs.renameSync(this.#stoppedFile, this.#spareFile);
      this.#makeSpare();
      fs.renameSync(this.#spareFile, this.#stoppedFile);
    });
    if (changed) this.#changed.emit();
  }

  #makeSpare(): void {
    if (this.#stopped && fs.existsSync(this.#stoppedFile)) return;
    try {
      if (!fs.existsSync(this.#spareFile))
        fs.writeFileSync(this.#spareFile, '{"version":1}\n', { mode: 0o600 });
    } catch (error) {
      // A full disk leaves the file empty, which serves as well.
      if (!fs.existsSync(this.#spareFile)) throw error;
    }
  }

  #attempt(write: () => void): void {
    try {
      write();
      this.#problem = undefined;
    } catch (error) {
      this.#problem = `The stop cannot be saved, so a restart may not keep it (${messageOf(error)}).`;
    }
  }
}
