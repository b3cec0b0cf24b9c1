import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { Failure } from '../../../base/failure.ts';
import { findProgram, processFile } from '../../processes.ts';
import type { App, InstalledApp } from '../../scene.ts';
import { type DesktopEntry, parseDesktopEntry } from './desktop-entry.ts';

function same(a: string | undefined, b: string): boolean {
  return a?.toLowerCase() === b.toLowerCase();
}

function named(name: string, id: string, others: (string | undefined)[]): InstalledApp {
  const aliases = others.filter((other): other is string => Boolean(other) && other !== name && other !== id);
  return { name, id, aliases: [...new Set(aliases)] };
}

/** People call "Chromium Web Browser" Chromium. */
function shortName({ name, windowClass, id }: DesktopEntry): string {
  return name.split(' ').find((word) => same(windowClass ?? id, word)) ?? name;
}

function installed(entry: DesktopEntry): InstalledApp {
  // Several entries may run one program, and its name means the one that adds no options.
  const isPlain = entry.command.slice(1).every((part) => part.startsWith('%'));
  const others = [entry.name, entry.id, isPlain ? entry.program : undefined];
  return named(shortName(entry), entry.windowClass ?? entry.id, others);
}

async function entriesIn(folder: string): Promise<[string, DesktopEntry | undefined][]> {
  const files = await readdir(folder, { recursive: true }).catch(() => []);
  return Promise.all(
    files
      .filter((file) => file.endsWith('.desktop'))
      .map(async (file): Promise<[string, DesktopEntry | undefined]> => {
        const id = basename(file.replaceAll('/', '-'), '.desktop');
        const path = join(folder, file);
        return [id, parseDesktopEntry(id, path, await readFile(path, 'utf8').catch(() => ''))];
      }),
  );
}

/** The apps that are installed, and the names of those that run. */
export class Catalog {
  readonly #env: NodeJS.ProcessEnv;
  #entries: DesktopEntry[] = [];

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
  }

  async refresh(): Promise<void> {
    const { HOME = homedir(), XDG_DATA_HOME, XDG_DATA_DIRS } = this.#env;
    const shared = (XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(':');
    const folders = [XDG_DATA_HOME || join(HOME, '.local/share'), ...shared].toReversed();
    const found = await Promise.all(folders.map((folder) => entriesIn(join(folder, 'applications'))));
    this.#entries = [...new Map(found.flat()).values()]
      .filter((entry) => entry !== undefined)
      .filter(({ requires }) => !requires || findProgram(requires, this.#env))
      .toSorted((a, b) => Number(b.isListed) - Number(a.isListed) || a.command.length - b.command.length);
  }

  async list(): Promise<InstalledApp[]> {
    await this.refresh();
    return this.#entries.filter((entry) => entry.isListed).map(installed);
  }

  /** The entry for an app's id or a window's class. */
  find(id: string): DesktopEntry | undefined {
    const byProgram = this.#entries.filter((entry) => same(entry.program, id));
    return (
      this.#entries.find((entry) => same(entry.windowClass, id)) ??
      this.#entries.find((entry) => same(entry.id, id)) ??
      byProgram.find((entry) => same(entry.id.split('.').at(-1), id)) ??
      byProgram[0]
    );
  }

  /** `classes` are those of the process's windows, oldest first. */
  identify(pid: number, classes: string[]): App {
    const program = basename(processFile(pid, 'cmdline').split(/\0| -/)[0] ?? '');
    const id = classes.find((name) => this.find(name)) ?? classes[0] ?? (program || `pid ${pid}`);
    const entry = this.find(id);
    const others = [entry?.name, entry?.id, entry?.program, program, ...classes];
    return { pid, ...named(entry ? shortName(entry) : id, id, others) };
  }

  async handlerFor(document: string): Promise<InstalledApp | undefined> {
    const [type] = await Promise.all([this.#typeOf(document), this.refresh()]);
    const id = type && /^Default .*: (\S+)\.desktop$/m.exec(await this.#gio('mime', type))?.[1];
    const entry = this.#entries.find((candidate) => candidate.id === id);
    return entry && installed(entry);
  }

  async #typeOf(document: string): Promise<string | undefined> {
    const scheme = /^([a-z][\w+.-]*):/i.exec(document)?.[1]?.toLowerCase();
    if (scheme && scheme !== 'file') return `x-scheme-handler/${scheme}`;
    const info = await this.#gio('info', '--attributes=standard::content-type', document);
    return /^ +standard::content-type: (\S+)$/m.exec(info)?.[1];
  }

  async #gio(...args: string[]): Promise<string> {
    const gio = findProgram('gio', this.#env);
    if (!gio) {
      const message =
        'Finding the default app needs gio. Name the app, or install the package libglib2.0-bin.';
      throw new Failure('unsupported', message);
    }
    const env = { ...this.#env, LC_ALL: 'C.UTF-8', LANGUAGE: '', GIO_USE_VFS: 'local' };
    return promisify(execFile)(gio, args, { env, timeout: 10_000 }).then(
      ({ stdout }) => stdout,
      () => '',
    );
  }
}
