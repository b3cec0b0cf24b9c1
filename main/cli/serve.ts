import readline from 'node:readline/promises';
import { shellLine } from '../base/command.ts';
import { startBridge, type Bridge } from '../bridge.ts';
import { serverEntry, serverName } from '../clients/entry.ts';
import type { Context } from './context.ts';
import { installedApp } from './installed-app.ts';

function announce(bridge: Bridge, { env, self }: Context): void {
  const { privateDesktop, problems } = bridge.status();
  const entry = serverEntry(self, env);
  const paragraphs = [
    `Offhand is serving ${bridge.paths.socket} (pid ${process.pid}).`,
    `Paste this into your MCP client's configuration, or run \`offhand install CLIENT\`:`,
    JSON.stringify({ mcpServers: { [serverName]: entry } }, undefined, 2),
  ];
  if (privateDesktop) {
    const assignments = Object.entries(privateDesktop).map(([name, value]) => `${name}=${value}`);
    paragraphs.push(
      'There is no display, so this is a private desktop. Clients start apps there with open_app, and you with:',
      `  ${shellLine(['env', ...assignments])} APP`,
    );
  } else if (bridge.settings.current.appAccess === 'ask') {
    paragraphs.push(
      'App access is "ask", and `serve` has nobody to ask: apps that are not approved yet are refused.\nSet OFFHAND_APP_ACCESS to opened or all to allow more.',
    );
  }
  console.log(paragraphs.join('\n\n'));
  for (const problem of problems) console.error(`warning: ${problem}`);
}

async function confirmResume(): Promise<boolean> {
  const terminal = readline.createInterface({
    input: process.stdin,
    output: process.stderr,
    terminal: false,
  });
  const answer = await terminal.question('\nYou stopped Offhand. Let agents act again? [y/N] ');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function reportStop({ latch }: Bridge, resume: boolean): Promise<void> {
  if (!latch.stopped) return;
  if (resume && (await confirmResume())) {
    latch.resume();
    console.log('Resumed.');
  } else {
    console.log(
      '\nOffhand is stopped and refuses every call. To resume, run `offhand serve --resume` instead.',
    );
  }
}

export async function serve({ resume = false }, context: Context): Promise<void> {
  if (resume && !process.stdin.isTTY) {
    throw new Error('Only you can resume Offhand, so --resume must be run and confirmed at a terminal.');
  }
  // Listening from the outset, so that a signal during the start leaves nothing behind either.
  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  // Node would end the host, and with it every client's sandboxes and browsers. Electron only reports it too.
  process.on('unhandledRejection', (error) => console.error(error));
  const bridge = await startBridge({ env: context.env, app: installedApp(context) });
  announce(bridge, context);
  await Promise.race([signalled, reportStop(bridge, resume)]);
  await signalled;
  await bridge.close();
}
