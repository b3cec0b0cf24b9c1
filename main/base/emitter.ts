export type Unsubscribe = () => void;

export interface Source<T> {
  subscribe(listener: (value: T) => void): Unsubscribe;
}

/** One typed event. Owners keep it and hand out its `Source` side. */
export class Emitter<T = void> implements Source<T> {
  readonly #listeners = new Set<(value: T) => void>();

  subscribe(listener: (value: T) => void): Unsubscribe {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  emit(value: T): void {
    for (const listener of this.#listeners) listener(value);
  }
}
