import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, vi } from 'vitest';
import type { Command } from '../../main/base/command.ts';
import { center } from '../../main/base/geometry.ts';
import { processFile } from '../../main/desktop/processes.ts';
import type { TestDesktop } from './desktop.ts';
import { run, TestHost } from './host.ts';
import { type Shell, startShell } from './shell.ts';
import { patiently } from './wire.ts';

export const checkout = join(import.meta.dirname, '../..');
export const sandboxSwitches = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

/** The app as `npm run build` left it. */
export const builtApp: Command = {
  command: join(checkout, '.tools/electron/electron'),
  args: [...sandboxSwitches, checkout],
};

function threadFiles(pid: number, name: string) {
  return globSync('*', { cwd: `/proc/${pid}/task` }).map((thread) =>
    processFile(pid, `task/${thread}/${name}`),
  );
}

interface AppOptions {
  program?: Command;
  /** Lets Playwright reach the pages. A measurement does without it. */
  debugging?: boolean;
  /** As a launcher starts it, so that no panel opens. */
  background?: boolean;
}

/**
 * The real app in Electron, seen only from outside: its socket, its tray over D-Bus, and its pages.
 *
 *     const desktop = useDesktop({ compositor: true });
 *     const app = useApp(desktop);
 *     test('…', async () => {
 *       const client = await app.connect();
 *       await app.shell.choose('Stop All Agents');
 *     });
 */
export class MenuBarApp extends TestHost {
  shell!: Shell;
  readonly program: Command;
  #browser?: Browser;

  constructor({ program = builtApp, debugging = true, background = true }: AppOptions = {}) {
    const switches = [
      ...(debugging ? ['--remote-debugging-port=0'] : []),
      ...(background ? ['--background'] : []),
    ];
    super({ command: program.command, args: [...program.args, ...switches] });
    this.program = program;
  }

  /** Resolves once the socket serves. The tray may take a moment more. */
  override async start(env = this.env) {
    this.shell = await startShell(env);
    return super.start(env);
  }

  /** Runs an `offhand` command through the app's own program. */
  override run(...args: string[]) {
    return run(this.program, args, this.env);
  }

  async pages() {
    this.#browser ??= await vi.waitFor(() => {
      const [port] = readFileSync(join(this.paths.home, 'app/DevToolsActivePort'), 'utf8').split('\n');
      return chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    }, patiently);
    return this.#browser.contexts().flatMap((context) => context.pages());
  }

  page(name: 'panel' | 'prompt' | 'cursor'): Promise<Page> {
    return vi.waitUntil(
      async () => (await this.pages()).find((page) => page.url().includes(`/${name}/`)),
      patiently,
    );
  }

  async openPanel(pane = 'Activity') {
    await this.shell.choose('Open Offhand');
    const panel = await this.page('panel');
    await panel.getByRole('navigation').getByRole('button', { name: pane }).click();
    return panel;
  }

  /** The app's process and all that descend from it. */
  processes(pid = this.process.pid!): number[] {
    const children = threadFiles(pid, 'children').flatMap((list) => list.match(/\d+/g) ?? []);
    return [pid, ...children.flatMap((child) => this.processes(Number(child)))];
  }

  /** A renderer may keep the command line of the process that it was forked from, but its threads tell. */
  renderers() {
    return this.processes().filter((pid) => threadFiles(pid, 'comm').includes('Compositor\n'));
  }

  override async quit(signal?: NodeJS.Signals) {
    await super.quit(signal);
    this.#browser = undefined;
    this.shell?.close();
  }
}

/** An app that lasts for the enclosing file or `describe`. */
export function useApp(desktop: TestDesktop, env: NodeJS.ProcessEnv = {}, options?: AppOptions) {
  const app = new MenuBarApp(options);
  beforeAll(() => app.start({ ...desktop.env, ...env }));
  afterAll(() => app.close());
  return app;
}

/** One of the app's floating windows, as the X server has it, while it is on screen. */
export async function floatingWindow(desktop: TestDesktop, title: 'Offhand Cursor' | 'Offhand') {
  const found = await desktop
    .run('xdotool', 'search', '--onlyvisible', '--name', `^${title}$`)
    .catch(() => '');
  if (!found) return undefined;
  const id = Number(found.split('\n')[0]);
  return { id, ...(await desktop.frame({ id })) };
}

/** Where the software cursor points, while it shows. */
export async function cursorTip(desktop: TestDesktop) {
  const window = await floatingWindow(desktop, 'Offhand Cursor');
  return window && center(window);
}
