import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { hasErrorCode } from '../base/files.ts';
import { dayMs } from '../base/time.ts';

const fileBytes = 8 * 1024 * 1024;
const archiveBytes = 256 * 1024 * 1024;
const newline = 0x0a;

/** The files behind the action log: `actions.jsonl`, and `actions.N.jsonl` for what was rotated out. */
export class LogFiles {
  readonly #file: string;
  readonly #stem: string;

  constructor(file: string) {
    this.#file = file;
    this.#stem = file.replace(/\.jsonl$/, '');
  }

  /** Adds whole lines, or throws and adds nothing. */
  append(lines: string): void {
    const descriptor = fs.openSync(this.#file, 'a+', 0o600);
    try {
      const { size, mode } = fs.fstatSync(descriptor);
      if (mode & 0o077) fs.fchmodSync(descriptor, 0o600);
      // A kill can leave half a line, which must not swallow the next one.
      const last = Buffer.of(newline);
      if (size > 0) fs.readSync(descriptor, last, 0, 1, size - 1);
      try {
        fs.writeFileSync(descriptor, last[0] === newline ? lines : `\n${lines}`);
      } catch (error) {
        fs.ftruncateSync(descriptor, size);
        throw error;
      }
    } finally {
      fs.closeSync(descriptor);
    }
  }

  /** A file holds one day at most, so that retention can delete whole files. */
  rotateIfDue(): boolean {
    const stats = fs.statSync(this.#file, { throwIfNoEntry: false });
    if (!stats?.size) return false;
    const isToday = Math.floor(stats.mtimeMs / dayMs) === Math.floor(Date.now() / dayMs);
    if (isToday && stats.size < fileBytes) return false;
    fs.renameSync(this.#file, this.#archive((this.#archiveNumbers().at(-1) ?? 0) + 1));
    return true;
  }

  prune(beforeMs: number): void {
    let bytes = 0;
    for (const file of this.#archives().reverse()) {
      const { size, mtimeMs } = fs.statSync(file);
      bytes += size;
      if (mtimeMs < beforeMs || bytes > archiveBytes) fs.rmSync(file);
    }
  }

  clear(): void {
    for (const file of [...this.#archives(), this.#file]) fs.rmSync(file, { force: true });
  }

  /** The lines that are there at this moment, oldest first. */
  lines(): AsyncIterable<string> {
    const archives = this.#archives();
    const size = fs.statSync(this.#file, { throwIfNoEntry: false })?.size;
    // Opened now, so that a rotation during the read neither hides nor repeats anything.
    const newest = size
      ? fs.createReadStream('', { fd: fs.openSync(this.#file, 'r'), end: size - 1 })
      : undefined;
    return (async function* () {
      try {
        for (const file of archives) yield* linesOf(fs.createReadStream(file));
        if (newest) yield* linesOf(newest);
      } finally {
        newest?.destroy();
      }
    })();
  }

  #archive(number: number): string {
    return `${this.#stem}.${number}.jsonl`;
  }

  #archives(): string[] {
    return this.#archiveNumbers().map((number) => this.#archive(number));
  }

  #archiveNumbers(): number[] {
    return fs
      .readdirSync(path.dirname(this.#file))
      .flatMap((name) => {
        const [, stem, number] = /^(.*)\.([1-9]\d*)\.jsonl$/.exec(name) ?? [];
        return stem === path.basename(this.#stem) ? [Number(number)] : [];
      })
      .sort((a, b) => a - b);
  }
}

async function* linesOf(input: fs.ReadStream): AsyncIterable<string> {
  try {
    yield* createInterface({ input });
  } catch (error) {
    // Pruned or cleared since the read began.
    if (!hasErrorCode(error, 'ENOENT')) throw error;
  }
}
