import { spawnSync } from 'node:child_process';
import type { Context, DebugCursorOptions } from './context.ts';
import { showableApp } from './installed-app.ts';

export async function debugCursor(options: DebugCursorOptions, context: Context): Promise<number> {
  if (context.debugCursor) return context.debugCursor(options);
  const app = showableApp(context);
  if (!app)
    throw new Error(
      'The cursor is drawn by the Offhand app, which needs to be installed and to have a display.',
    );
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const { error, status } = spawnSync(app.command, [...app.args, 'debug-cursor', ...flags], {
    env: { ...context.env, ELECTRON_RUN_AS_NODE: undefined },
    stdio: 'inherit',
  });
  if (error) throw error;
  return status ?? 1;
}
