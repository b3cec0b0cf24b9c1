import { setTimeout } from 'node:timers/promises';
import { relativeTo, translate } from '../../base/geometry.ts';
import { pause } from '../../base/waiting.ts';
import type { InputEvent, InputRoute, Traits } from '../../desktop/input.ts';
import type { Window } from '../../desktop/scene.ts';
import type { ElementAction } from '../../desktop/tree.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import type { Match } from '../../observe/tree/element.ts';
import { recentSnapshot } from '../../observe/tree/snapshot.ts';
import { ownersOf } from '../../observe/windows/place.ts';
import { sending, type Call } from '../../session/call.ts';
import type { Place } from '../../session/desk.ts';
import type { Snapshot } from '../../session/states.ts';
import { lendFocus } from '../focus/focus-loan.ts';
import { Hands } from './hands.ts';
import { RealInput } from './real-input.ts';

/** Where posted events go. */
export interface Channel {
  window: Window;
  route: InputRoute;
}

/** How long a receipt waits for an app to take what is let go. The events are on their way regardless. */
const releaseMs = 200;

function onlyLetsGo(events: InputEvent[]): boolean {
  const presses = events.filter(({ type }) => type !== 'move');
  return presses.length > 0 && presses.every((event) => 'down' in event && !event.down);
}

/** One action's only way to the app. It checks the stop before each send, and keeps the receipt honest. */
export class Stage {
  readonly call: Call;
  readonly traits: Traits;
  place: Place;
  /** The window just before the action proper was sent, and how many events it had announced by then. */
  before: { snapshot: Snapshot; events: number } | undefined;
  readonly #force: boolean;
  readonly #realInput: RealInput;
  readonly #hands = new Hands();
  #lastChannel: Channel | undefined;
  #preparing = false;

  constructor(call: Call, place: Place, traits: Traits, force = false) {
    this.call = call;
    this.place = place;
    this.traits = traits;
    this.#force = force;
    this.#realInput = new RealInput(call, place);
  }

  /** Scrolling to a target and focusing it lead up to an action. They are neither its route nor its effect. */
  async prepare<T>(work: () => Promise<T>): Promise<T> {
    const was = this.#preparing;
    this.#preparing = true;
    try {
      return await work();
    } finally {
      this.#preparing = was;
    }
  }

  perform({ window, node }: Match, action: ElementAction): Promise<void> {
    const { desktop } = this.place.desk;
    return this.send('accessibility', () => desktop.perform(window, node.handle, action, this.call.signal));
  }

  /** `build` runs only if the events will be sent, so what the hands hold is what the app saw. */
  async post(channel: Channel, build: (hands: Hands) => InputEvent[]): Promise<void> {
    const { window, route } = channel;
    if (route === 'global') await this.#realInput.take(window, this.#force);
    else await this.lendFocus(window);
    await this.send(route, async () => {
      const { events, now } = await this.#following(window, build(this.#hands));
      // The hands have forgotten what they let go of, so nothing may keep that from being sent.
      const signal = onlyLetsGo(events) ? undefined : this.call.signal;
      if (signal && route === 'global') await this.#realInput.check(events);
      signal?.throwIfAborted();
      this.#lastChannel = channel;
      await this.place.desk.desktop.sendInput(now, route, events, signal);
    });
  }

  /** Waits, with whatever is held staying down. */
  pause(ms: number): Promise<void> {
    const waiting = pause(ms, this.call.signal);
    const holdsRealKey = this.#lastChannel?.route === 'global' && this.#hands.holdsKey;
    return holdsRealKey ? waiting.finally(this.#realInput.requireFront()) : waiting;
  }

  /** A popup takes its keys through its owner's focus. */
  lendFocus(window: Window): Promise<void> {
    const holder = ownersOf(this.place.scene, window).find(({ kind }) => kind !== 'popup') ?? window;
    return lendFocus(this.call, this.place.desk, holder);
  }

  /** Anything else that changes the window goes through here too. */
  async send(route: string, deliver: () => Promise<void>): Promise<void> {
    const { signal, trace } = this.call;
    if (!this.#preparing && !this.before) {
      const snapshot = await recentSnapshot(this.place);
      this.before = { snapshot, events: trackerOf(this.place).counts.any };
    }
    // Long input must not outlast the watch that its end is judged by.
    trackerOf(this.place).keepAlive();
    signal.throwIfAborted();
    return this.#preparing ? deliver() : sending(trace, deliver, route);
  }

  /** Lets go of whatever is still held. No stop can prevent this. */
  async release(): Promise<void> {
    this.#realInput.end();
    const events = this.#hands.release();
    if (!this.#lastChannel || events.length === 0) return;
    const { window, route } = this.#lastChannel;
    const sending = this.place.desk.desktop.sendInput(window, route, events).catch(() => undefined);
    await Promise.race([sending, setTimeout(releaseMs)]);
  }

  /** The person may move the window at any moment, so points follow it up to the last one. */
  async #following(window: Window, events: InputEvent[]): Promise<{ events: InputEvent[]; now: Window }> {
    if (!events.some((event) => 'point' in event)) return { events, now: window };
    const now = (await this.place.desk.desktop.scene()).windows.find(({ id }) => id === window.id) ?? window;
    const shift = relativeTo(now.frame, window.frame);
    const moved = events.map((event) =>
      'point' in event ? { ...event, point: translate(event.point, shift) } : event,
    );
    return { events: moved, now };
  }
}
