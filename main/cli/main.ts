#!/usr/bin/env node
import fs from 'node:fs';
import { runCli } from './program.ts';

const self = { command: process.execPath, args: [fs.realpathSync(process.argv[1] ?? '')] };
process.exit(await runCli(process.argv.slice(2), { self }));
