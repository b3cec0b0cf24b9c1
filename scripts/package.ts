// Packages the built app into release/. Options go to electron-builder.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

// A Linux package reuses the Electron that set-up fetched. A universal Mac app needs two, which electron-builder gets.
const electron =
  process.platform === 'linux'
    ? [
        '-c.electronDist=.tools/electron',
        `-c.electronVersion=${readFileSync('.tools/electron/version', 'utf8').trim()}`,
      ]
    : [];
execFileSync(
  'node_modules/.bin/electron-builder',
  ['--publish=never', ...electron, ...process.argv.slice(2)],
  { stdio: 'inherit' },
);
