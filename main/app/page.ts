import { readFile } from 'node:fs/promises';
import { app, BrowserWindow, type BrowserWindowConstructorOptions, protocol, session } from 'electron';
import type { z } from 'zod';
import { builtFile } from './files.ts';

const scheme = 'offhand';
const policy =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";
const contentTypes = new Map([
  ['html', 'text/html'],
  ['js', 'text/javascript'],
  ['css', 'text/css'],
]);

/** Serves the built pages, and nothing else, to renderers. Electron wants this before it is ready. */
export function servePages(): void {
  protocol.registerSchemesAsPrivileged([{ scheme, privileges: { standard: true, secure: true } }]);
  void app.whenReady().then(() => {
    protocol.handle(scheme, ({ url }) => pageResponse(url).catch(() => new Response(null, { status: 404 })));
    session.defaultSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
    session.defaultSession.setPermissionCheckHandler(() => false);
    // The spell checker would download dictionaries.
    session.defaultSession.setSpellCheckerLanguages([]);
  });
}

async function pageResponse(url: string): Promise<Response> {
  // Parsing has resolved every "..", and the path stays encoded, so it cannot leave the folder.
  const { pathname } = new URL(url);
  const type = contentTypes.get(/^\/renderer\/.*\.(\w+)$/.exec(pathname)?.[1] ?? '');
  if (!type) throw new Error(`${url} is no part of a page.`);
  const body = await readFile(builtFile(pathname), 'utf8');
  return new Response(body, { headers: { 'Content-Type': type, 'Content-Security-Policy': policy } });
}

/** A sandboxed window that shows one of our pages, can show nothing else, and closes if it crashes. */
export class Page<Outgoing> {
  readonly window: BrowserWindow;
  /** Resolves once the page listens, or is gone. */
  readonly loaded: Promise<void>;
  readonly #url: string;

  constructor(name: 'panel' | 'prompt' | 'cursor' | 'self-test', options: BrowserWindowConstructorOptions) {
    this.#url = `${scheme}://app/renderer/${name}/index.html`;
    this.window = new BrowserWindow({
      // The engine knows our windows by this name, even those of another Offhand.
      title: 'Offhand',
      show: false,
      ...options,
      webPreferences: {
        preload: builtFile('preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
        devTools: !app.isPackaged,
      },
    });
    const { webContents } = this.window;
    webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
    webContents.on('will-frame-navigate', (event) => event.preventDefault());
    webContents.on('render-process-gone', () => this.close());
    this.loaded = new Promise((resolve) => {
      this.window.once('closed', resolve);
      this.window.loadURL(this.#url).then(resolve, () => this.close());
    });
  }

  get isOpen(): boolean {
    return !this.window.isDestroyed();
  }

  send(message: Outgoing): void {
    if (this.isOpen) this.window.webContents.send('message', message);
  }

  /** Hears this window's own page alone, and only what fits the schema. */
  listen<Incoming>(schema: z.ZodType<Incoming>, listener: (message: Incoming) => void): void {
    const { webContents } = this.window;
    webContents.ipc.on('message', ({ senderFrame }, payload: unknown) => {
      if (senderFrame !== webContents.mainFrame || senderFrame.url !== this.#url) return;
      const message = schema.safeParse(payload);
      if (message.success) listener(message.data);
    });
  }

  close(): void {
    if (this.isOpen) this.window.destroy();
  }
}

/** A page above all other windows, on every Space, that never takes the focus. */
export function floatingPage<Outgoing>(
  name: 'prompt' | 'cursor',
  options: BrowserWindowConstructorOptions,
): Page<Outgoing> {
  const linuxType = name === 'cursor' ? 'notification' : undefined;
  const page = new Page<Outgoing>(name, {
    type: process.platform === 'darwin' ? 'panel' : linuxType,
    frame: false,
    focusable: false,
    resizable: false,
    movable: false,
    fullscreenable: false,
    skipTaskbar: true,
    hiddenInMissionControl: true,
    ...options,
  });
  // The macOS driver overlooks the top levels. It must see the prompt, to keep agents off it.
  page.window.setAlwaysOnTop(true, name === 'cursor' ? 'screen-saver' : 'modal-panel');
  // With any other options, this call brings back the Dock icon.
  page.window.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true });
  return page;
}
