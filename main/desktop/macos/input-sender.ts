import { randomInt } from 'node:crypto';
import { Failure } from '../../base/failure.ts';
import { type InputEvent, type InputRoute, isPress, isRelease } from '../input.ts';
import type { Window } from '../scene.ts';
import { missingSymbol, windowGone } from './faults.ts';
import { focusSteps } from './focus-records.ts';
import type { Helper } from './helper.ts';
import { isNamedKey } from './keys.ts';
import type { Status, Step } from './protocol.ts';
import type { Scenes } from './scenes.ts';
import { buttons, stepsFor } from './steps.ts';

const postingSymbols = [
  'SLEventPostToPid',
  'CGEventSetWindowLocation',
  'SLPSPostEventRecordTo',
  'GetProcessForPID',
  '_SLPSGetFrontProcess',
];

/** An undocumented call that background input needs and this macOS lacks. */
export function missingForPosting({ missingSymbols }: Status): string | undefined {
  return postingSymbols.find((symbol) => missingSymbols.includes(symbol));
}

/** What we have left in force in one app. */
interface Held {
  /** The step that lets go of each key and button, in the order of pressing. */
  releases: Map<string, Step>;
  /** The window that believes it has the focus. */
  focused?: number;
  gesture: number;
}

/** Which key or button a step presses or releases, and for a press the step that undoes it. */
function effectOf({ event }: Step): { name: string; release?: Step } | undefined {
  if (event?.key) {
    const release = { event: { ...event, flags: 0, key: { code: event.key.code, down: false } }, waitMs: 0 };
    return { name: `key ${event.key.code}`, release: event.key.down ? release : undefined };
  }
  const button = Object.values(buttons).find(({ down, up }) => [down, up].includes(event?.mouse?.type ?? 0));
  if (!event || !button) return undefined;
  const release = {
    event: { ...event, flags: 0, mouse: { type: button.up, button: button.number } },
    waitMs: 0,
  };
  return {
    name: `button ${button.number}`,
    release: event.mouse?.type === button.down ? release : undefined,
  };
}

export class InputSender {
  readonly #helper: Helper;
  readonly #scenes: Scenes;
  readonly #held = new Map<number, Held>();
  readonly #turns = new Map<number, Promise<void>>();

  constructor(helper: Helper, scenes: Scenes) {
    this.#helper = helper;
    this.#scenes = scenes;
    helper.restarted.subscribe(() => this.#held.clear());
  }

  /** An app gets its batches in the order of the calls, whether or not the caller waits for them. */
  send(window: Window, route: InputRoute, events: InputEvent[], signal?: AbortSignal): Promise<void> {
    const { pid } = window;
    const sending = Promise.resolve(this.#turns.get(pid)).then(() =>
      this.#send(window, route, events, signal),
    );
    const turn: Promise<void> = sending
      .catch(() => {})
      .then(() => {
        if (this.#turns.get(pid) === turn) this.#turns.delete(pid);
      });
    this.#turns.set(pid, turn);
    return sending;
  }

  async #send(window: Window, route: InputRoute, events: InputEvent[], signal?: AbortSignal): Promise<void> {
    // Without the grant, macOS drops posted events and says nothing.
    await this.#helper.require('accessibility');
    if (route !== 'global') {
      const missing = missingForPosting(await this.#helper.status());
      // Accessibility actions are preceded by the focus too, and can do without it.
      if (missing && events.every(({ type }) => type === 'focus')) return;
      if (missing) throw new Failure('background_unavailable', missingSymbol(missing));
      await this.#checkReach(window, events);
    }
    const needsLayout = events.some((event) => event.type === 'key' && !isNamedKey(event.key));
    const layouts = needsLayout ? await this.#helper.call('layout', undefined) : [];

    const { pid } = window;
    const before = this.#held.get(pid) ?? { releases: new Map<string, Step>(), gesture: randomInt(1, 1e9) };
    const after: Held = { ...before, releases: new Map(before.releases) };
    /** All that may be in force if the batch is cut off anywhere. */
    const during: Held = { ...before, releases: new Map(before.releases) };
    const delivery = { window, route, layouts, gesture: before.gesture };

    const steps = events.flatMap((event, index) => {
      if (event.type !== 'focus') return stepsFor(delivery, event, events[index - 1], events[index + 1]);
      // An open menu takes input as it is, and would close on hearing of the focus.
      if (route === 'global' || window.kind === 'popup' || event.on === (after.focused === window.id))
        return [];
      after.focused = event.on ? window.id : undefined;
      during.focused = window.id;
      return focusSteps(window.id, event.on);
    });
    for (const { name, release } of steps.flatMap((step) => effectOf(step) ?? [])) {
      if (release) for (const held of [during, after]) held.releases.set(name, release);
      else after.releases.delete(name);
    }
    if (steps.length === 0) return;
    signal?.throwIfAborted();

    await this.#remember(pid, during);
    await this.#helper.call('post', { pid, steps });
    // The input has gone out, so a helper that dies now must not make it look unsent.
    await this.#remember(pid, after).catch(() => {});
  }

  async #remember(pid: number, held: Held): Promise<void> {
    const unfocus = held.focused === undefined ? [] : focusSteps(held.focused, false);
    const steps = [...[...held.releases.values()].toReversed(), ...unfocus];
    if (steps.length > 0) this.#held.set(pid, held);
    else this.#held.delete(pid);
    const params = { pid, steps, releasing: true };
    await this.#helper.setFarewell(`input ${pid}`, steps.length > 0 ? [{ method: 'post', params }] : []);
  }

  /** Events are addressed to a process, so they must not go out unless they would find the right window. */
  async #checkReach(window: Window, events: InputEvent[]): Promise<void> {
    if (events.every(isRelease)) return;

    const { windows, frontPid } = await this.#helper.call('stack', undefined);
    if (!windows.some(({ id }) => id === window.id)) throw windowGone();
    const presses = events.some((event) => event.type === 'text' || isPress(event));
    if (!presses || frontPid !== window.pid || window.kind === 'popup') return;
    const { activeWindow = window.id } = await this.#scenes.current();
    if (activeWindow === window.id) return;
    throw new Failure(
      'background_unavailable',
      'The person is working in another window of this app, and a Mac app has one keyboard focus for all its windows. Act on an element instead, or wait until they switch apps.',
    );
  }
}
