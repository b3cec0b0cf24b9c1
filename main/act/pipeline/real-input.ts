import type { Unsubscribe } from '../../base/emitter.ts';
import { Failure } from '../../base/failure.ts';
import { contains, distance, type Point } from '../../base/geometry.ts';
import type { InputEvent } from '../../desktop/input.ts';
import type { Window } from '../../desktop/scene.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import { groupOf, revisit, windowClosed } from '../../observe/windows/place.ts';
import { takesRiskPath } from '../../safety/risk-paths.ts';
import type { Call } from '../../session/call.ts';
import type { Desk, Place } from '../../session/desk.ts';
import { allowFocusChange } from '../focus/focus-guard.ts';

const takeoverPixels = 40;
const activationMs = 2_000;

/** In a sandbox the real pointer is nobody's. Anywhere else it is a risk path. */
export function requireRealInput({ host }: Call, desk: Desk): void {
  if (desk.kind !== 'sandbox') takesRiskPath(host.settings.current, 'realPointer', true);
}

/** The real pointer and keyboard, for the length of one action. */
export class RealInput {
  readonly #call: Call;
  readonly #place: Place;
  #commanded: Point | undefined;
  #unsubscribe: Unsubscribe | undefined;
  #activated = false;

  constructor(call: Call, place: Place) {
    this.#call = call;
    this.#place = place;
  }

  /** Brings the window to the front, once, and from then on yields to the person unless forced. */
  async take(window: Window, force: boolean): Promise<void> {
    const [call, place] = [this.#call, this.#place];
    const { desktop } = place.desk;
    requireRealInput(call, place.desk);
    if (this.#activated) return;
    this.#activated = true;
    allowFocusChange(place.desk);
    this.#commanded = await desktop.pointer();
    if (!force)
      this.#unsubscribe = desktop.events.subscribe(
        (event) => event.type === 'pointer' && this.#moved(event.point),
      );
    if (window.kind === 'popup') return;
    call.signal.throwIfAborted();
    await desktop.arrange(window, { type: 'activate' });
    const inFront = async (): Promise<true | undefined> =>
      (await desktop.scene()).activeWindow === window.id || undefined;
    await trackerOf(place).until(activationMs, call.signal, inFront);
  }

  /** Real input goes to whatever is in front, so that must be this window and no other. */
  async check(events: InputEvent[]): Promise<void> {
    const place = await revisit(this.#place);
    if (!place) throw windowClosed(this.#place);
    const { windows, activeWindow } = place.scene;
    const ours = new Set(groupOf(place).map(({ id }) => id));
    for (const event of events) {
      const lands = event.type === 'wheel' || (event.type === 'button' && event.down);
      const types = event.type === 'text' || (event.type === 'key' && event.down);
      const top = lands
        ? windows.find((one) => one.visibility === 'shown' && contains(one.frame, event.point))
        : undefined;
      if ((lands && !ours.has(top?.id ?? NaN)) || (types && !ours.has(activeWindow ?? NaN))) {
        throw new Failure(
          'user_active',
          'Another window is in front, so real input would reach it. Try again later.',
        );
      }
      if ('point' in event) this.#commanded = event.point;
    }
  }

  /** A held key repeats into whatever has the focus, so losing it ends the call. The result stops watching. */
  requireFront(): Unsubscribe {
    const look = (): void =>
      void this.check([{ type: 'text', text: '' }]).catch(
        (error: unknown) => error instanceof Failure && this.#call.abort(error),
      );
    look();
    return this.#place.desk.desktop.events.subscribe(({ type }) => type === 'scene' && look());
  }

  end(): void {
    this.#unsubscribe?.();
  }

  #moved(point: Point): void {
    if (!this.#commanded || distance(point, this.#commanded) <= takeoverPixels) return;
    this.#call.abort(
      new Failure(
        'user_active',
        'The person moved the mouse. Wait until they are done, or pass force if they agree.',
      ),
    );
  }
}
