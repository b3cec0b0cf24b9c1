// Becomes the menu-bar app where there is a display. Without one, or given options, becomes `offhand serve`.
import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { hasDisplay } from '../main/base/display.ts';
import { checkoutApp } from '../main/cli/checkout-app.ts';

const options = process.argv.slice(2);
const wantsApp = hasDisplay(process.env) && options.length === 0;
if (wantsApp) execFileSync(process.execPath, ['scripts/set-up.ts', 'electron'], { stdio: 'inherit' });

const serve = { command: process.execPath, args: [resolve('dist/offhand.js'), 'serve', ...options] };
const { command, args } = (wantsApp && checkoutApp(resolve('dist'))) || serve;
// Editors built on Electron set this in their terminals, and it would turn the app into a plain Node.
delete process.env.ELECTRON_RUN_AS_NODE;
process.execve?.(command, [command, ...args], process.env);
