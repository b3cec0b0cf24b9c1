import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../base/failure.ts';
import { readTextFile, writeAtomically } from '../base/files.ts';
import { parseJsonc, setJsonc } from '../base/jsonc.ts';
import { isRecord, valueAt } from '../base/records.ts';
import type { Keys } from './catalog.ts';
import { parseToml, setToml } from './toml.ts';

const json = { parse: parseJsonc, set: setJsonc };
const toml = { parse: parseToml, set: setToml };

/** A client's file, edited in memory one value at a time. */
export class ConfigFile {
  readonly #file: string;
  readonly #format: typeof json;
  readonly #original: string;
  #text: string;
  #data: unknown;

  private constructor(file: string) {
    this.#file = file;
    this.#format = file.endsWith('.toml') ? toml : json;
    this.#text = this.#original = readTextFile(file) ?? '';
    this.#data = this.#format.parse(this.#text);
  }

  /** Whatever goes wrong in `work` is reported with the file's name. Only `save` touches the disk. */
  static open<T>(file: string, work: (config: ConfigFile) => T): T {
    try {
      return work(new ConfigFile(file));
    } catch (error) {
      throw new Error(`${file} was left as it is: ${messageOf(error)}. Mend that, then try again.`);
    }
  }

  get changed(): boolean {
    return this.#text !== this.#original;
  }

  get(keys: Keys): unknown {
    return valueAt(this.#data, ...keys);
  }

  set(keys: Keys, value: unknown): void {
    if (isDeepStrictEqual(this.get(keys), value)) return;
    for (const [depth, key] of keys.entries()) {
      const parent = this.get(keys.slice(0, depth));
      const isList = typeof key === 'number';
      if (parent === undefined || (isList ? Array.isArray(parent) : isRecord(parent))) continue;
      throw new Error(
        `${keys.slice(0, depth).join('.') || 'its content'} is not ${isList ? 'a list' : 'an object'}`,
      );
    }
    this.#text = this.#format.set(this.#text, keys, value);
    this.#data = this.#format.parse(this.#text);
  }

  /** Sets those members that are not there yet, at any depth. */
  fillIn(keys: Keys, defaults: object = {}): void {
    for (const [name, value] of Object.entries(defaults)) {
      if (isRecord(value)) this.fillIn([...keys, name], value);
      else if (this.get([...keys, name]) === undefined) this.set([...keys, name], value);
    }
  }

  /** Says whether there was anything to write. */
  save(): boolean {
    if (!this.changed) return false;
    const mode = fs.statSync(this.#file, { throwIfNoEntry: false })?.mode;
    if (mode !== undefined && !(mode & 0o200)) throw new Error('it is read-only');
    fs.mkdirSync(path.dirname(this.#file), { recursive: true });
    writeAtomically(this.#file, this.#text);
    return true;
  }
}
