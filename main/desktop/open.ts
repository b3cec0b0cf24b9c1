import type { Desktop } from './port.ts';

export interface OpenDesktop {
  desktop: Desktop;
  /** The variables that lead to it, if it is a private one. */
  privateDesktop?: Record<string, string>;
  close(): Promise<void>;
}

/** The person's own desktop, if the environment has one. Each driver loads only on its platform. */
async function openPersonsDesktop(env: NodeJS.ProcessEnv): Promise<Desktop | undefined> {
  if (process.platform === 'darwin') return (await import('./macos/index.ts')).openMacDesktop({ env });
  return env.DISPLAY ? (await import('./linux/index.ts')).openLinuxDesktop(env) : undefined;
}

/** The given desktop, else the person's, else a private one that ends with it. */
export async function openDesktop(env: NodeJS.ProcessEnv, given?: Desktop): Promise<OpenDesktop> {
  const persons = given ?? (await openPersonsDesktop(env));
  if (persons) return { desktop: persons, close: () => persons.close() };

  const [{ startPrivateDesktop }, { openLinuxDesktop }] = await Promise.all([
    import('./linux/private-desktop.ts'),
    import('./linux/index.ts'),
  ]);
  const session = await startPrivateDesktop({ env });
  try {
    const desktop = await openLinuxDesktop(session.env);
    const privateDesktop = Object.fromEntries(
      ['DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS', 'ACCESSIBILITY_ENABLED'].flatMap((name) => {
        const value = session.env[name];
        return value ? [[name, value]] : [];
      }),
    );
    return { desktop, privateDesktop, close: () => desktop.close().finally(() => session.close()) };
  } catch (error) {
    await session.close();
    throw error;
  }
}
