import { Emitter, type Source } from '../base/emitter.ts';
import { messageOf } from '../base/failure.ts';
import type { Bridge } from '../bridge.ts';
import { launchesAtLogin, setLaunchAtLogin } from './login-item.ts';
import type { Permissions } from './permissions.ts';
import type { Questions } from './questions.ts';
import type { AppState, Command } from './shared/messages.ts';

/** An agent's calls come in bursts. "Working" outlasts each by this much, so that it does not flicker. */
const lingerMs = 1500;

/** What the tray and the panel show, and the one place where the person's commands take effect. */
export class Controls {
  readonly #changed = new Emitter();
  /** Fires only when the state differs. */
  readonly changed: Source<void> = this.#changed;
  readonly #bridge: Bridge;
  readonly #questions: Questions;
  readonly #permissions: Permissions;
  #launchAtLogin = launchesAtLogin();
  #loginProblems: string[] = [];
  #working = false;
  #linger?: NodeJS.Timeout;
  #announced = '';

  constructor(bridge: Bridge, questions: Questions, permissions: Permissions) {
    this.#bridge = bridge;
    this.#questions = questions;
    this.#permissions = permissions;
    const { engine, latch, settings, log } = bridge;
    engine.statusChanged.subscribe(() => this.#trackWork());
    const sources: Source<unknown>[] = [engine.statusChanged, log.appended, latch.changed, settings.changed];
    for (const source of [...sources, questions.changed, permissions.changed]) {
      // Drawing comes after whatever else the change sets off, above all after a stop has halted the work.
      source.subscribe(() => setImmediate(() => this.#announce()));
    }
  }

  get state(): AppState {
    const { engine, latch, settings, log } = this.#bridge;
    const { clients, recording } = engine.status();
    return {
      stopped: latch.stopped,
      working: this.#working,
      recording,
      clients: clients.map(({ id, name, since }) => ({ id, name, since })),
      questions: this.#questions.waiting,
      permissions: this.#permissions.current,
      settings: settings.current,
      locked: settings.locked,
      launchAtLogin: this.#launchAtLogin,
      problems: [...settings.problems, ...latch.problems, ...log.problems, ...this.#loginProblems],
    };
  }

  run(command: Command): void {
    const { engine, latch, settings } = this.#bridge;
    switch (command.type) {
      case 'stop':
        return engine.stop();
      case 'resume':
        return latch.resume();
      case 'hideCursor':
        return engine.hideCursor();
      case 'set':
        return settings.update(command.patch);
      case 'revoke':
        return settings.update({
          approvals: settings.current.approvals.filter(({ key }) => key !== command.key),
        });
      case 'launchAtLogin':
        return this.#setLaunchAtLogin(command.on);
      case 'grant':
        return this.#permissions.request(command.permission);
      case 'answer':
        return this.#questions.answer(command.id, command.answer);
    }
  }

  #setLaunchAtLogin(on: boolean): void {
    try {
      setLaunchAtLogin(on);
      this.#loginProblems = [];
    } catch (error) {
      this.#loginProblems = [`Launch at Login could not be changed (${messageOf(error)}).`];
    }
    this.#launchAtLogin = launchesAtLogin();
    this.#announce();
  }

  #trackWork(): void {
    clearTimeout(this.#linger);
    if (this.#bridge.engine.status().working) {
      this.#working = true;
    } else if (this.#working) {
      this.#linger = setTimeout(() => {
        this.#working = false;
        this.#announce();
      }, lingerMs);
    }
  }

  #announce(): void {
    const state = JSON.stringify(this.state);
    if (state === this.#announced) return;
    this.#announced = state;
    this.#changed.emit();
  }
}
