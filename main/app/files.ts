import { join } from 'node:path';
import { app } from 'electron';

export function builtFile(name: string): string {
  return join(app.getAppPath(), 'dist', name);
}

export function assetFile(name: string): string {
  return join(app.getAppPath(), 'assets', name);
}
