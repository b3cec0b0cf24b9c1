import { attached } from '../../base/attached.ts';
import { isFailure } from '../../base/failure.ts';
import type { DesktopEvent } from '../../desktop/port.ts';
import type { Scene, Window } from '../../desktop/scene.ts';
import { windowKey, type Desk } from '../../session/desk.ts';
import type { Snapshot } from '../../session/states.ts';
import { ChangeCounter, type Sense } from './change-counter.ts';

/** Apps work harder while somebody listens, so a window is watched only around calls. */
const lingerMs = 10_000;

/** Follows the changes of one window. */
class Tracker extends ChangeCounter {
  /** Resolves once events flow, and rejects if the app is frozen. A window that cannot be watched is still looked at unprompted. */
  readonly ready: Promise<void>;
  /** The last read of the window, and the count of events when that read began. */
  lastRead: { snapshot: Snapshot; events: number; at: number } | undefined;
  watching = false;
  readonly #expiry: NodeJS.Timeout;

  constructor({ desktop }: Desk, window: Window, onExpiry: () => void) {
    super();
    const unsubscribe = desktop.events.subscribe((event) => this.#note(event, window));
    const watch = desktop.watch(window);
    const expire = (): void => {
      clearTimeout(this.#expiry);
      onExpiry();
      this.watching = false;
      unsubscribe();
      watch.then((unwatch) => unwatch()).catch(() => undefined);
    };
    this.#expiry = setTimeout(expire, lingerMs).unref();
    this.ready = watch.then(
      () => void (this.watching = true),
      (error: unknown) => {
        if (!isFailure(error, 'app_not_responding')) return;
        // Going on would take a second deadline to learn the same. The next call tries afresh.
        expire();
        throw error;
      },
    );
    this.ready.catch(() => undefined);
  }

  keepAlive(): void {
    if (this.watching) this.#expiry.refresh();
  }

  override changes(sense: Sense, since: number, withinMs: number, signal: AbortSignal): Promise<boolean> {
    this.keepAlive();
    return super.changes(sense, since, withinMs, signal);
  }

  #note(event: DesktopEvent, window: Window): void {
    const structural = event.type === 'scene' || (event.type === 'tree' && event.pid === window.pid);
    if (structural || (event.type === 'pixels' && event.window === window.id)) this.count(structural);
  }
}

const trackers = attached<Desk, Map<string, Tracker>>(() => new Map());

export function trackerOf({ desk, window }: { desk: Desk; window: Window }): Tracker {
  const [ofDesk, key] = [trackers(desk), windowKey({ desk, window })];
  const tracker = ofDesk.get(key) ?? new Tracker(desk, window, () => ofDesk.delete(key));
  ofDesk.set(key, tracker);
  tracker.keepAlive();
  return tracker;
}

/** Looks at the desktop now, and again whenever a window changes, until `look` finds something or the time is up. */
export async function untilScene<T>(
  { desktop }: Desk,
  withinMs: number,
  signal: AbortSignal,
  look: (scene: Scene) => Promise<T | undefined>,
): Promise<T | undefined> {
  const changes = new ChangeCounter();
  const unsubscribe = desktop.events.subscribe(({ type }) => type === 'scene' && changes.count(true));
  return changes.until(withinMs, signal, async () => look(await desktop.scene())).finally(unsubscribe);
}
