import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { Failure } from '../../base/failure.ts';
import { limits } from '../../base/limits.ts';
import { findProgram, processListVariable, startProcess } from '../processes.ts';
import { startWatchdog } from '../watchdog.ts';
import { connect, type BrowserConnection } from './connection.ts';
import { pipeTransport } from './transports.ts';

export interface LaunchOptions {
  env: NodeJS.ProcessEnv;
  /** Gives it a window on the display in `env`. Only for a desktop where no person works. */
  headed?: boolean;
}

const startMs = 30_000;
const commands = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'microsoft-edge',
  'brave-browser',
];
const macApps = ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser'];

const flags = [
  '--remote-debugging-pipe',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-breakpad',
  '--disable-extensions',
  '--disable-smooth-scrolling',
  '--mute-audio',
  // Asking the system's keychain would put a prompt in front of the person.
  '--password-store=basic',
  '--use-mock-keychain',
  // On macOS, a Chrome that is killed leaves a clone of its whole bundle behind. The media router searches the
  // local network.
  '--disable-features=MacAppCodeSignClone,MediaRouter',
  // Every tab is being worked in, not only the one in front.
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-back-forward-cache',
  // Chromium's sandbox cannot run as root. --test-type hides the bar that says so.
  ...(process.getuid?.() === 0 ? ['--no-sandbox', '--test-type'] : []),
];

/** Neither offers to save passwords nor to translate: those bubbles take the page's input. */
const preferences = { credentials_enable_service: false, translate: { enabled: false } };

function findChromium(env: NodeJS.ProcessEnv): string {
  const bundles = ['/Applications', join(homedir(), 'Applications')].flatMap((folder) =>
    macApps.map((name) => join(folder, `${name}.app`, 'Contents', 'MacOS', name)),
  );
  const program = [...commands, ...bundles].map((name) => findProgram(name, env)).find(Boolean);
  if (program) return program;
  throw new Failure(
    'app_not_found',
    'No Chromium, Chrome, Edge or Brave is installed. Ask the person to install one.',
  );
}

/** Starts a Chromium with an empty profile. Neither outlives this process, and no port is opened. */
export async function launchChromium({ env, headed }: LaunchOptions): Promise<BrowserConnection> {
  const program = findChromium(env);
  const folder = await mkdtemp(join(tmpdir(), 'offhand-browser-'));
  const processList = join(folder, 'processes');
  const close = startWatchdog(processList, folder);
  try {
    const profile = join(folder, 'profile');
    await mkdir(join(profile, 'Default'), { recursive: true });
    await writeFile(join(profile, 'Default', 'Preferences'), JSON.stringify(preferences));
    const look = headed
      ? ['--start-maximized', '--force-renderer-accessibility', '--disable-gpu']
      : ['--headless'];
    const { pid, child } = await startProcess(
      program,
      [...flags, ...look, `--user-data-dir=${profile}`, 'about:blank'],
      {
        env: { ...env, TMPDIR: folder, [processListVariable]: processList },
        stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
      },
    );
    child.once('exit', () => void close());
    const { 3: toBrowser, 4: fromBrowser } = child.stdio;
    if (!(toBrowser instanceof Writable && fromBrowser instanceof Readable))
      throw new Error('The pipes are missing.');
    const browser = await connect(pipeTransport(toBrowser, fromBrowser), startMs).catch(() => {
      throw new Failure('app_not_responding', `${program} did not start. Run it in a terminal to see why.`);
    });
    const viewport = headed ? undefined : { width: limits.imageLongEdge, height: limits.imageShortEdge };
    const app = { pid, name: 'Chromium', id: 'chromium', aliases: ['chrome', 'browser'] };
    return { browser, app, attached: false, viewport, close };
  } catch (error) {
    await close();
    throw error;
  }
}
