import { Emitter, type Source, type Unsubscribe } from '../base/emitter.ts';
import { messageOf } from '../base/failure.ts';
import { dayMs } from '../base/time.ts';
import { formatLine, type LogEntry, parseLine } from './log-entry.ts';
import { LogFiles } from './log-files.ts';
import type { SettingsStore } from './settings.ts';
import { UnderWay } from './under-way.ts';

const retryMs = 2_000;
const tidyMs = 60 * 60 * 1000;
const mostWaiting = 200_000;

/** Every call, on disk before its client has the answer. While the disk is full, entries wait in memory. */
export class ActionLog {
  readonly #appended = new Emitter<LogEntry>();
  readonly appended: Source<LogEntry> = this.#appended;
  readonly #files: LogFiles;
  readonly #underWay: UnderWay;
  readonly #settings: SettingsStore;
  readonly #unsubscribe: Unsubscribe;
  readonly #tidyTimer = setInterval(() => this.#tidy(), tidyMs).unref();
  #retryTimer: NodeJS.Timeout | undefined;
  #waiting: LogEntry[] = [];
  #writeError = '';

  constructor(file: string, settings: SettingsStore) {
    this.#files = new LogFiles(file);
    this.#underWay = new UnderWay(`${file}.pending`);
    this.#settings = settings;
    this.#unsubscribe = settings.changed.subscribe(() => this.#tidy());
    this.#tidy();
    for (const entry of this.#underWay.recover()) this.append(entry);
  }

  get problems(): string[] {
    if (this.#waiting.length === 0) return [];
    return [
      `The action log cannot be written (${this.#writeError}). Entries waiting: ${this.#waiting.length}.`,
    ];
  }

  /** What the next host is to log for this action, should this one end before its `append`. Never throws. */
  foretell(action: object, entry: LogEntry): void {
    this.#underWay.set(action, entry);
  }

  /** Never throws. */
  append(entry: LogEntry, action?: object): void {
    if (this.#waiting.length < mostWaiting) this.#waiting.push(entry);
    if (!this.#retryTimer) this.#flush();
    if (action) this.#underWay.delete(action);
    this.#appended.emit(entry);
  }

  /** The entries at the moment of the call, oldest first. Later ones come through `appended`. */
  async read(): Promise<LogEntry[]> {
    const waiting = [...this.#waiting];
    const cutoff = this.#cutoffMs();
    const entries: LogEntry[] = [];
    for await (const line of this.#files.lines()) {
      entries.push(...parseLine(line).filter(({ time }) => Date.parse(time) >= cutoff));
    }
    return entries.concat(waiting);
  }

  clear(): void {
    this.#waiting = [];
    this.#files.clear();
  }

  close(): void {
    this.#flush();
    clearTimeout(this.#retryTimer);
    clearInterval(this.#tidyTimer);
    this.#underWay.close();
    this.#unsubscribe();
  }

  #flush(): void {
    clearTimeout(this.#retryTimer);
    this.#retryTimer = undefined;
    try {
      while (this.#waiting.length > 0) {
        if (this.#files.rotateIfDue()) this.#tidy();
        const batch = this.#waiting.slice(0, 100);
        this.#files.append(batch.map(formatLine).join(''));
        this.#waiting.splice(0, batch.length);
      }
    } catch (error) {
      this.#writeError = messageOf(error);
      this.#retryTimer = setTimeout(() => this.#flush(), retryMs).unref();
    }
  }

  #tidy(): void {
    try {
      this.#files.rotateIfDue();
      this.#files.prune(this.#cutoffMs());
    } catch {
      // The next round tries again, and reads leave out what is too old meanwhile.
    }
  }

  #cutoffMs(): number {
    return Date.now() - this.#settings.current.logRetentionDays * dayMs;
  }
}
