import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { HelperProcess } from '../../main/desktop/macos/helper-process.ts';
import { run } from '../support/host.ts';
import { hasStandIns, program } from './mac/session.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
// electron-builder's own loader and validator, as it runs them before a build.
const builder = createRequire(import.meta.url)('app-builder-lib/out/util/config/config.js');
const validate = (config: object) => builder.validateConfiguration(config, { isEnabled: false });

test("the electron-builder configuration fits electron-builder's schema", async () => {
  const config = await builder.getConfig(root, null, null);
  await expect(validate(config)).resolves.toBeUndefined();
  await expect(validate({ ...config, mac: { ...config.mac, hardenedRuntim: true } })).rejects.toThrow('mac');
});

test('the Mac app is universal, hardened, out of the Dock, and entitled to nothing but JIT', async () => {
  const { mac } = await builder.getConfig(root, null, null);
  expect(mac).toMatchObject({
    target: [{ target: 'dmg', arch: 'universal' }],
    hardenedRuntime: true,
    minimumSystemVersion: '14.0',
    extendInfo: { LSUIElement: true },
    extraResources: [{ from: 'native/.build/bin', to: 'bin' }],
  });
  for (const file of [mac.entitlements, mac.entitlementsInherit]) {
    const keys = readFileSync(`${root}${file}`, 'utf8').match(/(?<=<key>)[^<]+/g);
    expect(keys).toEqual(['com.apple.security.cs.allow-jit']);
  }
});

test('the Swift sources pass swift format lint', async () => {
  const words = ['format', 'lint', '--strict', '--recursive', 'Package.swift', 'Sources', 'StandIns'];
  const lint = await run({ command: `${root}scripts/swift.sh`, args: [] }, words, process.env);
  expect(lint).toEqual({ code: 0, stdout: '', stderr: '' });
});

test.skipIf(hasStandIns)(
  'on a Mac, the helper finds every undocumented call and reads the desktop',
  async () => {
    const helper = new HelperProcess({ path: program('offhand-helper'), env: process.env });
    onTestFinished(() => helper.close());
    expect((await helper.call('status', undefined)).result.missingSymbols).toEqual([]);
    const { result: scene } = await helper.call('scene', undefined);
    expect(scene.apps.map(({ id }) => id)).toContain('com.apple.finder');
    expect(scene.currentSpaces).not.toEqual([]);
    expect((await helper.call('layout', undefined)).result.at(-1)?.plain).toContain('a');
  },
);
