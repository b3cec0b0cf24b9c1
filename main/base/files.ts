import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export function hasErrorCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.some((code) => code === error.code);
}

/** The file's text with any BOM kept, or nothing if there is no such file. Throws unless it is UTF-8. */
export function readTextFile(file: string): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
  } catch (error) {
    if (hasErrorCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

/** Where a chain of symbolic links ends, whether or not a file is there yet. */
function linkTarget(file: string): string {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return linkTarget(path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)));
}

/** Replaces the content all at once or not at all. Links, owner and mode stay; a new file is 0600. */
export function writeAtomically(file: string, text: string): void {
  const before = fs.statSync(file, { throwIfNoEntry: false });
  const target = linkTarget(file);
  const draft = `${target}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(draft, text, { mode: 0o600, flag: 'wx', flush: true });
    if (before) {
      if (process.getuid?.() === 0) fs.chownSync(draft, before.uid, before.gid);
      fs.chmodSync(draft, before.mode);
    }
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
