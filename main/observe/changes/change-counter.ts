import { Emitter } from '../../base/emitter.ts';
import { pause } from '../../base/waiting.ts';

/** Not every change is announced, so a waiting call also looks unprompted. */
const unpromptedLookMs = { first: 20, longest: 250 };
/** A burst of events is worth one look, not one each. */
const burstMs = 4;

/** `structure` counts tree and window events; `any` counts repaints too. */
export type Sense = 'structure' | 'any';

/** Counts the changes of something, so that waits for it end on events. */
export class ChangeCounter {
  readonly counts: Record<Sense, number> = { structure: 0, any: 0 };
  readonly #changed = new Emitter();

  count(structural: boolean): void {
    if (structural) this.counts.structure++;
    this.counts.any++;
    this.#changed.emit();
  }

  /** Whether the count passes `since` within the time. */
  changes(sense: Sense, since: number, withinMs: number, signal: AbortSignal): Promise<boolean> {
    signal.throwIfAborted();
    if (this.counts[sense] > since) return Promise.resolve(true);
    return new Promise((resolve, reject) => {
      const finish = (): void => {
        clearTimeout(timer);
        unsubscribe();
        signal.removeEventListener('abort', finish);
        if (signal.aborted) reject(signal.reason);
        else resolve(this.counts[sense] > since);
      };
      const timer = setTimeout(finish, Math.max(0, withinMs));
      const unsubscribe = this.#changed.subscribe(() => this.counts[sense] > since && finish());
      signal.addEventListener('abort', finish);
    });
  }

  /** Whether the window stays still for `quietMs` before `withinMs` is over. */
  async calms(sense: Sense, quietMs: number, withinMs: number, signal: AbortSignal): Promise<boolean> {
    const deadline = performance.now() + withinMs;
    while (await this.changes(sense, this.counts[sense], quietMs, signal)) {
      if (performance.now() >= deadline) return false;
    }
    return true;
  }

  /** Looks now, and again after each change, until `look` finds something or the time is up. */
  async until<T>(
    withinMs: number,
    signal: AbortSignal,
    look: () => Promise<T | undefined>,
  ): Promise<T | undefined> {
    const deadline = performance.now() + withinMs;
    for (let gap: number = unpromptedLookMs.first; ; gap = Math.min(gap * 1.5, unpromptedLookMs.longest)) {
      const [since, began] = [this.counts.any, performance.now()];
      const found = await look();
      const now = performance.now();
      if (found !== undefined || now >= deadline) return found;
      await this.changes('any', since, Math.min(gap, deadline - now), signal);
      // Rest as long as the look took, so that a window that never stops changing cannot take a whole core.
      await pause(Math.min(Math.max(burstMs, now - began), unpromptedLookMs.longest), signal);
    }
  }
}
