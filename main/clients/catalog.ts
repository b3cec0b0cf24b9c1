import os from 'node:os';
import path from 'node:path';
import type { ClientId } from './ids.ts';

export type Keys = (string | number)[];

/** Where a client names what to run at the end of a turn. */
export type HookSlot =
  /** Room for one program, given as a list of words. */
  | { kind: 'single'; file: string; keys: Keys }
  /** A list of items, each with a shell command at `commandKeys`. */
  | {
      kind: 'list';
      file: string;
      keys: Keys;
      commandKeys: Keys;
      item: (command: string) => object;
      defaults?: object;
    };

export interface ClientConfig {
  name: string;
  /** Exists once the client has been run. */
  folder: string;
  file: string;
  serversKey: string;
  /** Added to the entry, unless the person has set them. */
  defaults?: object;
  hook?: HookSlot;
}

/** Codex hands a server almost no environment unless it is told to. */
const desktopVariables = [
  'DISPLAY',
  'XAUTHORITY',
  'WAYLAND_DISPLAY',
  'DBUS_SESSION_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
  'XDG_DATA_DIRS',
  'XDG_CURRENT_DESKTOP',
  'XDG_SESSION_TYPE',
];

function groupedHook(file: string, event: string): HookSlot {
  const item = (command: string): object => ({ hooks: [{ type: 'command', command }] });
  return { kind: 'list', file, keys: ['hooks', event], commandKeys: ['hooks', 0, 'command'], item };
}

export function clientConfigs(
  env: NodeJS.ProcessEnv,
  platform = process.platform,
): Record<ClientId, ClientConfig> {
  const home = env.HOME || os.homedir();
  const isMac = platform === 'darwin';
  const apps = isMac
    ? path.join(home, 'Library/Application Support')
    : env.XDG_CONFIG_HOME || path.join(home, '.config');
  const claude = env.CLAUDE_CONFIG_DIR || path.join(home, '.claude');
  const codex = path.join(env.CODEX_HOME || path.join(home, '.codex'), 'config.toml');
  const gemini = path.join(env.GEMINI_CLI_HOME || home, '.gemini/settings.json');
  const keptIn = (file: string): { folder: string; file: string } => ({ folder: path.dirname(file), file });
  return {
    'claude-code': {
      name: 'Claude Code',
      folder: claude,
      file: path.join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
      serversKey: 'mcpServers',
      hook: groupedHook(path.join(claude, 'settings.json'), 'Stop'),
    },
    'claude-desktop': {
      name: 'Claude Desktop',
      ...keptIn(path.join(apps, 'Claude/claude_desktop_config.json')),
      serversKey: 'mcpServers',
    },
    codex: {
      name: 'Codex',
      ...keptIn(codex),
      serversKey: 'mcp_servers',
      defaults: {
        startup_timeout_sec: 30,
        tool_timeout_sec: 120,
        ...(isMac ? {} : { env_vars: desktopVariables }),
      },
      hook: { kind: 'single', file: codex, keys: ['notify'] },
    },
    cursor: {
      name: 'Cursor',
      ...keptIn(path.join(home, '.cursor/mcp.json')),
      serversKey: 'mcpServers',
      hook: {
        kind: 'list',
        file: path.join(home, '.cursor/hooks.json'),
        keys: ['hooks', 'stop'],
        commandKeys: ['command'],
        item: (command) => ({ command }),
        defaults: { version: 1 },
      },
    },
    vscode: {
      name: 'VS Code',
      ...keptIn(path.join(apps, 'Code/User/mcp.json')),
      serversKey: 'servers',
      defaults: { type: 'stdio' },
    },
    gemini: {
      name: 'Gemini CLI',
      ...keptIn(gemini),
      serversKey: 'mcpServers',
      // It withholds any variable with AUTH in its name, unless the entry asks for it.
      defaults: !isMac && env.XAUTHORITY ? { env: { XAUTHORITY: '$XAUTHORITY' } } : {},
      hook: groupedHook(gemini, 'AfterAgent'),
    },
  };
}
