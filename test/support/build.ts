import { execFileSync } from 'node:child_process';

/** Tests run the program that ships, so it is built first. That takes no time while it is current. */
export function setup() {
  // Vitest's own value would give the panel React's development build.
  const env = { ...process.env, NODE_ENV: 'production' };
  execFileSync(process.execPath, ['scripts/set-up.ts', 'build'], { env, stdio: 'inherit' });
}
