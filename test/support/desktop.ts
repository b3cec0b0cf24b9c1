import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { isDeepStrictEqual, promisify } from 'node:util';
import { afterAll, beforeAll, expect, vi } from 'vitest';
import { type PrivateDesktopOptions, startPrivateDesktop } from '../../main/desktop/linux/private-desktop.ts';
import { startProcess } from '../../main/desktop/processes.ts';
import { openPersonWindow, type PersonWindow } from './person.ts';

export interface TestWindow {
  id: number;
  pid: number;
  title: string;
}

export interface TestApp extends TestWindow {
  /** Ends the app and waits for its window to go. */
  quit(): Promise<void>;
}

interface LaunchOptions {
  /** Waits for a window with this title, where the first to open is not the one wanted. */
  title?: string | RegExp;
  env?: NodeJS.ProcessEnv;
}

const patiently = { timeout: 60_000, interval: 50 };

export const chromiumFlags = [
  '--force-renderer-accessibility',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--no-first-run',
  '--no-default-browser-check',
  '--password-store=basic',
  // --test-type hides the bar that warns of --no-sandbox.
  ...(process.getuid?.() === 0 ? ['--no-sandbox', '--test-type'] : []),
];

export function fixture(name: string): string {
  return fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url));
}

/**
 * A private desktop with a throwaway home. Everything here asks the X server through stock tools, so it
 * is a witness that does not depend on the driver.
 *
 *     const desktop = useDesktop();
 *     test('…', async () => {
 *       const editor = await desktop.launch('mousepad');
 *       await desktop.cover();
 *       // act
 *       await desktop.expectUndisturbed();
 *     });
 */
export class TestDesktop {
  env!: NodeJS.ProcessEnv;
  home!: string;
  /** There after the first `cover`. */
  person!: PersonWindow;
  #closeDesktop?: () => Promise<void>;
  #before?: Awaited<ReturnType<TestDesktop['witness']>>;

  async start(options: PrivateDesktopOptions = {}) {
    this.home = await mkdtemp(join(tmpdir(), 'offhand-home-'));
    const base = { PATH: process.env.PATH, HOME: this.home, LANG: 'C.UTF-8', ...options.env };
    const { env, close } = await startPrivateDesktop({ ...options, env: base });
    this.env = env;
    this.#closeDesktop = close;
    return this;
  }

  async close() {
    this.person?.close();
    await this.#closeDesktop?.();
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Runs a program on the desktop to its end, and gives what it printed. */
  async run(program: string, ...args: (string | number)[]) {
    const options = { env: this.env, timeout: 30_000, maxBuffer: 2 ** 28 };
    return (await promisify(execFile)(program, args.map(String), options)).stdout.replace(/\n$/, '');
  }

  /** Starts an app and waits for its window. */
  async launch(program: string, args: string[] = [], { title, env }: LaunchOptions = {}): Promise<TestApp> {
    const known = await this.#managed();
    const { pid } = await startProcess(program, args, { env: { ...this.env, ...env }, cwd: this.home });
    const window = await this.waitForWindow(title ?? '', known);
    const quit = async () => {
      process.kill(-pid, 'SIGKILL');
      await vi.waitUntil(async () => !(await this.#managed()).includes(window.id), patiently);
    };
    return { ...window, pid: window.pid || pid, quit };
  }

  /** Starts a Python program from test/fixtures. */
  launchFixture(name: string, args: string[] = [], options: LaunchOptions = {}) {
    return this.launch('/usr/bin/python3', ['-B', fixture(name), ...args], options);
  }

  /** Opens HTML, a file or a URL in a Chromium of its own, and waits for the title that the HTML has. */
  async launchChromium(page: string, options: LaunchOptions & { args?: string[] } = {}) {
    const profile = await mkdtemp(join(this.home, 'chromium-'));
    const isHtml = page.trimStart().startsWith('<');
    const location = isHtml ? join(profile, 'page.html') : page;
    // The byte order mark tells Chromium the encoding.
    if (isHtml) await writeFile(location, `\uFEFF${page}`);
    const url = location.startsWith('/') ? pathToFileURL(location).href : location;
    const title = options.title ?? /<title>(.*?)<\/title>/.exec(page)?.[1] ?? /^(?!Untitled)./;
    const args = [...chromiumFlags, `--user-data-dir=${profile}`, ...(options.args ?? []), url];
    return this.launch('chromium', args, { ...options, title });
  }

  async #managed() {
    return (await this.run('xprop', '-root', '_NET_CLIENT_LIST')).match(/0x\w+/g)?.map(Number) ?? [];
  }

  async windows(): Promise<TestWindow[]> {
    // wmctrl fails while there is no window, and when one closes under it.
    const list = await this.run('wmctrl', '-lp').catch(() => '');
    return [...list.matchAll(/^(0x\w+) +\S+ +(\d+) +\S+ ?(.*)$/gm)].map(([, id, pid, title]) => ({
      id: Number(id),
      pid: Number(pid),
      title: title!,
    }));
  }

  /** Waits for a window whose title contains the text or matches the pattern. */
  waitForWindow(title: string | RegExp, except: number[] = []) {
    const fits = (text: string) => (typeof title === 'string' ? text.includes(title) : title.test(text));
    return vi.waitFor(async () => {
      const windows = await this.windows();
      const found = windows.find((window) => !except.includes(window.id) && fits(window.title));
      if (!found) throw new Error(`No new window "${title}" among ${JSON.stringify(windows)}`);
      return found;
    }, patiently);
  }

  title({ id }: { id: number }) {
    return this.run('xdotool', 'getwindowname', id);
  }

  /** The window's place on the desktop, without the window manager's decoration. */
  async frame({ id }: { id: number }) {
    const info = await this.run('xwininfo', '-id', id);
    const read = (label: string) => Number(new RegExp(`${label}: +(-?\\d+)`).exec(info)![1]);
    const [x, y] = [read('Absolute upper-left X'), read('Absolute upper-left Y')];
    return { x, y, width: read('Width'), height: read('Height') };
  }

  async isMinimized({ id }: { id: number }) {
    return (await this.run('xprop', '-id', id, 'WM_STATE')).includes('Iconic');
  }

  async minimize(window: { id: number }) {
    await this.run('xdotool', 'windowminimize', '--sync', window.id);
    await vi.waitUntil(() => this.isMinimized(window), patiently);
  }

  async move({ id }: { id: number }, x: number, y: number) {
    await this.run('xdotool', 'windowmove', '--sync', id, x, y);
  }

  async resize({ id }: { id: number }, width: number, height: number) {
    await this.run('xdotool', 'windowsize', '--sync', id, width, height);
  }

  /** Puts the person's window over everything, with the focus. `expectUndisturbed` compares with now. */
  async cover() {
    this.person ??= await openPersonWindow(this.env);
    const { id } = this.person;
    let last: unknown;
    await vi.waitUntil(async () => {
      await this.run('wmctrl', '-ia', id);
      await this.person.forget();
      const now = await this.witness();
      const isSteady = isDeepStrictEqual(now, last) && (await this.person.events()).length === 0;
      last = this.#before = now;
      return isSteady && now.active === id && now.focus === id && now.stacking.at(-1) === id;
    }, patiently);
    return this.person;
  }

  /** Opens the person's window on an empty desktop. xfwm4 tells the stacking order only once it has had two. */
  async seat() {
    const other = await this.launch('xterm');
    await this.cover();
    await other.quit();
  }

  /** The active window, the X focus, the stacking order from the bottom up, and the pointer. */
  async witness() {
    const [root, focus, pointer] = await Promise.all([
      this.run('xprop', '-root', '_NET_ACTIVE_WINDOW', '_NET_CLIENT_LIST_STACKING'),
      this.run('xdotool', 'getwindowfocus', '-f').catch(() => ''),
      this.run('xdotool', 'getmouselocation'),
    ]);
    const [active = [], stacking = []] = root.split('\n').map((line) => line.match(/0x\w+/g)?.map(Number));
    const [x, y] = pointer.match(/\d+/g)!.map(Number);
    return { active: active[0], focus: Number(focus), stacking, pointer: { x, y } };
  }

  /**
   * Asserts that since `cover` the person has kept the focus, the top place and the pointer, and that their
   * window got no event. `focusReturned` allows for an app that took the focus, as long as it came back.
   */
  async expectUndisturbed({ focusReturned = false } = {}) {
    const before = this.#before;
    if (!before) throw new Error('Call cover() before the action.');
    const now = await this.witness();
    const shared = (a: number[], b: number[]) => a.filter((id) => b.includes(id));
    const events = await this.person.events();
    expect({
      ...now,
      top: now.stacking.at(-1),
      stacking: focusReturned ? [] : shared(now.stacking, before.stacking),
      events: events.filter((event) => !(focusReturned && event.startsWith('Focus'))),
      keyboardGrabbed: await this.person.isKeyboardGrabbed(),
    }).toEqual({
      ...before,
      top: this.person.id,
      stacking: focusReturned ? [] : shared(before.stacking, now.stacking),
      events: [],
      keyboardGrabbed: false,
    });
  }
}

export function startDesktop(options?: PrivateDesktopOptions) {
  return new TestDesktop().start(options);
}

/** A desktop that lasts for the enclosing file or `describe`. */
export function useDesktop(options?: PrivateDesktopOptions) {
  const desktop = new TestDesktop();
  beforeAll(() => desktop.start(options));
  afterAll(() => desktop.close());
  return desktop;
}
