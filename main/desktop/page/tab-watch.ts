import { setTimeout as sleep } from 'node:timers/promises';
import type { Unsubscribe } from '../../base/emitter.ts';
import type { PageDocument } from './document.ts';
import type { Documents } from './documents.ts';

/** A page that never stops changing is reported about once a frame. */
const restMs = 10;

/** Follows a tab's documents for as long as anybody watches it. */
export class TabWatch {
  readonly #documents: Documents;
  readonly #onChange: () => void;
  readonly #followed = new Set<PageDocument>();
  #watchers = 0;

  constructor(documents: Documents, onChange: () => void) {
    this.#documents = documents;
    this.#onChange = onChange;
    documents.opened.subscribe((document) => void this.#follow(document));
  }

  start(): Unsubscribe {
    let isActive = true;
    this.#watchers++;
    for (const document of this.#documents.known) void this.#follow(document);
    this.renew();
    return () => {
      if (!isActive) return;
      isActive = false;
      if (--this.#watchers > 0) return;
      for (const document of this.#followed) document.ask('stopWatching').catch(() => undefined);
    };
  }

  /** The tab has another document, or is about to. */
  renew(): void {
    if (this.#watchers === 0) return;
    this.#documents.reachTop().catch(() => undefined);
  }

  async #follow(document: PageDocument): Promise<void> {
    if (this.#followed.has(document)) return;
    this.#followed.add(document);
    while (this.#watchers > 0 && !document.isGone) {
      await document.ask('nextChange').catch(() => undefined);
      if (this.#watchers > 0) this.#onChange();
      await sleep(restMs);
    }
    this.#followed.delete(document);
  }
}
