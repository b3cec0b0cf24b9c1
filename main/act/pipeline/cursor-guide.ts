import { attached } from '../../base/attached.ts';
import type { Unsubscribe } from '../../base/emitter.ts';
import { contains, relativeTo, translate, type Point } from '../../base/geometry.ts';
import type { Placement } from '../../cursor/port.ts';
import type { Scene, Window } from '../../desktop/scene.ts';
import type { Spot } from '../../observe/images/points.ts';
import type { Call, Host } from '../../session/call.ts';
import type { Place } from '../../session/desk.ts';

/** Leads the software cursor to each target, and keeps it on its window until the turn ends. */
class CursorGuide {
  readonly #host: Host;
  #subscriptions: Unsubscribe[] = [];
  #anchor: { windowId: number; offset: Point; placement: Placement } | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  async approach({ session, signal }: Call, { desk, scene }: Place, { point, window }: Spot): Promise<void> {
    const { cursor, settings } = this.#host;
    if (!cursor || !settings.current.cursor || desk !== this.#host.desk) return;
    signal.throwIfAborted();
    this.#letGo();
    // A popup is gone after the click, so the cursor rests on its owner.
    const rest = (window.kind === 'popup' && scene.windows.find(({ id }) => id === window.owner)) || window;
    const offset = relativeTo(point, rest.frame);
    const placement = placementOf(scene, rest, offset);
    this.#anchor = { windowId: rest.id, offset, placement };
    this.#subscriptions = [session.turnEnded.subscribe(() => this.dismiss())];
    if (settings.current.windowMoveWatch) {
      const follow = (): void => void this.#follow().catch(() => this.dismiss());
      this.#subscriptions.push(desk.desktop.events.subscribe(({ type }) => type === 'scene' && follow()));
    }
    await cursor.approach(point, placement, signal);
  }

  pulse({ desk }: Place): void {
    if (this.#anchor && desk === this.#host.desk) this.#host.cursor?.pulse();
  }

  dismiss(): void {
    this.#letGo();
    this.#host.cursor?.dismiss();
  }

  #letGo(): void {
    for (const unsubscribe of this.#subscriptions.splice(0)) unsubscribe();
    this.#anchor = undefined;
  }

  async #follow(): Promise<void> {
    const scene = await this.#host.desk.desktop.scene();
    const anchor = this.#anchor;
    if (!anchor) return;
    const window = scene.windows.find(
      ({ id, visibility }) => id === anchor.windowId && visibility === 'shown',
    );
    const placement = window
      ? placementOf(scene, window, anchor.offset)
      : { ...anchor.placement, covered: true };
    if (JSON.stringify(placement) === JSON.stringify(anchor.placement)) return;
    anchor.placement = placement;
    this.#host.cursor?.follow(placement);
  }
}

function placementOf(scene: Scene, window: Window, offset: Point): Placement {
  const point = translate(offset, window.frame);
  const top = scene.windows.find(({ frame, visibility }) => visibility === 'shown' && contains(frame, point));
  return {
    frame: window.frame,
    covered: top !== undefined && top.id !== window.id && top.owner !== window.id,
  };
}

export const cursorGuideOf = attached((host: Host) => new CursorGuide(host));
