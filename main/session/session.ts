import { Emitter } from '../base/emitter.ts';
import type { Failure } from '../base/failure.ts';
import { Grants } from '../safety/grants.ts';
import type { Desk } from './desk.ts';
import { Frames } from './frames.ts';
import { References } from './references.ts';
import { States } from './states.ts';

/** What one client has seen, opened and been granted. */
export class Session {
  readonly name: string;
  readonly since = new Date().toISOString();
  /** It began under an earlier host, whose images it may still remember. */
  readonly resumed: boolean;
  /** Latched by the client's own `stop`. */
  stopped: boolean;

  readonly references: References;
  readonly states: States;
  readonly frames: Frames;
  readonly grants = new Grants();
  /** Its sandboxes and browsers, by name. */
  readonly desks = new Map<string, Desk>();
  /** What happened between calls, for the next result to tell. */
  readonly notices: string[] = [];

  /** Its calls in flight. */
  readonly running = new Map<AbortSignal, AbortController>();
  /** By either stop, or by leaving: whatever runs or is held between calls must end. */
  readonly halted = new Emitter();
  /** Also when it is halted. */
  readonly turnEnded = new Emitter();
  readonly #cleanups = new Set<() => Promise<void> | void>();
  #closed = false;

  constructor(name: string, resume?: { next: number; stopped: boolean }) {
    const first = resume?.next ?? 1;
    this.name = name;
    this.resumed = first > 1;
    this.stopped = resume?.stopped ?? false;
    this.references = new References(first);
    this.states = new States(first);
    this.frames = new Frames(first);
  }

  /** Above every index, state and frame number that it was given. */
  get next(): number {
    return Math.max(this.references.next, this.states.next, this.frames.next);
  }

  halt(reason: Failure): void {
    for (const call of this.running.values()) call.abort(reason);
    this.halted.emit();
    this.turnEnded.emit();
  }

  /** Runs when the client leaves, or at once if it already has. The result withdraws it. */
  onClose(cleanup: () => Promise<void> | void): () => void {
    this.#cleanups.add(cleanup);
    if (this.#closed) void this.close();
    return () => void this.#cleanups.delete(cleanup);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.grants.launched.clear();
    const cleanups = [...this.#cleanups];
    this.#cleanups.clear();
    await Promise.allSettled(cleanups.map(async (cleanup) => cleanup()));
  }
}
