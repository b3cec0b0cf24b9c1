import path from 'node:path';
import { app } from 'electron';
import type { Command } from '../base/command.ts';
import { displaySwitches } from '../base/display.ts';
import { builtFile } from './files.ts';

/** The words meant for the `offhand` command: none when it is the app that is wanted. */
export function commandWords(): string[] {
  const words = process.argv.slice(1).filter((word) => word !== '--no-sandbox');
  // From a checkout, the first word that is no switch names the app's folder.
  if (process.defaultApp) words.splice(0, 1 + words.findIndex((word) => !word.startsWith('-')));
  const start = words.findIndex((word) => /^(--help$|--version$|-[hV]$|[^-])/.test(word));
  return start === -1 ? [] : words.slice(start);
}

function thisProgram(): Command {
  const sandbox = app.commandLine.hasSwitch('no-sandbox') ? ['--no-sandbox'] : [];
  return { command: process.execPath, args: process.defaultApp ? [...sandbox, app.getAppPath()] : sandbox };
}

/** How to start the menu-bar app. */
export function appCommand(): Command {
  const { command, args } = thisProgram();
  return { command, args: [...displaySwitches, ...args] };
}

/** How a client runs `offhand`. A checkout that Node started says so with `--node`, and Node is lighter. */
export function clientCommand(): Command {
  if (process.platform === 'darwin' && app.isPackaged) {
    return { command: path.join(process.resourcesPath, 'bin/offhand'), args: [] };
  }
  const node = app.commandLine.getSwitchValue('node');
  return node && process.defaultApp ? { command: node, args: [builtFile('offhand.js')] } : thisProgram();
}
