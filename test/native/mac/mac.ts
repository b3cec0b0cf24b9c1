import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { answerAX, type AXCall } from './accessibility.ts';
import { App, type Window } from './app.ts';
import { rect, type Element } from './element.ts';
import { layouts, postEvent, postRecord, type Posted } from './events.ts';
import { backingStore, scaleOf, screenshot } from './screen.ts';

/** A process that calls in. Like macOS, this Mac tells each of the grants as they were when it first asked. */
export interface Caller {
  pid: number;
  grants: Mac['grants'];
  timeoutMs: number;
  connected?: boolean;
}

/**
 * The small in-memory desktop behind native/StandIns. It behaves as Apple's documents and other projects'
 * findings say that macOS does, so it proves Offhand's logic and nothing about macOS.
 */
export class Mac {
  readonly folder = mkdtempSync(join(tmpdir(), 'offhand-'));
  readonly env = {
    STAND_IN_DESKTOP: join(this.folder, 'mac.sock'),
    HOME: this.folder,
    PATH: process.env.PATH,
  };
  readonly apps: App[] = [];
  /** Front to back. */
  readonly windows: Window[] = [];
  /** A Retina display, and a plain one to its left that reaches higher. `visibleFrame` is AppKit's. */
  readonly displays = [
    {
      id: 2,
      name: 'Studio',
      frame: rect(-1600, -100, 1600, 1000),
      scale: 1,
      visibleFrame: rect(-1600, 0, 1600, 975),
    },
    { id: 1, name: 'Built-in', frame: rect(0, 0, 1440, 900), scale: 2, visibleFrame: rect(0, 70, 1440, 805) },
  ];
  readonly person: Window;
  front: App;
  pointer = { x: 700, y: 450 };
  locked = false;
  secureInput = false;
  grants = { accessibility: true, screenRecording: true };
  missingSymbols: string[] = [];
  /** The one in use, then the Latin one. */
  layouts = [layouts.us, layouts.us];
  pasteboard = new Map<string, Buffer>();
  /** Bundles' paths, by id and by the extension or scheme that they open. */
  readonly installed = new Map<string, string>();
  onOpen: (request: any) => object = ({ path }) => ({ pid: this.addApp(basename(path, '.app')).pid });
  onRecognize: (image: any) => object[] = () => [];

  readonly posted: Posted[] = [];
  readonly axCalls: AXCall[] = [];
  readonly opened: any[] = [];
  /** Everything that touched the person's focus, pointer or stack of windows. */
  readonly disturbances: string[] = [];
  readonly callers = new Map<number, Caller>();
  readonly elements = new Map<string, Element>();
  isTapOn = false;
  /** How many programs were started without their parent's grants. */
  disclaimed = 0;

  readonly #server = net.createServer((socket) => this.#serve(socket));
  readonly #sockets = new Map<net.Socket, { caller: number; topic?: string }>();
  #tapMask = 0;
  #capturing = false;

  constructor() {
    this.front = this.addApp('Mail');
    this.person = this.front.open('Inbox', rect(0, 25, 1440, 805));
  }

  async start() {
    await once(this.#server.listen(this.env.STAND_IN_DESKTOP), 'listening');
    return this;
  }

  close() {
    this.#server.close();
    for (const socket of this.#sockets.keys()) socket.destroy();
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** The pids of the helpers that are running, oldest first. */
  get helpers() {
    return [...new Set([...this.#sockets.values()].map(({ caller }) => caller))];
  }

  addApp(name: string, pid?: number) {
    const app = new App(this, name, pid);
    this.apps.push(app);
    return app;
  }

  /** Writes a bundle into ~/Applications. */
  install(name: string, id: string, { frameworks = [] as string[], info = '' } = {}) {
    const path = join(this.folder, 'Applications', `${name}.app`);
    for (const folder of ['', ...frameworks])
      mkdirSync(join(path, 'Contents/Frameworks', folder), { recursive: true });
    const keys = `<key>CFBundleIdentifier</key><string>${id}</string>${info}`;
    const plist = `<?xml version="1.0" encoding="UTF-8"?><plist version="1.0"><dict>${keys}</dict></plist>`;
    writeFileSync(join(path, 'Contents/Info.plist'), plist);
    this.installed.set(id, path);
    return path;
  }

  raise(window: Window) {
    this.disturbances.push(`raised ${window.element.attributes.AXTitle}`);
    this.windows.unshift(...this.windows.splice(this.windows.indexOf(window), 1));
  }

  /** An event on its way from the hardware, or from a process that posts as if it were. */
  tap(event: { type: number; location?: object; fields?: object; flags?: number }) {
    const isNotice = event.type > 0xffff;
    if (isNotice || (this.isTapOn && (this.#tapMask >> event.type) & 1)) this.announce('tap', event);
  }

  announce(topic: string, message: object) {
    for (const [socket, line] of this.#sockets)
      if (line.topic === topic) socket.write(`${JSON.stringify(message)}\n`);
  }

  #serve(socket: net.Socket) {
    socket.on('error', () => {}).on('close', () => this.#sockets.delete(socket));
    const lines = createInterface({ input: socket }).on('error', () => {});
    lines.on('line', async (line) => {
      const { name, caller: pid, args } = JSON.parse(line);
      const caller = this.callers.get(pid) ?? { pid, grants: { ...this.grants }, timeoutMs: 6_000 };
      this.callers.set(pid, caller);
      this.#sockets.set(socket, {
        caller: pid,
        topic: { tap: 'tap', observer: `observer ${args.pid}` }[name as string],
      });
      socket.write(`${JSON.stringify((await this.#calls[name]!(args, caller)) ?? null)}\n`);
    });
  }

  #describe({ pid, name, id, bundlePath, hidden, accessory }: App) {
    return { pid, name, id, bundlePath, hidden, accessory, executablePath: `/bin/${name}` };
  }

  #window(id: number) {
    return this.windows.find((window) => window.id === id);
  }

  readonly #calls: Record<string, (args: any, caller: Caller) => unknown> = {
    grants: (_, { grants }) => grants,
    missingSymbols: () => this.missingSymbols,
    secureInput: () => this.secureInput,
    session: () => ({ kCGSSessionOnConsoleKey: true, CGSSessionScreenIsLocked: this.locked || undefined }),
    connectToWindowServer: (_, caller) => Number((caller.connected = true)),
    displays: () => this.displays,
    apps: () => this.apps.map((app) => this.#describe(app)),
    frontApp: () => this.#describe(this.front),
    displaySpaces: () => [{ 'Current Space': { id64: 1 } }],
    spaces: ({ window }) => (this.#window(window)?.orderedOut ? [] : this.#window(window)?.spaces),
    windowList: ({ onScreenOnly }, { grants }) =>
      this.windows
        .filter(({ onScreen }) => onScreen || !onScreenOnly)
        .map(({ id, app, frame, layer, alpha, onScreen, element }) => ({
          kCGWindowNumber: id,
          kCGWindowOwnerPID: app.pid,
          kCGWindowBounds: { X: frame.x, Y: frame.y, Width: frame.width, Height: frame.height },
          kCGWindowLayer: layer,
          kCGWindowAlpha: alpha,
          kCGWindowIsOnscreen: onScreen || undefined,
          kCGWindowName: grants.screenRecording ? element.attributes.AXTitle : undefined,
        })),

    ax: (args, caller) => answerAX(this, caller, args),
    observer: () => {},
    setTimeout: ({ element, seconds }, caller) => {
      if (element === 'system') caller.timeoutMs = seconds * 1000;
    },

    pointerLocation: () => this.pointer,
    keyboardLayouts: () => this.layouts,
    postEvent: (event, { grants }) => grants.accessibility && postEvent(this, event),
    postRecord: (record) => postRecord(this, record),
    setFront: ({ window }) => {
      this.front = this.#window(window)!.app;
      this.disturbances.push(`activated ${this.front.name}`);
    },
    mayTap: ({ options }, { grants }) => options === 'defaultTap' && grants.accessibility,
    tap: ({ mask }) => void (this.#tapMask = mask),
    tapEnable: ({ on }) => void (this.isTapOn = on),

    reportOcclusion: ({ window, on }) => void (this.#window(window)!.reportsOcclusion = on),
    shareableContent: (_, { grants, connected }) => {
      if (!grants.screenRecording || !connected) return { failed: 'The user declined TCCs (-3801)' };
      const windows = this.windows.map((window) => {
        const { id, layer, frame, app } = window;
        return { id, layer, frame, pid: app.pid, scale: scaleOf(this, window) };
      });
      return { windows, displays: this.displays };
    },
    screenshot: async (request) => {
      if (this.#capturing) return { failed: 'Another capture is under way' };
      this.#capturing = true;
      await nextTurn();
      this.#capturing = false;
      return screenshot(this, request);
    },
    backingStore: ({ window }) => backingStore(this, window),
    recognize: (image) => this.onRecognize(image),

    disclaim: ({ on }) => void (this.disclaimed += Number(on)),
    appWithId: ({ id }) => this.installed.get(id),
    appToOpen: ({ url }) =>
      this.installed.get(url.startsWith('file:') ? url.split('.').at(-1) : new URL(url).protocol),
    open: (request) => {
      this.opened.push(request);
      if (request.activates) this.disturbances.push(`activated ${request.path}`);
      return this.onOpen(request);
    },

    pasteboardTypes: () => [...this.pasteboard.keys()],
    clearPasteboard: () => this.pasteboard.clear(),
    readPasteboard: ({ type }) => this.pasteboard.get(type)?.toString('base64'),
    writePasteboard: ({ type, data }) => Boolean(this.pasteboard.set(type, Buffer.from(data, 'base64'))),
    convertImage: ({ data, to }) => btoa(`${atob(data)} as ${to}`),
  };
}
