import fs from 'node:fs';
import { Emitter, type Source } from '../base/emitter.ts';
import { messageOf } from '../base/failure.ts';
import { writeAtomically } from '../base/files.ts';
import { setJsonc } from '../base/jsonc.ts';
import { readSettingsFile, settingsVersion } from './settings-file.ts';
import { Settings } from './settings-schema.ts';
import { readVariables, type Overrides } from './variables.ts';

/** The host's settings. The file counts only at the start, so no edit of it loosens a running host. */
export class SettingsStore {
  readonly #changed = new Emitter();
  readonly changed: Source<void> = this.#changed;
  readonly #file: string;
  readonly #overrides: Overrides;
  readonly #fileProblems: string[];
  #saveProblem: string | undefined;
  /** What the person chose, without the environment's values. */
  #chosen: Settings;
  #unsaved: Partial<Settings> = {};
  #current: Settings;

  constructor(file: string, env: NodeJS.ProcessEnv) {
    this.#file = file;
    this.#overrides = readVariables(env);
    const found = readSettingsFile(file);
    this.#fileProblems = [...found.problems];
    this.#chosen = found.settings;
    this.#current = { ...this.#chosen, ...this.#overrides.values };
    if (found.state === 'missing' || found.state === 'damaged') this.#save();
  }

  get current(): Settings {
    return this.#current;
  }

  /** The variable that fixes a setting. */
  get locked(): Overrides['locked'] {
    return this.#overrides.locked;
  }

  get problems(): string[] {
    return this.#saveProblem ? [...this.#fileProblems, this.#saveProblem] : this.#fileProblems;
  }

  /** Holds at once, even if it cannot be saved. A locked setting stays as it is. */
  update(patch: Partial<Settings>): void {
    const free = Object.fromEntries(Object.entries(patch).filter(([key]) => !(key in this.locked)));
    this.#chosen = Settings.parse({ ...this.#chosen, ...free });
    this.#current = { ...this.#chosen, ...this.#overrides.values };
    Object.assign(this.#unsaved, free);
    this.#save();
    this.#changed.emit();
  }

  /** Tries once more to save what a full disk refused. */
  flush(): void {
    if (this.#saveProblem) this.#save();
  }

  /** Writes only what changed into the file as it is now, so that comments and edits by hand survive. */
  #save(): void {
    const found = readSettingsFile(this.#file);
    if (found.state === 'newer') return;
    try {
      if (found.state === 'damaged') this.#keepAside();
      const text =
        found.state === 'sound'
          ? Object.entries({ version: settingsVersion, ...this.#unsaved }).reduce(
              (edited, [key, value]) => setJsonc(edited, [key], value),
              found.text,
            )
          : `${JSON.stringify({ version: settingsVersion, ...this.#chosen }, undefined, 2)}\n`;
      writeAtomically(this.#file, text);
      this.#unsaved = {};
      this.#saveProblem = undefined;
    } catch (error) {
      this.#saveProblem = `${this.#file} could not be saved (${messageOf(error)}). Changes hold until Offhand quits.`;
    }
  }

  /** A copy, not a move: a missing file would bring back the defaults if the next write failed. */
  #keepAside(): void {
    const copy = `${this.#file}.damaged-${Date.now()}`;
    fs.copyFileSync(this.#file, copy, fs.constants.COPYFILE_EXCL);
    this.#fileProblems.push(`The damaged settings are kept as ${copy}.`);
  }
}
