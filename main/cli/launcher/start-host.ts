import { spawn } from 'node:child_process';
import fs from 'node:fs';
import type net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from '../../base/command.ts';
import { backgroundSwitch } from '../../base/display.ts';
import { dial } from '../../mcp/wire.ts';
import { prepareHome } from '../../store/home.ts';
import type { Profile } from '../../tools/engine-port.ts';
import type { Context } from '../context.ts';
import { showableApp } from '../installed-app.ts';

const startMs = 30_000;
const pollMs = 15;
/** Settings, and the ways to get other code into the host, are not a client's to choose. */
const withheld = /^(OFFHAND_|OPEN_COMPUTER_USE_|OPEN_ZCODE_CUA_|NODE_OPTIONS$|ELECTRON_)/;

export function hostEnvironment(env: NodeJS.ProcessEnv, home: string): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !withheld.test(name))),
    // A client that expands a variable that is not set passes it on empty, which would hide ~/.Xauthority.
    XAUTHORITY: env.XAUTHORITY || undefined,
    OFFHAND_HOME: home,
  };
}

function hostCommand(context: Context, home: string): Command {
  const app = showableApp(context);
  if (!app) return { command: context.self.command, args: [...context.self.args, 'serve'] };
  const bundle = /^.*\.app(?=\/Contents\/MacOS\/)/.exec(app.command)?.[0];
  const args = [...app.args, backgroundSwitch];
  if (!bundle) return { command: app.command, args };
  // Through Launch Services the app holds its own permissions, not those of the client that started it.
  return {
    command: '/usr/bin/open',
    args: ['-g', '-n', '--env', `OFFHAND_HOME=${home}`, bundle, '--args', ...args],
  };
}

/** Starts a host that outlives us. Gives a way to ask why it failed, which has no answer while all is well. */
function startHost(context: Context, home: string): () => string | undefined {
  const { command, args } = hostCommand(context, home);
  const logFile = path.join(home, 'host.log');
  const log = fs.openSync(logFile, 'w', 0o600);
  const env = hostEnvironment(context.env, home);
  const child = spawn(command, args, {
    cwd: os.homedir(),
    env,
    detached: true,
    stdio: ['ignore', 'ignore', log],
  });
  fs.closeSync(log);
  let failure: string | undefined;
  child.on('error', (error) => (failure = error.message));
  child.on('exit', (code, signal) => {
    if (code === 0) return;
    const said = fs.existsSync(logFile) ? fs.readFileSync(logFile, 'utf8').trim().slice(-1_000) : '';
    failure = said.replace(/^error: /, '') || `it ended with ${signal ?? `code ${code}`}.`;
  });
  child.unref();
  return () => failure;
}

/** Connects to the host, and starts it first if none is running. */
export async function reachHost(profile: Profile, context: Context): Promise<net.Socket> {
  const paths = prepareHome(context.env);
  const socketPath = profile === 'zcode' ? paths.zcodeSocket : paths.socket;
  const running = await dial(socketPath);
  if (running) return running;

  const failure = startHost(context, paths.home);
  for (const deadline = Date.now() + startMs; Date.now() < deadline; await sleep(pollMs)) {
    // Read before dialling: a host that lost to another one fails only once that one is serving.
    const cause = failure();
    const socket = await dial(socketPath);
    if (socket) return socket;
    if (cause) throw new Error(`Offhand could not start: ${cause}`);
  }
  throw new Error(
    `Offhand did not start within ${startMs / 1000} s. Run \`offhand doctor\` to find out why.`,
  );
}
