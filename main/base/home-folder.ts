import os from 'node:os';
import path from 'node:path';

/** The state folder's absolute path. Client configs pass through no shell, so a tilde is expanded here. */
export function homeFolder(env: NodeJS.ProcessEnv): string {
  return path.resolve(
    (env.OFFHAND_HOME || '~/.offhand').replace(/^~(?=\/|$)/, () => env.HOME || os.homedir()),
  );
}
