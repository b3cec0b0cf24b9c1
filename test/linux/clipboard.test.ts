import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Connection } from '../../main/desktop/linux/x11/connection.ts';
import { readNumbers, readText } from '../../main/desktop/linux/x11/properties.ts';
import { startProcess } from '../../main/desktop/processes.ts';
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

test('answers the targets that every owner must', async () => {
  await driver.writeClipboard({ text: 'one of two' });
  expect(String(await paste('TARGETS'))).toContain('TARGETS\nMULTIPLE\nTIMESTAMP\n');
  expect(Number(await paste('TIMESTAMP'))).toBeGreaterThan(0);

  const x = await Connection.open(desktop.env);
  const names = [
    'CLIPBOARD',
    'MULTIPLE',
    'ATOM_PAIR',
    'PAIRS',
    'UTF8_STRING',
    'FIRST',
    'image/png',
    'SECOND',
  ];
  const [clipboard, multiple, type, list, ...pairs] = await Promise.all(names.map((name) => x.atom(name)));
  x.client.ChangeProperty(0, x.mailbox, list!, type!, 32, pairs);
  x.client.ConvertSelection(x.mailbox, clipboard!, multiple!, list!, 0);
  await expect.poll(() => readNumbers(x, x.mailbox, 'PAIRS')).toEqual(pairs.with(2, 0));
  expect(await readText(x, x.mailbox, 'FIRST')).toBe('one of two');
  x.close();
});

test("a password manager's entry is not read", async () => {
  await copy('x-kde-passwordManagerHint', 'secret');
  await expect.poll(() => driver.readClipboard()).toEqual({ concealed: true });
});
