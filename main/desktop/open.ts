import type { PrivateDesktop, PrivateDesktopOptions } from './linux/private-desktop.ts';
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

/** A private desktop with its driver, and the environment for programs that are to run on it. */
export async function openPrivateDesktop(
  options: PrivateDesktopOptions,
): Promise<PrivateDesktop & { desktop: Desktop }> {
  const [{ startPrivateDesktop }, { openLinuxDesktop }] = await Promise.all([
    import('./linux/private-desktop.ts'),
    import('./linux/index.ts'),
  ]);
  const { env, close } = await startPrivateDesktop(options);
  try {
    const desktop = await openLinuxDesktop(env);
    return { desktop, env, close: () => desktop.close().finally(close) };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The given desktop, else the person's, else a private one that ends with it. */
export async function openDesktop(env: NodeJS.ProcessEnv, given?: Desktop): Promise<OpenDesktop> {
  const persons = given ?? (await openPersonsDesktop(env));
  if (persons) return { desktop: persons, close: () => persons.close() };

  const { desktop, close, env: own } = await openPrivateDesktop({ env });
  const privateDesktop = Object.fromEntries(
    ['DISPLAY', 'XAUTHORITY', 'DBUS_SESSION_BUS_ADDRESS', 'ACCESSIBILITY_ENABLED'].flatMap((name) => {
      const value = own[name];
      return value ? [[name, value]] : [];
    }),
  );
  return { desktop, privateDesktop, close };
}
