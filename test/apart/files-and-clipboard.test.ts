import { execFileSync, spawn } from 'node:child_process';
import { existsSync, linkSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { useDesktop } from '../support/desktop.ts';
import { useHost, type TestClient } from '../support/host.ts';
import { filesFolder } from './support.ts';

const desktop = useDesktop();
const host = useHost(() => ({ ...desktop.env, OFFHAND_TOOLS: 'all' }));
let client: TestClient;
let folder: string;

beforeAll(() => desktop.cover());
beforeEach(async () => {
  client = await host.connect();
  folder = await filesFolder(client);
});
afterEach(async () => {
  client.close();
  await desktop.expectUndisturbed();
});

describe('files', () => {
  const files = (action: string, args: object) => client.call('files', { action, ...args });

  async function getWhole(name: string) {
    const pages: Buffer[] = [];
    for (let offset: string | undefined = '0'; offset;) {
      const { text } = await files('get', { name, offset: Number(offset) });
      const [, kind, content = ''] = /^(text|base64) (.*)$/m.exec(text)!;
      pages.push(kind === 'text' ? Buffer.from(JSON.parse(content)) : Buffer.from(content, 'base64'));
      offset = /pass offset (\d+)\.$/.exec(text)?.[1];
    }
    return Buffer.concat(pages);
  }

  test('of two puts of one name at once, the second is refused and the first is kept', async () => {
    const results = await Promise.all(
      ['first', 'second'].map((text) => files('put', { name: 'a.txt', text })),
    );

    expect(results.map(({ receipt }) => receipt.outcome)).toEqual(['delivered', 'refused']);
    expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('first');
  });

  test('any bytes come back as they were put, however many pages they take', async () => {
    const unit = fc.oneof(
      fc.uint8Array({ minLength: 1 }),
      fc.string({ unit: 'binary' }),
      fc.constant('\ufeff"\r\n\u0001é😀'),
    );
    await fc.assert(
      fc.asyncProperty(unit, fc.constantFrom(1, 9_000), async (part, times) => {
        const data = Buffer.concat(Array(times).fill(Buffer.from(part)));
        await client.ok('files', {
          action: 'put',
          name: 'data',
          base64: data.toString('base64'),
          replace: true,
        });
        expect(readFileSync(join(folder, 'data')).equals(data)).toBe(true);
        expect((await getWhole('data')).equals(data)).toBe(true);
      }),
      { numRuns: 25 },
    );
  });

  test('a file is replaced only on request', async () => {
    await files('put', { name: 'Résumé 1.txt', text: 'first' });
    expect((await files('put', { name: 'Résumé 1.txt', text: 'second' })).receipt.outcome).toBe('refused');
    expect((await files('list', {})).text).toContain('"Résumé 1.txt" (5 bytes)');
  });

  test.each([
    '../settings.json',
    '/etc/hostname',
    '..',
    '.',
    '',
    'a/b',
    'a\\b',
    'a\0',
    '.profile',
    'x'.repeat(300),
  ])('the name %j is refused', async (name) => {
    for (const action of ['get', 'put']) {
      expect((await files(action, { name, text: 'x' })).receipt).toMatchObject({
        outcome: 'refused',
        code: 'invalid_arguments',
      });
    }
  });

  test('no link leads out of the folder, and a pipe hangs nothing', async () => {
    const outside = join(desktop.home, 'outside');
    writeFileSync(outside, 'private');
    symlinkSync(outside, join(folder, 'soft'));
    linkSync(outside, join(folder, 'hard'));
    execFileSync('mkfifo', [join(folder, 'pipe')]);
    for (const name of ['soft', 'hard', 'pipe']) {
      expect((await files('get', { name })).receipt.code).toBe('access_denied');
      expect((await client.call('clipboard', { action: 'write', file: name })).receipt.code).toBe(
        'access_denied',
      );
      expect((await client.call('browser', { action: 'upload', files: [name] })).receipt.code).toBe(
        'access_denied',
      );
      await client.ok('files', { action: 'put', name, text: 'mine', replace: true });
    }
    renameSync(folder, `${folder}-moved`);
    symlinkSync(desktop.home, folder);
    expect((await files('get', { name: 'outside' })).receipt.code).toBe('access_denied');
    expect(readFileSync(outside, 'utf8')).toBe('private');
  });

  test('each connection has its own folder, which stays only if something is in it', async () => {
    const other = await host.connect();
    const empty = await filesFolder(other);
    await files('put', { name: 'kept.txt', text: 'x' });
    expect((await other.call('files', { action: 'get', name: 'kept.txt' })).isError).toBe(true);
    client.close();
    other.close();
    await expect.poll(() => existsSync(empty)).toBe(false);
    expect(existsSync(join(folder, 'kept.txt'))).toBe(true);
  });
});

describe('clipboard', () => {
  const clipboard = (action: string, args: object = {}) => client.call('clipboard', { action, ...args });
  const paste = (...args: string[]) =>
    execFileSync('xclip', ['-selection', 'clipboard', '-o', ...args], {
      env: desktop.env,
      timeout: 30_000,
      stdio: 'pipe',
    });
  const png = execFileSync('convert', ['-size', '2000x100', 'xc:red', 'png:-']);

  /** The person copies something, in a program that ends when the clipboard is taken from it. */
  async function copy(content: string | Buffer, type: string) {
    const args = ['-quiet', '-selection', 'clipboard', '-t', type];
    spawn('xclip', args, { env: desktop.env, stdio: ['pipe', 'ignore', 'ignore'] }).stdin.end(content);
    await expect.poll(() => paste('-t', type).equals(Buffer.from(content))).toBe(true);
  }

  test('text goes both ways, and stays out of the log', async () => {
    expect((await clipboard('write', { text: 'café 😀\nline' })).receipt.effect).toBe('applied');
    expect(paste().toString()).toBe('café 😀\nline');
    await copy('theirs\ndelivered, applied', 'UTF8_STRING');
    expect((await clipboard('read')).text).toBe('text "theirs\\ndelivered, applied"');
    expect(readFileSync(host.paths.log, 'utf8')).not.toMatch(/café|theirs/);
  });

  test('an image goes both ways: shown within the limits, saved whole', async () => {
    await copy(png, 'image/png');
    const { text, images } = await clipboard('read', { file: 'copied.png' });
    expect([text.split('\n')[0], images[0]!.readUInt32BE(16)]).toEqual(['image 2000x100', 1280]);
    await clipboard('write', { text: 'between' });
    await clipboard('write', { file: 'copied.png' });
    expect(paste('-t', 'image/png').equals(png)).toBe(true);
    expect((await clipboard('write', { base64: 'AAAA' })).receipt.code).toBe('invalid_arguments');
  });

  test('what a password manager has marked is refused', async () => {
    await copy('secret', 'x-kde-passwordManagerHint');
    expect((await clipboard('read')).receipt).toMatchObject({ outcome: 'refused', code: 'access_denied' });
  });

  test("a sandbox's clipboard is not the person's", async () => {
    await copy('theirs', 'UTF8_STRING');
    await client.ok('sandbox', { action: 'open', name: 'work' });
    expect((await clipboard('read', { sandbox: 'work' })).text).toContain('no text');
    await clipboard('write', { sandbox: 'work', text: 'apart' });
    expect([(await clipboard('read', { sandbox: 'work' })).text, paste().toString()]).toEqual([
      'text "apart"',
      'theirs',
    ]);
  });
});
