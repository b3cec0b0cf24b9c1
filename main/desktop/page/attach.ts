import { execFile } from 'node:child_process';
import { readdir, readlink } from 'node:fs/promises';
import { promisify } from 'node:util';
import { z } from 'zod';
import { Failure } from '../../base/failure.ts';
import { plain } from '../../base/quote.ts';
import { processFile } from '../processes.ts';
import type { App } from '../scene.ts';
import { connect, type BrowserConnection } from './connection.ts';
import { withoutStandingEmulation } from './focus-emulation.ts';
import { socketTransport } from './transports.ts';

const answerMs = 2_000;
const attachMs = 15_000;
const Version = z.object({ webSocketDebuggerUrl: z.url() });

/** /proc writes addresses as hexadecimal words in the machine's byte order. */
const loopbacks = new Map([
  ['0100007F', '127.0.0.1'],
  ['00000000000000000000000001000000', '[::1]'],
]);
const listening = '0A';

async function listenersOnLinux(pid: number): Promise<string[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  const files = await Promise.all(
    descriptors.map((name) => readlink(`/proc/${pid}/fd/${name}`).catch(() => '')),
  );
  const sockets = `${processFile(pid, 'net/tcp')}${processFile(pid, 'net/tcp6')}`.split('\n');
  return sockets.flatMap((line) => {
    const { 1: local = '', 3: state, 9: inode } = line.trim().split(/\s+/);
    const [address = '', port = ''] = local.split(':');
    const host = loopbacks.get(address);
    return host && state === listening && files.includes(`socket:[${inode}]`)
      ? [`${host}:${Number.parseInt(port, 16)}`]
      : [];
  });
}

async function listenersOnMac(pid: number): Promise<string[]> {
  const args = ['-a', '-p', String(pid), '-iTCP', '-sTCP:LISTEN', '-nP', '-Fn'];
  // It fails when it finds nothing.
  const found = await promisify(execFile)('/usr/sbin/lsof', args, { timeout: answerMs }).catch(
    () => undefined,
  );
  return found?.stdout.match(/(?<=^n)(127\.0\.0\.1|\[::1\]):\d+$/gm) ?? [];
}

async function endpointAt(host: string): Promise<string | undefined> {
  try {
    const response = await fetch(`http://${host}/json/version`, {
      redirect: 'error',
      signal: AbortSignal.timeout(answerMs),
    });
    // Only its path is believed, so that the answer cannot lead to another process or machine.
    return `ws://${host}${new URL(Version.parse(await response.json()).webSocketDebuggerUrl).pathname}`;
  } catch {
    return undefined; // The app listens there for something else.
  }
}

/** Reaches a Chromium or Electron app through the debugging port that its own process holds on loopback. */
export async function attachChromium(app: App): Promise<BrowserConnection> {
  const hosts = await (process.platform === 'darwin' ? listenersOnMac : listenersOnLinux)(app.pid);
  const endpoint = (await Promise.all(hosts.map(endpointAt))).find(Boolean);
  if (!endpoint) {
    throw new Failure(
      'unsupported',
      `${plain(app.name)} has no debugging port. It must be started with --remote-debugging-port=0, and Chrome also with a --user-data-dir of its own. The ordinary tools work in it without one.`,
    );
  }
  const browser = await socketTransport(endpoint, attachMs)
    .then((socket) => connect(withoutStandingEmulation(socket), attachMs))
    .catch(() => {
      throw new Failure(
        'app_not_responding',
        `${plain(app.name)} did not answer. One of its tabs may be frozen or showing a dialog.`,
      );
    });
  return { browser, app, attached: true, close: () => browser.close() };
}
