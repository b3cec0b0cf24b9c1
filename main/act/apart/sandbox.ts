import { attached } from '../../base/attached.ts';
import { Failure } from '../../base/failure.ts';
import { count, quote } from '../../base/quote.ts';
import { observed, sending, type Call, type Reply } from '../../session/call.ts';
import { createDesk, type Desk } from '../../session/desk.ts';
import { folderOf } from '../../session/folder.ts';
import { closeDesk, openDesk, ownDesk, ownDesks } from '../../session/own-desks.ts';
import { applied, closed } from '../pipeline/done.ts';

/** The environment in which a program runs on that sandbox's display. */
export const sandboxEnvironment = attached<Desk, NodeJS.ProcessEnv>(() => ({}));

export async function openSandbox(
  call: Call,
  args: { name?: string; width?: number; height?: number },
): Promise<Reply> {
  if (process.platform !== 'linux') {
    throw new Failure(
      'unsupported',
      'Sandboxes need Linux. To work apart from this Mac, use browser, or ask the person to add a Linux machine to this client with the command: ssh HOST offhand mcp',
    );
  }
  const { width = 1280, height = 768 } = args;
  const home = folderOf(call).path;
  const { name } = await openDesk(call, { name: args.name, stem: 'sandbox' }, async (chosen) => {
    const { openPrivateDesktop } = await import('../../desktop/open.ts');
    const { desktop, env, close } = await openPrivateDesktop({ width, height, home });
    const desk = createDesk('sandbox', desktop, chosen);
    Object.assign(sandboxEnvironment(desk), env);
    return { desk, close };
  });
  return applied(
    call,
    `open sandbox ${name} (${width}x${height})`,
    `Start apps with open_app, and address them as "${name}/<app>". Their home is the files folder, ${quote(home)}, which outlasts the sandbox.`,
  );
}

export async function listSandboxes({ session }: Call): Promise<Reply> {
  const lines = ownDesks(session, 'sandbox').map(async ({ name, desktop }) => {
    const { displays, windows } = await desktop.scene();
    return `${name} ${displays.map(({ frame }) => `${frame.width}x${frame.height}`).join()}, ${count(windows.length, 'window')}`;
  });
  return observed((await Promise.all(lines)).join('\n') || 'This connection has no sandbox.');
}

export async function closeSandbox(call: Call, name: string | undefined): Promise<Reply> {
  const desk = ownDesk(call.session, 'sandbox', name);
  await sending(call.trace, () => closeDesk(call.session, desk));
  return closed(call, `close sandbox ${desk.name} and its apps`);
}
