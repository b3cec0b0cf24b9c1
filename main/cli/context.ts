import type { Command } from '../base/command.ts';

export interface DebugCursorOptions {
  seconds: number;
  /** Counted from 1. */
  display?: number;
}

export interface CliOptions {
  /** How to run this very `offhand` again. */
  self: Command;
  /** How to start the menu-bar app, where it is not in one of the usual places. */
  app?: Command;
  /** Given by the app, which alone can draw the cursor. Resolves to the exit code. */
  debugCursor?: (options: DebugCursorOptions) => Promise<number>;
  env?: NodeJS.ProcessEnv;
}

export type Context = CliOptions & { env: NodeJS.ProcessEnv };
