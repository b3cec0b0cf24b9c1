import { isWayland } from '../../base/display.ts';
import { messageOf } from '../../base/failure.ts';
import type { Check } from '../port.ts';
import type { Connection } from './x11/connection.ts';
import { windowManagerName } from './x11/properties.ts';

const extensions = [
  'composite',
  'damage',
  'fixes',
  'randr',
  'res',
  'shape',
  'xinput',
  'xkb',
  'xtest',
] as const;

/** The server is asked too, since many clients start Offhand without the session's variables. */
async function serverCheck(x: Connection, env: NodeJS.ProcessEnv): Promise<Check> {
  const name = 'X server';
  const { present } = await x.ask<{ present: number }>((client, reply) =>
    client.QueryExtension('XWAYLAND', reply),
  );
  if (!present && !isWayland(env)) return { name, status: 'ok', detail: `Connected to ${env.DISPLAY}.` };
  const detail =
    'This is a Wayland session. Offhand sees only the apps that run through XWayland, and can neither capture a display nor hear Escape in other apps. Log in to an X11 session.';
  return { name, status: 'warning', detail };
}

function windowManagerCheck(name: string | undefined): Check {
  if (name !== undefined)
    return { name: 'Window manager', status: 'ok', detail: `${name || 'One'} is running.` };
  const detail = 'None is running, so windows cannot be listed. Start one, such as Openbox.';
  return { name: 'Window manager', status: 'failed', detail };
}

export async function displayChecks(x: Connection, env: NodeJS.ProcessEnv): Promise<Check[]> {
  try {
    await x.sync();
    await Promise.all(extensions.map((name) => x.extension(name)));
    return [await serverCheck(x, env), windowManagerCheck(await windowManagerName(x))];
  } catch (error) {
    return [{ name: 'X server', status: 'failed', detail: messageOf(error) }];
  }
}
