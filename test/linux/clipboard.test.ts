import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startProcess } from '../../main/desktop/linux/processes.ts';
import { useDriver } from './driver.ts';

const { desktop, driver } = useDriver();
const texts = { short: 'Café 你好 😀\n', long: 'Привет, мир! '.repeat(200_000) };

async function copy(target: string, content: string | Buffer) {
  const file = join(desktop.home, 'copied');
  await writeFile(file, content);
  await startProcess('xclip', ['-selection', 'clipboard', '-t', target, file], { env: desktop.env });
}

async function paste(target: string) {
  await desktop.run('sh', '-c', `xclip -selection clipboard -o -t ${target} > "$HOME/pasted"`);
  return readFile(join(desktop.home, 'pasted'));
}

test('starts empty', async () => {
  expect(await driver.readClipboard()).toEqual({});
});

test.each(['short', 'long'] as const)('%s text goes both ways', async (size) => {
  const text = texts[size];
  await copy('UTF8_STRING', text);
  await expect.poll(async () => (await driver.readClipboard()).text === text).toBe(true);
  await driver.writeClipboard({ text: `${text}!` });
  expect((await paste('UTF8_STRING')).equals(Buffer.from(`${text}!`))).toBe(true);
});

test('a large image goes both ways', async () => {
  const [theirs, ours] = [randomBytes(3_000_000), randomBytes(3_000_000)];
  await copy('image/png', theirs);
  await expect.poll(async () => theirs.equals((await driver.readClipboard()).png ?? Buffer.of())).toBe(true);
  await driver.writeClipboard({ png: ours });
  expect(ours.equals(await paste('image/png'))).toBe(true);
});

test("a password manager's entry is not read", async () => {
  await copy('x-kde-passwordManagerHint', 'secret');
  await expect.poll(() => driver.readClipboard()).toEqual({ concealed: true });
});
