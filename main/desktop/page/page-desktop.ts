import type { CDPSession } from 'playwright-core';
import { Emitter, type Unsubscribe } from '../../base/emitter.ts';
import { Failure, isFailure } from '../../base/failure.ts';
import { boundsOf, union, type Point, type Rect } from '../../base/geometry.ts';
import { Gesture, type InputEvent, type InputRoute, type Traits } from '../input.ts';
import type { Bitmap, Check, Desktop, DesktopEvent, TextRun } from '../port.ts';
import type { Scene, Window, WindowChange } from '../scene.ts';
import type { ElementAction, ElementText, RawNode, Tree, TreeRequest } from '../tree.ts';
import { isReadable } from './addresses.ts';
import type { BrowserConnection } from './connection.ts';
import type { PageDialog } from './dialog.ts';
import { Downloads } from './downloads.ts';
import type { Tab } from './tab.ts';
import { Tabs } from './tabs.ts';

/** What a browser cannot do for itself. */
export interface PixelServices {
  /** The part `area` of a PNG that shows `whole`. */
  decode(png: Uint8Array, whole: Rect, area: Rect): Promise<Bitmap>;
  recognizeText(bitmap: Bitmap): Promise<TextRun[]>;
}

function lacks(what: string): Promise<never> {
  return Promise.reject(new Failure('unsupported', `A browser's pages have no ${what}.`));
}

/** A browser's tabs as a desktop. Each tab is a window whose frame is its viewport, in CSS pixels. */
export class PageDesktop implements Desktop {
  readonly platform = 'page';
  readonly events = new Emitter<DesktopEvent>();
  /** The browser has gone, whoever ended it. */
  readonly ended = new Emitter();
  readonly connection: BrowserConnection;
  readonly tabs: Tabs;
  readonly downloads: Downloads;
  readonly #browser: CDPSession;
  readonly #pixels: PixelServices;

  private constructor(connection: BrowserConnection, browser: CDPSession, pixels: PixelServices) {
    const [context] = connection.browser.contexts();
    if (!context) throw new Failure('unsupported', 'That app shows no pages.');
    this.connection = connection;
    this.#browser = browser;
    this.#pixels = pixels;
    this.downloads = new Downloads(browser);
    this.tabs = new Tabs(context, browser, {
      viewport: connection.viewport,
      isShared: connection.attached,
      isReadable: (url) => isReadable(url, connection),
      report: (type) => this.events.emit(type === 'tree' ? { type, pid: connection.app.pid } : { type }),
    });
    connection.browser.once('disconnected', () => this.ended.emit());
  }

  static async open(connection: BrowserConnection, pixels: PixelServices): Promise<PageDesktop> {
    try {
      const desktop = new PageDesktop(connection, await connection.browser.newBrowserCDPSession(), pixels);
      await desktop.tabs.ready();
      if (desktop.tabs.all.length === 0 && !connection.attached) await desktop.tabs.create();
      return desktop;
    } catch (error) {
      await connection.close();
      throw error;
    }
  }

  async scene(): Promise<Scene> {
    const { app } = this.connection;
    const targets = await this.#browser.send('Target.getTargets').catch(() => undefined);
    const windows = this.tabs.all.flatMap((tab): Window[] => {
      const target = targets?.targetInfos.find(({ targetId }) => targetId === tab.targetId);
      if (!target) return [];
      const { id, dialog } = tab;
      const title = tab.isReadable ? target.title : 'Off limits';
      const window: Window = {
        id,
        pid: app.pid,
        title,
        frame: boundsOf(tab.size),
        kind: 'normal',
        modal: false,
        visibility: 'shown',
      };
      if (!dialog || !tab.isReadable) return [window];
      return [
        {
          ...window,
          id: dialog.id,
          title: dialog.title,
          frame: dialog.frame,
          kind: 'dialog',
          modal: true,
          owner: id,
        },
        window,
      ];
    });
    const frame = windows.map((window) => window.frame).reduce(union, boundsOf({ width: 1, height: 1 }));
    const displays = [{ id: 1, name: 'Pages', frame, scale: 1 }];
    return { apps: targets ? [app] : [], windows, displays, locked: false };
  }

  async traits(): Promise<Traits> {
    return {
      toolkit: 'Chromium',
      posted: Gesture.options,
      skyClick: false,
      textWrites: true,
      quietFocus: true,
      postedShortcuts: true,
    };
  }

  async arrange(window: Window, change: WindowChange): Promise<void> {
    const { tab, dialog } = this.#find(window);
    if (change.type === 'close') {
      await (dialog ? dialog.answer(false) : this.tabs.close(tab));
      return;
    }
    if (
      change.type !== 'frame' ||
      dialog ||
      !this.connection.viewport ||
      change.frame.x !== 0 ||
      change.frame.y !== 0
    ) {
      throw new Failure('unsupported', 'A tab can only be closed or, in a headless browser, resized.');
    }
    const size = { width: Math.round(change.frame.width), height: Math.round(change.frame.height) };
    await tab.read(() => tab.page.setViewportSize(size).then(() => tab.measure()));
  }

  async readTree(window: Window, request: TreeRequest): Promise<Tree> {
    const { tab, dialog } = this.#find(window);
    if (!dialog) return tab.readTree(request);
    return {
      root: request.root?.endsWith('root') === false ? dialog.lineage(request.root)[0] : dialog.tree(),
      truncated: false,
    };
  }

  async lineage(window: Window, handle: string): Promise<RawNode[]> {
    const { tab, dialog } = this.#find(window);
    return dialog?.lineage(handle) ?? tab.read(() => tab.documents.lineage(handle));
  }

  async hitTest(window: Window, point: Point): Promise<string | undefined> {
    const { tab, dialog } = this.#find(window);
    return dialog ? undefined : tab.read(() => tab.documents.hitTest(point));
  }

  async readText(window: Window, handle: string): Promise<ElementText> {
    const { tab, dialog } = this.#find(window);
    return dialog?.readText(handle) ?? tab.read(() => tab.documents.of(handle).ask('readText', handle));
  }

  async perform(window: Window, handle: string, action: ElementAction): Promise<void> {
    const { tab, dialog } = this.#find(window);
    await (dialog ?? tab).perform(handle, action);
  }

  async sendInput(window: Window, _route: InputRoute, events: InputEvent[]): Promise<void> {
    const { tab, dialog } = this.#find(window);
    await (dialog ?? tab).sendInput(events);
  }

  async captureWindow(window: Window, area: Rect): Promise<Bitmap> {
    const { tab, dialog } = this.#find(window);
    if (dialog)
      throw new Failure('capture_failed', "A page's dialog is not drawn in it. Its text is in the tree.");
    try {
      return await this.#pixels.decode(await tab.capture(), boundsOf(tab.size), area);
    } catch (error) {
      if (isFailure(error, 'window_unavailable')) throw error;
      throw new Failure(
        'capture_failed',
        error instanceof Failure ? error.message : 'The browser could not draw the page.',
      );
    }
  }

  async watch(window: Window): Promise<Unsubscribe> {
    const { tab } = this.#find(window);
    const [release, unwatch] = [tab.focus.hold(), tab.watch.start()];
    return () => {
      unwatch();
      release();
    };
  }

  async close(): Promise<void> {
    await this.connection.close();
  }

  recognizeText = (bitmap: Bitmap): Promise<TextRun[]> => this.#pixels.recognizeText(bitmap);
  pointer = async (): Promise<Point> => ({ x: 0, y: 0 });
  installedApps = async (): Promise<never[]> => [];
  handlerFor = async (): Promise<undefined> => undefined;
  ancestry = async (): Promise<number[]> => [];
  watchPerson = async (): Promise<void> => undefined;
  checks = async (): Promise<Check[]> => [];
  launch = (): Promise<never> => lacks('apps to open');
  captureDisplay = (): Promise<never> => lacks('display to capture. Capture a tab');
  readClipboard = (): Promise<never> => lacks('clipboard of their own');
  writeClipboard = (): Promise<never> => lacks('clipboard of their own');

  #find({ id }: Window): { tab: Tab; dialog: PageDialog | undefined } {
    const tab = this.tabs.get(id);
    return { tab, dialog: tab.id === id ? undefined : tab.dialog };
  }
}
