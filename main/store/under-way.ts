import fs from 'node:fs';
import { formatLine, type LogEntry, parseLine } from './log-entry.ts';

/** The entries of actions that have begun, kept on disk so that a killed host leaves word of them. */
export class UnderWay {
  readonly #file: string;
  readonly #lines = new Map<object, string>();
  #descriptor: number | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  /** What the last host left unfinished. */
  recover(): LogEntry[] {
    try {
      const entries = fs.readFileSync(this.#file, 'utf8').split('\n').flatMap(parseLine);
      fs.truncateSync(this.#file);
      return entries;
    } catch {
      return [];
    }
  }

  set(action: object, entry: LogEntry): void {
    this.#lines.set(action, formatLine(entry));
    this.#save();
  }

  delete(action: object): void {
    if (this.#lines.delete(action)) this.#save();
  }

  close(): void {
    if (this.#descriptor !== undefined) fs.closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #save(): void {
    try {
      this.#descriptor ??= fs.openSync(this.#file, 'w', 0o600);
      const bytes = fs.writeSync(this.#descriptor, [...this.#lines.values()].join(''), 0);
      fs.ftruncateSync(this.#descriptor, bytes);
    } catch {
      // A full disk must not keep an action from running, and the log reports it.
    }
  }
}
