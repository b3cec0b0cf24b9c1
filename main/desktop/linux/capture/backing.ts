import x11, { type Extensions, type XEvent } from 'x11';
import { Emitter, type Unsubscribe } from '../../../base/emitter.ts';
import { Failure } from '../../../base/failure.ts';
import { type Rect, relativeTo, sameSize, type Size, subtract } from '../../../base/geometry.ts';
import { limits } from '../../../base/limits.ts';
import { poll } from '../../../base/waiting.ts';
import type { Window } from '../../scene.ts';
import { toolkitOf } from '../toolkits.ts';
import { frameOf } from '../windows/describe.ts';
import { ignoreRefusal, words, type Connection } from '../x11/connection.ts';
import { geometryOf, outlineOf, rectanglesIn } from '../x11/queries.ts';

export type BackingExtensions = Pick<Extensions, 'composite' | 'damage' | 'fixes'>;

const automatic = 0;
const everyRectangle = 0;
const requests = { unredirectWindow: 3, regionFromBorderClip: 5, destroyRegion: 10, fetchRegion: 19 };
/** How long an app that leaves its background to the server must stop drawing to count as finished. */
const quietMs = 120;
/** How long an app that has dozed gets to replace its old picture, if it never stops drawing. */
const wakingMs = 600;

/**
 * Storage of its own for one window, which X otherwise keeps only for what is visible. New storage starts
 * with whatever covered the window, so it is worthless until the app has repainted those parts.
 */
export class Backing {
  readonly repainted = new Emitter();
  readonly #x: Connection;
  readonly #extensions: BackingExtensions;
  readonly #window: number;
  readonly #dozes: boolean;
  readonly #appCaughtUp: () => Promise<void>;
  readonly #damage: number;
  readonly #unsubscribe: Unsubscribe;
  #isRedirected = false;
  #size: Size | undefined;
  #filling: Promise<void> | undefined;
  #onDamage: ((area: Rect) => void) | undefined;

  constructor(
    x: Connection,
    extensions: BackingExtensions,
    window: Window,
    appCaughtUp: () => Promise<void>,
  ) {
    this.#x = x;
    this.#extensions = extensions;
    this.#window = window.id;
    this.#dozes = window.kind !== 'popup' && toolkitOf(window.pid).dozes === true;
    this.#appCaughtUp = appCaughtUp;
    this.#damage = x.client.AllocID();
    this.#unsubscribe = x.events.subscribe((event) => this.#handle(event));
    x.client.ChangeWindowAttributes(window.id, { eventMask: x11.eventMask.StructureNotify });
    extensions.damage.Create(this.#damage, window.id, everyRectangle);
  }

  /** Resolves once the storage holds the window's own pixels. */
  async filled(): Promise<void> {
    await this.#x.sync();
    this.#filling ??= this.#fill().catch((error: unknown) => {
      this.#filling = undefined;
      throw error;
    });
    await this.#filling;
  }

  close(): void {
    this.#unsubscribe();
    this.#unredirect();
    this.#extensions.damage.Destroy(this.#damage);
    this.#x.client.ChangeWindowAttributes(this.#window, { eventMask: 0 });
  }

  #handle(event: XEvent): void {
    if (event.name === 'DamageNotify' && event.damage === this.#damage) {
      const { x, y, w: width, h: height } = event.area;
      this.#onDamage?.({ x, y, width, height });
      this.repainted.emit();
    }
    const isResize = event.name === 'ConfigureNotify' && this.#size && !sameSize(event, this.#size);
    if ((isResize || event.name === 'UnmapNotify') && event.wid === this.#window) this.#filling = undefined;
  }

  #unredirect(): void {
    // The package's own version of this request is a word short.
    const { majorOpcode } = this.#extensions.composite;
    if (this.#isRedirected)
      this.#x.sendRaw(majorOpcode, requests.unredirectWindow, words(this.#window, automatic));
    this.#isRedirected = false;
  }

  /** Whether another client keeps storage for the window. Only then does it have a pixmap to name. */
  async #isStoredElsewhere(): Promise<boolean> {
    const { client } = this.#x;
    const pixmap = client.AllocID();
    this.#extensions.composite.NameWindowPixmap(this.#window, pixmap);
    const named = geometryOf(this.#x, pixmap).catch(ignoreRefusal);
    client.FreePixmap(pixmap);
    client.ReleaseID(pixmap);
    return (await named) !== undefined;
  }

  /**
   * Gives the parts that were visible, or nothing if the storage was there already: the app is then asked
   * for no repaint. `onRedirected` runs before any other client can draw.
   */
  async #redirect(onRedirected: () => void): Promise<Rect[] | undefined> {
    const x = this.#x;
    const { composite, fixes } = this.#extensions;
    const region = x.client.AllocID();
    x.client.GrabServer();
    this.#unredirect();
    const isShared = this.#isStoredElsewhere();
    x.sendRaw(composite.majorOpcode, requests.regionFromBorderClip, words(region, this.#window));
    composite.RedirectWindow(this.#window, automatic);
    this.#isRedirected = true;
    const visible = x.ask<Buffer>((_, reply) =>
      x.sendRaw(fixes.majorOpcode, requests.fetchRegion, words(region), (error, bytes) => {
        onRedirected();
        return reply(error, bytes);
      }),
    );
    x.sendRaw(fixes.majorOpcode, requests.destroyRegion, words(region));
    x.client.UngrabServer();
    x.client.ReleaseID(region);
    const [reply, wasStored] = await Promise.all([visible, isShared]);
    return wasStored ? undefined : rectanglesIn(reply);
  }

  async #fill(): Promise<void> {
    const [outline, frame] = await Promise.all([
      outlineOf(this.#x, this.#window),
      frameOf(this.#x, this.#window),
    ]);
    this.#size = outline;
    const byServer: Rect[] = [];
    const byApp: Rect[] = [];
    let lastPaint = performance.now();
    this.#onDamage = (area) => byServer.push(area);
    const visible = await this.#redirect(() => {
      this.#onDamage = (area) => {
        byApp.push(area);
        lastPaint = performance.now();
      };
    });
    if (!visible) {
      this.#onDamage = undefined;
      return this.#appCaughtUp();
    }
    let missing = visible.reduce(subtract, [relativeTo(frame, outline)]);
    const wasDozing = this.#dozes && visible.length === 0;
    let caughtUpAt = Infinity;
    if (missing.length > 0)
      this.#appCaughtUp().then(
        () => (caughtUpAt = performance.now()),
        () => {},
      );
    const isFilled = await poll(async () => {
      await this.#x.sync();
      missing = byApp.splice(0).reduce(subtract, missing);
      const isQuiet = performance.now() - Math.max(lastPaint, caughtUpAt) > quietMs;
      if (wasDozing && !isQuiet && performance.now() - caughtUpAt < wakingMs) return false;
      return (isQuiet ? byServer.reduce(subtract, missing) : missing).length === 0;
    }, limits.appSilenceMs).finally(() => (this.#onDamage = undefined));
    if (isFilled) return;
    throw caughtUpAt === Infinity
      ? new Failure('app_not_responding', 'The app is not drawing its window. Wait for it, then try again.')
      : new Failure('capture_failed', 'The app did not redraw its covered window. Read its text instead.');
  }
}
