import { randomBytes } from 'node:crypto';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Failure } from '../../base/failure.ts';
import { poll } from '../../base/waiting.ts';
import { accessibilityVariables, findProgram, processListVariable, startProcess } from '../processes.ts';
import { startWatchdog } from '../watchdog.ts';
import { authorityFile } from './x11/authority.ts';
import { Connection } from './x11/connection.ts';
import { hasCompositor, readText, windowManagerName } from './x11/properties.ts';

export interface PrivateDesktopOptions {
  width?: number;
  height?: number;
  windowManager?: 'openbox' | 'xfwm4';
  compositor?: boolean;
  /** A home of its own, with empty settings, so that no app there hands over to one that the person runs. */
  home?: string;
  /** The environment to build on. */
  env?: NodeJS.ProcessEnv;
}

export interface PrivateDesktop {
  /** The whole environment for a program that is to run on this desktop. */
  env: NodeJS.ProcessEnv;
  close: () => Promise<void>;
}

const startMs = 20_000;

/** Each program's Debian package, then the places where distributions put it. */
const programs = {
  server: ['xvfb', 'Xvfb'],
  sessionBus: ['dbus', 'dbus-daemon'],
  accessibilityBus: [
    'at-spi2-core',
    '/usr/libexec/at-spi-bus-launcher',
    '/usr/lib/at-spi-bus-launcher',
    '/usr/lib/at-spi2-core/at-spi-bus-launcher',
  ],
  openbox: ['openbox', 'openbox'],
  xfwm4: ['xfwm4', 'xfwm4'],
  compositor: ['xcompmgr', 'xcompmgr'],
} as const;
type Program = keyof typeof programs;

/** Variables that would tie an app to the person's own session. */
const sessionVariable =
  /^(DISPLAY|WAYLAND_|DBUS_|AT_SPI_|NO_AT_BRIDGE|GTK_A11Y|SESSION_MANAGER|DESKTOP_S|XDG_(CURRENT_DESKTOP|SESSION_)|XMODIFIERS|(GTK|QT)_IM_MODULE)/;

function pathOf(program: Program, env: NodeJS.ProcessEnv): string {
  const [, ...places] = programs[program];
  return places.map((place) => findProgram(place, env)).find(Boolean) ?? '';
}

function requirePrograms(needed: Program[], env: NodeJS.ProcessEnv): void {
  const missing = needed.filter((program) => !pathOf(program, env)).map((program) => programs[program][0]);
  if (missing.length === 0) return;
  throw new Failure(
    'desktop_unavailable',
    `A private desktop needs packages that are missing. Install them: sudo apt-get install ${missing.join(' ')}`,
  );
}

function environment(base: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(base).filter(([name]) => !sessionVariable.test(name))),
    XAUTHORITY: join(folder, 'Xauthority'),
    XDG_RUNTIME_DIR: folder,
    XDG_SESSION_TYPE: 'x11',
    TMPDIR: join(folder, 'tmp'),
    GDK_BACKEND: 'x11',
    QT_QPA_PLATFORM: 'xcb',
    // GTK 4 spins a core in software OpenGL.
    GSK_RENDERER: 'cairo',
    // GTK 2 has no accessibility without these.
    GTK_MODULES: 'gail:atk-bridge',
    ...accessibilityVariables,
  };
}

function ownHome(home: string, folder: string): NodeJS.ProcessEnv {
  const kinds = ['config', 'cache', 'data', 'state'];
  return {
    HOME: home,
    ...Object.fromEntries(kinds.map((kind) => [`XDG_${kind.toUpperCase()}_HOME`, join(folder, kind)])),
  };
}

function notStarted(what: string): Failure {
  return new Failure('desktop_unavailable', `${what} did not start. Run it in a terminal to see why.`);
}

/** Starts a server that prints its address once it listens. */
async function startServer(program: Program, args: string[], env: NodeJS.ProcessEnv): Promise<string> {
  const path = pathOf(program, env);
  const { child } = await startProcess(path, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  if (child.stdout) {
    const lines = createInterface({ input: child.stdout, signal: AbortSignal.timeout(startMs) });
    for await (const address of lines) return address;
  }
  throw notStarted(path);
}

async function startSession(
  { windowManager, compositor }: Required<Pick<PrivateDesktopOptions, 'windowManager' | 'compositor'>>,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const x = await Connection.open(env);
  // These neither read nor change the person's own settings.
  const own = { XDG_CONFIG_HOME: env.TMPDIR, XDG_CACHE_HOME: env.TMPDIR, GSETTINGS_BACKEND: 'memory' };
  const start = async (program: Program, args: string[], isReady: () => Promise<boolean>): Promise<void> => {
    const path = pathOf(program, env);
    await startProcess(path, args, { env: { ...env, ...own } });
    if (!(await poll(isReady, startMs))) throw notStarted(path);
  };
  const hasBus = async (): Promise<boolean> => (await readText(x, x.root, 'AT_SPI_BUS')) !== '';
  try {
    await start('accessibilityBus', ['--launch-immediately', '--a11y=1'], hasBus);
    const args = windowManager === 'xfwm4' ? ['--compositor=off'] : [];
    await start(windowManager, args, async () => (await windowManagerName(x)) !== undefined);
    if (compositor) await start('compositor', ['-n'], () => hasCompositor(x));
  } finally {
    x.close();
  }
}

/** An invisible X11 desktop with its own buses and window manager. It never outlives this process. */
export async function startPrivateDesktop({
  width = 1280,
  height = 800,
  windowManager = 'openbox',
  compositor = false,
  home,
  env: base = process.env,
}: PrivateDesktopOptions = {}): Promise<PrivateDesktop> {
  const needed: Program[] = ['server', 'sessionBus', 'accessibilityBus', windowManager];
  requirePrograms(compositor ? [...needed, 'compositor'] : needed, base);

  const folder = await mkdtemp(join(tmpdir(), 'offhand-desktop-'));
  const processList = join(folder, 'processes');
  const close = startWatchdog(processList, folder);
  const env = {
    ...environment(base, folder),
    ...(home && ownHome(home, folder)),
    [processListVariable]: processList,
  };
  try {
    const authority = join(folder, 'Xauthority');
    await mkdir(join(folder, 'tmp'));
    await writeFile(authority, authorityFile(randomBytes(16)), { mode: 0o600 });
    const screen = ['-screen', '0', `${width}x${height}x24`, '-dpi', '96', '-s', '0'];
    // Without -noreset, the root window forgets the accessibility bus whenever no client is connected.
    const access = ['-displayfd', '1', '-auth', authority, '-nolisten', 'tcp', '-noreset'];
    const withDisplay = { ...env, DISPLAY: `:${await startServer('server', [...screen, ...access], env)}` };
    const bus = ['--session', '--nofork', '--print-address', `--address=unix:path=${join(folder, 'bus')}`];
    const address = await startServer('sessionBus', bus, withDisplay);
    const session = { ...withDisplay, DBUS_SESSION_BUS_ADDRESS: address };
    await startSession({ windowManager, compositor }, session);
    return { env: session, close };
  } catch (error) {
    await close();
    throw error;
  }
}
