import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { dayMs } from '../base/time.ts';

/** Saves a result's image where only the person can read it, and clears away those of over a day ago. */
export function saveImage(home: string, image: { data: string; mimeType: string }): string {
  const folder = path.join(home, 'images');
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of fs.readdirSync(folder)) {
    const savedAt = /^(\d+)-[0-9a-f]{4}\.\w+$/.exec(name)?.[1];
    if (savedAt && Number(savedAt) < Date.now() - dayMs) fs.rmSync(path.join(folder, name), { force: true });
  }
  const file = path.join(
    folder,
    `${Date.now()}-${randomBytes(2).toString('hex')}.${path.basename(image.mimeType)}`,
  );
  fs.writeFileSync(file, image.data, { encoding: 'base64', mode: 0o600 });
  return file;
}
