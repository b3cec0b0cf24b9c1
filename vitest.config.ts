import { globSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

const include = ['test/**/*.test.ts'];

/** Only Linux has private desktops. Elsewhere these tests would fail, or work on the person's own. */
function testsThatNeedLinux(): string[] {
  const sign = /support\/(desktop|app)\.ts|desktop\/linux\/|\b(useDesktop|useHost|startHost|newUser)\(/;
  const files = globSync(include).filter((file) => sign.test(readFileSync(file, 'utf8')));
  console.warn(`Leaving out ${files.length} test files that need Linux.`);
  return files;
}

export default defineConfig({
  test: {
    include,
    exclude: process.platform === 'linux' ? [] : testsThatNeedLinux(),
    globalSetup: ['test/support/build.ts'],
    setupFiles: ['test/support/seed.ts'],
    // Each file runs real apps on a desktop of its own, so two at once fill a small machine.
    maxWorkers: 2,
    testTimeout: 90_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 15_000, interval: 50 } },
  },
});
