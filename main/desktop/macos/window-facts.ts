import { setTimeout as sleep } from 'node:timers/promises';
import { Emitter } from '../../base/emitter.ts';
import type { Helper } from './helper.ts';
import type { Results } from './methods.ts';
import type { ServerWindow } from './protocol.ts';

/** What an app says of one of its windows. */
export type Fact = Results['windows'][number] & {
  /** It is from an earlier answer. Apps list only the windows of the current Space. */
  remembered?: boolean;
};

export interface AppFacts {
  windows: Map<number, Fact>;
  /** The app has answered since its windows last changed. */
  current: boolean;
}

interface Entry extends AppFacts {
  signature: string;
  changedAt: number;
  asking?: Promise<void>;
  /** It missed its last chance to answer in time, so no scene waits for it. */
  late: boolean;
}

const names = [
  'AXRole',
  'AXSubrole',
  'AXTitle',
  'AXIdentifier',
  'AXModal',
  'AXMinimized',
  'AXPosition',
  'AXSize',
];
const patienceMs = 300;
/** An app can list a new window some time after showing it. */
const settlingMs = 2_000;

/**
 * The window server knows no dialogs, sheets or minimized windows, and without Screen Recording no titles.
 * Those come from the apps, which are asked only when something changed, and never waited for twice.
 */
export class WindowFacts {
  /** An answer came after the scene that wanted it. */
  readonly arrivedLate = new Emitter();
  readonly #helper: Helper;
  readonly #apps = new Map<number, Entry>();

  constructor(helper: Helper) {
    this.#helper = helper;
    helper.restarted.subscribe(() => this.#apps.clear());
  }

  of(pid: number): AppFacts | undefined {
    return this.#apps.get(pid);
  }

  async update(windows: ServerWindow[]): Promise<void> {
    const { accessibility, screenRecording } = await this.#helper.status();
    const pids = new Set(accessibility ? windows.map(({ pid }) => pid) : []);
    for (const pid of this.#apps.keys()) if (!pids.has(pid)) this.#apps.delete(pid);

    const waits = [...pids].map(async (pid) => {
      const own = windows.filter((window) => window.pid === pid);
      const entry = this.#entryFor(pid, own);
      const isSettling =
        performance.now() - entry.changedAt < settlingMs &&
        own.some(({ id, onScreen, layer }) => onScreen && layer === 0 && !entry.windows.has(id));
      if (entry.current && screenRecording && !isSettling) return;
      entry.asking ??= this.#ask(pid, own, entry).catch(() => {});
      if (entry.late) return;
      entry.late = await Promise.race([
        entry.asking.then(() => false),
        sleep(patienceMs, true, { ref: false }),
      ]);
    });
    await Promise.all(waits);
  }

  /** Asks the app now, and waits as long as it takes. */
  async demand(pid: number, own: ServerWindow[]): Promise<AppFacts> {
    const entry = this.#entryFor(pid, own);
    await this.#ask(pid, own, entry);
    return entry;
  }

  #entryFor(pid: number, own: ServerWindow[]): Entry {
    const signature = own
      .map(({ id, onScreen, frame }) => [id, onScreen, frame.width, frame.height].join())
      .toSorted()
      .join(' ');
    const entry = this.#apps.get(pid) ?? {
      windows: new Map(),
      current: false,
      signature: '',
      changedAt: 0,
      late: false,
    };
    this.#apps.set(pid, entry);
    if (entry.signature !== signature)
      Object.assign(entry, { signature, current: false, changedAt: performance.now() });
    return entry;
  }

  async #ask(pid: number, own: ServerWindow[], entry: Entry): Promise<void> {
    const { signature } = entry;
    const expected = own.filter(({ onScreen, layer }) => onScreen && layer < 20).map(({ id }) => id);
    const listed = await this.#helper
      .call('windows', { pid, names, expected })
      .finally(() => (entry.asking = undefined));
    const remembered = own.flatMap(({ id }) => entry.windows.get(id) ?? []);
    const facts = [...remembered.map((fact) => ({ ...fact, remembered: true })), ...listed];
    entry.windows = new Map(facts.map((fact) => [fact.id, fact]));
    entry.current = entry.signature === signature;
    if (entry.late) {
      entry.late = false;
      this.arrivedLate.emit();
    }
  }
}
