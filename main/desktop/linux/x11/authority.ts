import { readFile } from 'node:fs/promises';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';

const scheme = 'MIT-MAGIC-COOKIE-1';
const anyAddress = 0xffff;

/** An Xauthority file that opens any display with the cookie. */
export function authorityFile(cookie: Buffer): Buffer {
  const word = (value: number): Buffer => Buffer.from([value >> 8, value & 0xff]);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from(scheme), cookie];
  return Buffer.concat([word(anyAddress), ...fields.flatMap((field) => [word(field.length), field])]);
}

/** The `x11` package looks only at this process's own XAUTHORITY, and each desktop has another. */
export async function credentials(
  env: NodeJS.ProcessEnv,
  displayNumber: string,
): Promise<{ name: string; data: string }> {
  const path = env.XAUTHORITY ?? join(env.HOME ?? homedir(), '.Xauthority');
  const file = await readFile(path).catch(() => Buffer.alloc(0));
  let offset = 0;
  const word = (): number => ((offset += 2) <= file.length ? file.readUInt16BE(offset - 2) : 0);
  const field = (): string => {
    const length = word();
    return file.toString('latin1', offset, (offset += length));
  };
  while (offset < file.length) {
    const [family, address, display, name, data] = [word(), field(), field(), field(), field()];
    const isForThisHost = family === anyAddress || address === hostname();
    if (isForThisHost && name === scheme && ['', displayNumber].includes(display)) return { name, data };
  }
  return { name: '', data: '' };
}
