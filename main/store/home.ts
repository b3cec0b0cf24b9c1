import fs from 'node:fs';
import path from 'node:path';
import { homeFolder } from '../base/home-folder.ts';

export interface StatePaths {
  home: string;
  socket: string;
  zcodeSocket: string;
  settings: string;
  log: string;
}

/** The system cuts a longer path short without a word, and would then serve some other file. */
const socketPathBytes = process.platform === 'darwin' ? 103 : 107;

export function statePaths(env: NodeJS.ProcessEnv): StatePaths {
  const home = homeFolder(env);
  return {
    home,
    socket: path.join(home, 'offhand.sock'),
    zcodeSocket: path.join(home, 'zcode.sock'),
    settings: path.join(home, 'settings.json'),
    log: path.join(home, 'actions.jsonl'),
  };
}

/** Makes the state folder ready and private, or says why it cannot be used. */
export function prepareHome(env: NodeJS.ProcessEnv): StatePaths {
  const paths = statePaths(env);
  const bytes = Buffer.byteLength(paths.socket);
  if (bytes > socketPathBytes) {
    throw new Error(
      `The socket path ${paths.socket} is too long: ${bytes} bytes, where this system allows ${socketPathBytes}. Set OFFHAND_HOME to a shorter folder.`,
    );
  }
  const unusable = (cause: string): Error =>
    new Error(`The state folder ${paths.home} ${cause}. Set OFFHAND_HOME to a folder of your own.`);
  if (fs.statSync(paths.home, { throwIfNoEntry: false })?.isFile()) throw unusable('is a file');
  fs.mkdirSync(paths.home, { recursive: true, mode: 0o700 });
  const { uid, mode } = fs.statSync(paths.home);
  if (uid !== process.getuid?.()) throw unusable('belongs to another user');
  if (mode & 0o1000) throw unusable('is shared by all users');
  if ((mode & 0o777) !== 0o700) fs.chmodSync(paths.home, 0o700);
  return paths;
}
