#!/usr/bin/env node
import fs from 'node:fs';
import path from 'node:path';
import { checkoutApp } from './checkout-app.ts';
import { runCli } from './program.ts';

const script = fs.realpathSync(process.argv[1] ?? '');
const self = { command: process.execPath, args: [script] };
process.exit(await runCli(process.argv.slice(2), { self, app: checkoutApp(path.dirname(script)) }));
