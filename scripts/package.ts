// Packages the built app into release/. Options go to electron-builder.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import canvas from '@napi-rs/canvas/package.json' with { type: 'json' };

process.chdir(join(import.meta.dirname, '..'));

function run(command: string, args: string[]): void {
  execFileSync(command, args, { stdio: 'inherit' });
}

const options = ['--publish=never', ...process.argv.slice(2)];
if (process.platform === 'darwin') {
  // npm installs native code for this Mac's processor alone, and a universal app needs both.
  const halves = ['arm64', 'x64'].map((arch) => `@napi-rs/canvas-darwin-${arch}@${canvas.version}`);
  run('npm', ['install', '--no-save', '--force', '--ignore-scripts', ...halves]);
  run('scripts/build-native.sh', ['--universal']);
  // A workflow passes a secret that is not set as an empty string, which electron-builder takes for a path.
  for (const [name, value] of Object.entries(process.env)) if (!value) delete process.env[name];
  // The hardened runtime would refuse the app's own libraries, which an ad-hoc signature ties to no team.
  if (!process.env.CSC_LINK && !process.env.CSC_NAME)
    options.push('-c.mac.identity=-', '-c.mac.hardenedRuntime=false');
} else {
  const version = readFileSync('.tools/electron/version', 'utf8').trim();
  options.push('-c.electronDist=.tools/electron', `-c.electronVersion=${version}`);
}
run('node_modules/.bin/electron-builder', options);
