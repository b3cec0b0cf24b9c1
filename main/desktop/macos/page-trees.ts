import { isFailure } from '../../base/failure.ts';
import { center, contains } from '../../base/geometry.ts';
import type { Window } from '../scene.ts';
import type { Helper } from './helper.ts';
import type { Params } from './methods.ts';

const enhanced = 'AXEnhancedUserInterface';

function flag(pid: number, name: string, on: boolean): Params['set'] {
  return { target: { pid }, name, value: { flag: on } };
}

/** Chromium, Electron and Firefox build a page's tree only for a client that asks, and only while it shows. */
export class PageTrees {
  readonly #helper: Helper;
  readonly #woken = new Map<number, Promise<void>>();
  readonly #enhanced = new Set<number>();
  readonly #pinned = new Set<number>();

  constructor(helper: Helper) {
    this.#helper = helper;
    helper.restarted.subscribe(() => {
      for (const known of [this.#woken, this.#enhanced, this.#pinned]) known.clear();
    });
  }

  /** Once for each process, since every write starts Chromium's two-second delay anew. Tells if it was now. */
  async wake(pid: number): Promise<boolean> {
    const earlier = this.#woken.get(pid);
    const waking = earlier ?? this.#switchOn(pid);
    this.#woken.set(pid, waking);
    waking.catch(() => this.#woken.delete(pid));
    await waking;
    return !earlier;
  }

  /**
   * Stops telling the window when it gets covered, which would drop its page's tree. It then keeps its last
   * belief, so this is done only while it is in plain sight.
   */
  async keepShowing(window: Window): Promise<void> {
    if (this.#pinned.has(window.id)) return;
    const { windows } = await this.#helper.call('stack', undefined);
    const top = windows.find(({ layer, frame }) => layer === 0 && contains(frame, center(window.frame)));
    if (top?.id !== window.id) return;
    this.#pinned.add(window.id);
    const params = { window: window.id, reported: true };
    await this.#helper.setFarewell(`occlusion ${window.id}`, [{ method: 'occlusion', params }]);
    await this.#helper.call('occlusion', { ...params, reported: false });
  }

  /** An app in enhanced mode animates each move, and drops a resize that arrives meanwhile. */
  async withoutAnimation(pid: number, change: () => Promise<void>): Promise<void> {
    if (!this.#enhanced.has(pid)) return change();
    await this.#write(flag(pid, enhanced, false));
    await change().finally(() => this.#write(flag(pid, enhanced, true)));
  }

  async #switchOn(pid: number): Promise<void> {
    const target = { pid };
    const { numbers } = await this.#helper.call('get', { target, names: [enhanced] });
    // If that is on already, a screen reader wants it so. Electron has a gentler switch of its own.
    if (!numbers[enhanced] && !(await this.#write(flag(pid, 'AXManualAccessibility', true)))) {
      await this.#helper.setFarewell(`enhanced ${pid}`, [
        { method: 'set', params: flag(pid, enhanced, false) },
      ]);
      this.#enhanced.add(pid);
      await this.#write(flag(pid, enhanced, true));
    }
    // Being asked for its role is what makes Chromium build the tree at once.
    await this.#helper.call('get', { target, names: ['AXRole'] });
  }

  async #write(params: Params['set']): Promise<boolean> {
    try {
      await this.#helper.call('set', params);
      return true;
    } catch (error) {
      if (isFailure(error, 'unsupported')) return false;
      throw error;
    }
  }
}
