import { attached } from '../../base/attached.ts';
import type { Unsubscribe } from '../../base/emitter.ts';
import { contains, distance, type Point } from '../../base/geometry.ts';
import type { DesktopEvent } from '../../desktop/port.ts';
import type { Scene, Window } from '../../desktop/scene.ts';
import type { Desk } from '../../session/desk.ts';
import type { Session } from '../../session/session.ts';

/** An app that an agent has just set going, and that may therefore grab the focus. */
export interface Suspect {
  /** A later suspect with the same key replaces this one. */
  key: number | string;
  owns(window: Window, scene: Scene): Promise<boolean> | boolean;
  /** How long after the action its new windows are still the action's doing. */
  lingerMs: number;
}

interface Watch extends Suspect {
  session: Session;
  known: Set<number>;
  pointer: Promise<Point | undefined>;
  acting: boolean;
  handedBack: number;
  /** The focus was handed back although the person may have moved it. */
  doubted?: boolean;
  timer?: NodeJS.Timeout;
}

/** If the focus keeps going there, it is the person who wants it there. */
const mostHandBacks = 3;
/** How long the focus may take to follow the person's shortcut or click. */
const switchingMs = 1_000;

/** Gives the person their focus back when an app takes it because of something that an agent did. */
class FocusGuard {
  readonly #desk: Desk;
  readonly #watches = new Map<Suspect['key'], Watch>();
  #home: number | undefined;
  /** The person's last move to switch windows, until the focus has followed it. */
  #switch: { at: number; point?: Point } | undefined;
  #unsubscribe: Unsubscribe | undefined;
  #checking = Promise.resolve();
  #queued = false;

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  /** The result ends the action's part of the watch, after a last check. */
  watch(session: Session, scene: Scene, suspect: Suspect): () => Promise<void> {
    const { desktop } = this.#desk;
    if (!this.#unsubscribe) this.#home = scene.activeWindow;
    this.#unsubscribe ??= desktop.events.subscribe((event) => this.#notice(event));
    clearTimeout(this.#watches.get(suspect.key)?.timer);
    const known = new Set(scene.windows.map(({ id }) => id));
    const pointer = desktop.pointer().catch(() => undefined);
    const watch: Watch = { ...suspect, session, known, pointer, acting: true, handedBack: 0 };
    this.#watches.set(suspect.key, watch);
    return async () => {
      await this.#checkSoon();
      watch.acting = false;
      watch.timer = setTimeout(() => this.#drop(watch), suspect.lingerMs).unref();
    };
  }

  /** The focus is about to move on purpose. */
  standDown(): void {
    for (const watch of this.#watches.values()) this.#drop(watch);
  }

  #drop(watch: Watch): void {
    if (this.#watches.get(watch.key) === watch) this.#watches.delete(watch.key);
    if (this.#watches.size > 0) return;
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
  }

  #notice(event: DesktopEvent): void {
    if (event.type === 'scene') void this.#checkSoon();
    if (event.type === 'switch') this.#switch = { at: performance.now(), point: event.point };
  }

  /** A click in their own window is no wish to leave it. */
  #choseToLeave(home: Window, when: number): boolean {
    if (!this.#switch || when - this.#switch.at > switchingMs) return false;
    return !this.#switch.point || !contains(home.frame, this.#switch.point);
  }

  #checkSoon(): Promise<void> {
    if (this.#queued) return this.#checking;
    this.#queued = true;
    this.#checking = this.#checking.then(() => {
      this.#queued = false;
      return this.#check().catch(() => undefined); // A desktop that is gone has no focus to guard.
    });
    return this.#checking;
  }

  async #check(): Promise<void> {
    const { desktop } = this.#desk;
    const when = performance.now();
    const scene = await desktop.scene();
    const active = scene.windows.find(({ id }) => id === scene.activeWindow);
    if (!active || active.id === this.#home) return;
    const home = scene.windows.find(({ id, visibility }) => id === this.#home && visibility === 'shown');
    const mayBeTheft = home && active.owner !== home.id && !this.#choseToLeave(home, when);
    const thief = mayBeTheft ? await this.#thiefOf(active, scene) : undefined;
    if (!home || !thief) {
      this.#home = active.id;
      this.#switch = undefined;
      return;
    }
    const notice = 'The app took the focus; Offhand gave it back to the person at once.';
    if (thief.handedBack++ === 0) thief.session.notices.push(notice);
    await desktop.arrange(home, { type: 'activate' });
  }

  async #thiefOf(active: Window, scene: Scene): Promise<Watch | undefined> {
    for (const watch of this.#watches.values()) {
      if (watch.handedBack >= mostHandBacks || !(await watch.owns(active, scene))) continue;
      if (!watch.known.has(active.id)) return watch;
      const [then, now] = await Promise.all([watch.pointer, this.#desk.desktop.pointer()]);
      const moved = then !== undefined && distance(then, now) > 0;
      // Afterwards it may be the person by way of a launcher or a script, who then needs to ask only twice.
      if (watch.acting ? !(moved && contains(active.frame, now)) : !moved && !watch.doubted) {
        watch.doubted = !watch.acting;
        return watch;
      }
    }
    return undefined;
  }
}

const guards = attached((desk: Desk) => new FocusGuard(desk));

export function guardFocus(
  session: Session,
  desk: Desk,
  scene: Scene,
  suspect: Suspect,
): () => Promise<void> {
  if (desk.kind === 'sandbox') return () => Promise.resolve();
  return guards(desk).watch(session, scene, suspect);
}

export function allowFocusChange(desk: Desk): void {
  guards(desk).standDown();
}
