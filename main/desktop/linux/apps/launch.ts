import { homedir } from 'node:os';
import { basename, isAbsolute } from 'node:path';
import { Failure, messageOf } from '../../../base/failure.ts';
import { accessibilityVariables, findProgram, startProcess } from '../../processes.ts';
import type { Launch } from '../../scene.ts';
import type { Catalog } from './catalog.ts';
import { commandLine } from './desktop-entry.ts';

/** Linux has no common way to ask an app that is already running for another window or process. */
const newInstanceFlags: [program: RegExp, flag: string][] = [
  [/^(chromium|google-chrome|brave|microsoft-edge|firefox|code$)/, '--new-window'],
  [/^mousepad$/, '--disable-server'],
  [/^featherpad$/, '--standalone'],
];
const chromiumBrowser = /^(chromium|google-chrome|brave|microsoft-edge)/;

function flagsFor(program: string, { newInstance }: Launch): string[] {
  const flags = newInstanceFlags
    .filter(([name]) => newInstance && name.test(program))
    .map(([, flag]) => flag);
  return chromiumBrowser.test(program) ? [...flags, '--force-renderer-accessibility'] : flags;
}

export async function launchApp(request: Launch, catalog: Catalog, base: NodeJS.ProcessEnv): Promise<number> {
  const { app, documents } = request;
  await catalog.refresh();
  const entry = isAbsolute(app) ? undefined : catalog.find(app);
  const given = [...flagsFor(entry?.program ?? basename(app), request), ...request.args];
  const [name = '', ...args] = entry ? commandLine(entry, given, documents) : [app, ...given, ...documents];
  const program = entry || isAbsolute(app) ? findProgram(name, base) : undefined;
  if (!program) {
    const message = `${JSON.stringify(name)} is no installed app or program. Search with list_apps and a query.`;
    throw new Failure('app_not_found', message);
  }
  const env = {
    // What Electron set for us would change how another Electron app starts.
    ...Object.fromEntries(Object.entries(base).filter(([key]) => !/^(ELECTRON_|CHROME_DESKTOP)/.test(key))),
    ...accessibilityVariables,
    // A launch at time 0 asks the window manager not to focus the window.
    DESKTOP_STARTUP_ID: `offhand-${process.pid}-${Date.now()}_TIME0`,
  };
  try {
    return (await startProcess(program, args, { env, cwd: entry?.folder ?? base.HOME ?? homedir() })).pid;
  } catch (error) {
    throw new Failure(
      'app_not_found',
      `${program} could not be started (${messageOf(error)}). Reinstall it.`,
    );
  }
}
