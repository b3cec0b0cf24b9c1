import { Emitter, type Source } from '../base/emitter.ts';
import type { Answer, Approver } from '../safety/approver.ts';
import type { Question } from './shared/messages.ts';

/** The requests for access that wait for the person, oldest first. */
export class Questions {
  readonly #changed = new Emitter();
  readonly changed: Source<void> = this.#changed;
  readonly #waiting = new Map<number, { question: Question; answer(answer: Answer): void }>();
  #nextId = 1;

  get waiting(): Question[] {
    return [...this.#waiting.values()].map(({ question }) => question);
  }

  readonly ask: Approver = (client, subject, signal) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const id = this.#nextId++;
      const end = (settle: () => void): void => {
        signal.removeEventListener('abort', withdraw);
        this.#waiting.delete(id);
        settle();
        this.#changed.emit();
      };
      const withdraw = (): void => end(() => reject(signal.reason));
      signal.addEventListener('abort', withdraw);
      this.#waiting.set(id, {
        question: { id, client, subject },
        answer: (answer) => end(() => resolve(answer)),
      });
      this.#changed.emit();
    });

  /** An answer to a question that has gone counts for nothing. */
  answer(id: number, answer: Answer): void {
    this.#waiting.get(id)?.answer(answer);
  }
}
