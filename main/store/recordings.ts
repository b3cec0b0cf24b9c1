import fs from 'node:fs/promises';
import path from 'node:path';
import { writeAtomically } from '../base/files.ts';
import { dayMs } from '../base/time.ts';

/** The content of a recording's `recording.json`. Times are milliseconds from its start. */
export interface Manifest {
  version: 1;
  app: string;
  title: string;
  startedAt: string;
  fps: number;
  durationMs: number;
  /** Why it ended. Missing while it runs, and after a crash. */
  ended?: string;
  /** A frame shows until the next one: repeats are not stored. */
  frames: { atMs: number; file: string }[];
  actions: { atMs: number; summary: string }[];
}

export const recordingLimits = {
  seconds: 600,
  atOnce: 4,
  bytesEach: 100_000_000,
  /** Older recordings make way when a new one starts. */
  bytesKept: 500_000_000,
  daysKept: 7,
};

const folderName = /^(\d{13})-\w{6}$/;

async function sizeOf(folder: string): Promise<number> {
  const files = await fs.readdir(folder);
  const stats = await Promise.all(files.map((file) => fs.stat(path.join(folder, file))));
  return stats.reduce((sum, { size }) => sum + size, 0);
}

async function prune(root: string, inUse: string[]): Promise<void> {
  const oldest = Date.now() - recordingLimits.daysKept * dayMs;
  let bytes = 0;
  for (const name of (await fs.readdir(root)).sort().reverse()) {
    const startedAt = folderName.exec(name)?.[1];
    const folder = path.join(root, name);
    if (!startedAt || inUse.includes(folder)) continue;
    // Another recording that starts now may be clearing the same folder.
    bytes += await sizeOf(folder).catch(() => 0);
    if (bytes > recordingLimits.bytesKept || Number(startedAt) < oldest)
      await fs.rm(folder, { recursive: true, force: true });
  }
}

/** One recording's folder, which only the person can read. */
export class RecordingFolder {
  readonly path: string;
  readonly manifest: Manifest;
  #bytes = 0;

  private constructor(folder: string, manifest: Manifest) {
    this.path = folder;
    this.manifest = manifest;
  }

  static async create(
    home: string,
    facts: Pick<Manifest, 'app' | 'title' | 'fps'>,
    inUse: string[],
  ): Promise<RecordingFolder> {
    const root = path.join(home, 'recordings');
    await fs.mkdir(root, { recursive: true, mode: 0o700 });
    await prune(root, inUse);
    const startedAt = new Date().toISOString();
    const manifest: Manifest = { version: 1, ...facts, startedAt, durationMs: 0, frames: [], actions: [] };
    const folder = new RecordingFolder(await fs.mkdtemp(path.join(root, `${Date.now()}-`)), manifest);
    folder.save();
    return folder;
  }

  /** False if the recording has no room for it. */
  async addFrame(atMs: number, png: Buffer): Promise<boolean> {
    this.#bytes += png.length;
    if (this.#bytes > recordingLimits.bytesEach) return false;
    const file = `${String(atMs).padStart(6, '0')}.png`;
    await fs.writeFile(path.join(this.path, file), png, { mode: 0o600 });
    this.manifest.frames.push({ atMs, file });
    return true;
  }

  readFrame(file: string): Promise<Buffer> {
    return fs.readFile(path.join(this.path, file));
  }

  save(): void {
    writeAtomically(path.join(this.path, 'recording.json'), `${JSON.stringify(this.manifest, null, 2)}\n`);
  }
}
