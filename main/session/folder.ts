import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { attached } from '../base/attached.ts';
import { Failure } from '../base/failure.ts';
import { hasErrorCode } from '../base/files.ts';
import { quoteCut } from '../base/quote.ts';
import type { Call } from './call.ts';
import type { Session } from './session.ts';

export interface Entry {
  name: string;
  /** Missing for a folder, a link or anything else that cannot be read here. */
  bytes?: number;
}

const longestName = 200;

/** A second hard link could lead to a file outside, as a symbolic one can. */
function isPlainFile(stats: fs.Stats): boolean {
  return stats.isFile() && stats.nlink === 1;
}

/** One connection's own folder. Only plain files directly inside it are ever read or written. */
class Folder {
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
  }

  /** Makes it on first use. */
  get path(): string {
    fs.mkdirSync(this.#path, { recursive: true, mode: 0o700 });
    if (fs.lstatSync(this.#path).isDirectory()) return this.#path;
    throw new Failure(
      'access_denied',
      'The files folder has been replaced by a link. Reconnect for a new one.',
    );
  }

  /** Where unfinished downloads wait. */
  get incoming(): string {
    return join(this.path, '.incoming');
  }

  /** Hidden files are apps' own business. */
  list(): Entry[] {
    const names = fs.readdirSync(this.path).filter((name) => !name.startsWith('.'));
    return names.sort().map((name) => {
      const stats = fs.lstatSync(join(this.#path, name), { throwIfNoEntry: false });
      return { name, bytes: stats && isPlainFile(stats) ? stats.size : undefined };
    });
  }

  /** In one step, so that neither a stop nor another put comes between the check, the write and the receipt. */
  put(name: string, data: Uint8Array, { replace = false } = {}): string {
    const path = this.#pathOf(name);
    const existing = fs.lstatSync(path, { throwIfNoEntry: false });
    if (existing && (!replace || existing.isDirectory())) {
      const choice = existing.isDirectory() ? '' : ', or pass replace';
      throw new Failure('invalid_arguments', `${quoteCut(name, 80)} exists. Choose another name${choice}.`);
    }
    // Renaming replaces a link, where writing would follow it.
    const draft = join(this.#path, `.${randomUUID()}`);
    try {
      fs.writeFileSync(draft, data, { flag: 'wx' });
      fs.renameSync(draft, path);
    } finally {
      fs.rmSync(draft, { force: true });
    }
    return path;
  }

  async read(
    name: string,
    { offset = 0, length }: { offset?: number; length: number },
  ): Promise<{ data: Buffer<ArrayBuffer>; bytes: number }> {
    const { file, bytes } = await this.#open(name);
    try {
      const data = Buffer.alloc(Math.max(0, Math.min(length, bytes - offset)));
      const { bytesRead } = await file.read(data, 0, data.length, offset);
      return { data: data.subarray(0, bytesRead), bytes };
    } finally {
      await file.close();
    }
  }

  /** The path of a plain file, for another program to read. */
  async locate(name: string): Promise<string> {
    await this.read(name, { length: 0 });
    return this.#pathOf(name);
  }

  /** Moves a file in, under a free name that is close to one which nobody has checked. */
  adopt(from: string, wanted: string): Entry {
    const { name: stem, ext } = parse(wanted.replace(/[/\\\p{Cc}]/gu, '_').replace(/^\.+/, '') || 'download');
    for (let copy = 1; ; copy++) {
      const name = `${Array.from(stem).slice(0, 40).join('')}${copy > 1 ? ` (${copy})` : ''}${ext.slice(0, 10)}`;
      const path = this.#pathOf(name);
      if (fs.lstatSync(path, { throwIfNoEntry: false })) continue;
      fs.renameSync(from, path);
      return { name, bytes: fs.statSync(path).size };
    }
  }

  /** What a client made is the person's to keep, so only a folder without it goes. */
  tidy(): void {
    if (!fs.existsSync(this.#path)) return;
    fs.rmSync(this.list().length === 0 ? this.#path : this.incoming, { recursive: true, force: true });
  }

  #pathOf(name: string): string {
    if (/^[^./\\\p{Cc}][^/\\\p{Cc}]*$/u.test(name) && Buffer.byteLength(name) <= longestName)
      return join(this.path, name);
    throw new Failure(
      'invalid_arguments',
      `${quoteCut(name, 80)} is not a plain file name. Give one such as report.csv: no folders, no leading dot, at most ${longestName} bytes.`,
    );
  }

  async #open(name: string): Promise<{ file: FileHandle; bytes: number }> {
    const notPlain = new Failure(
      'access_denied',
      `${quoteCut(name, 80)} is a link, a folder or a device. Only plain files are read.`,
    );
    // Opening a pipe would otherwise wait for a writer.
    const flags = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;
    const file = await open(this.#pathOf(name), flags).catch((error: unknown) => {
      if (hasErrorCode(error, 'ELOOP', 'ENXIO')) throw notPlain;
      if (!hasErrorCode(error, 'ENOENT')) throw error;
      throw new Failure(
        'invalid_arguments',
        `The files folder has no ${quoteCut(name, 80)}. Its list action shows what is there.`,
      );
    });
    const stats = await file.stat();
    if (isPlainFile(stats)) return { file, bytes: stats.size };
    await file.close();
    throw notPlain;
  }
}

const folders = attached<Session, { folder?: Folder }>(() => ({}));

export function folderOf({ host, session }: Pick<Call, 'host' | 'session'>): Folder {
  const slot = folders(session);
  if (slot.folder) return slot.folder;
  const folder = new Folder(
    join(host.home, 'files', `${session.since.slice(0, 10)}-${randomUUID().slice(0, 8)}`),
  );
  slot.folder = folder;
  session.onClose(() => folder.tidy());
  return folder;
}
