import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, CDPSession, Page } from 'playwright-core';
import { Failure } from '../../base/failure.ts';
import type { Size } from '../../base/geometry.ts';
import { poll } from '../../base/waiting.ts';
import { Tab, type TabOptions } from './tab.ts';

/** How long a new tab may take to tell its size before it is listed without one. */
const measureMs = 500;
const openMs = 10_000;

/** The open tabs of one browser, oldest first. */
export class Tabs {
  readonly #context: BrowserContext;
  readonly #browser: CDPSession;
  readonly #options: TabOptions & { viewport?: Size };
  readonly #adopted = new Map<Page, Promise<Tab | undefined>>();
  readonly #open = new Set<Tab>();

  constructor(context: BrowserContext, browser: CDPSession, options: TabOptions & { viewport?: Size }) {
    this.#context = context;
    this.#browser = browser;
    this.#options = options;
    context.on('page', (page) => void this.#adopt(page));
    // Without a listener, Playwright would dismiss every dialog, the person's too.
    context.on('dialog', (script) => {
      const page = script.page();
      if (page) void this.#adopt(page).then((tab) => tab?.showDialog({ script }));
    });
  }

  get all(): Tab[] {
    return [...this.#open].sort((a, b) => a.id - b.id);
  }

  async ready(): Promise<void> {
    await Promise.all(this.#context.pages().map((page) => this.#adopt(page)));
  }

  /** The tab with this window id, or the one that shows this dialog. */
  get(id: number): Tab {
    const tab = this.all.find((one) => one.id === id || one.dialog?.id === id);
    if (!tab)
      throw new Failure('window_unavailable', `Window ${id} has closed. list_apps shows what is open.`);
    return tab;
  }

  /** In the background, since a new tab in front would bring the browser to the front too. */
  async create(): Promise<Tab> {
    const { targetId } = await this.#browser
      .send('Target.createTarget', { url: 'about:blank', background: true })
      .catch(() => Promise.reject(new Failure('unsupported', 'This app cannot open tabs.')));
    const tab = await poll(() => this.all.find((one) => one.targetId === targetId), openMs);
    if (tab) return tab;
    throw new Failure('app_not_responding', 'The new tab did not appear.', { maybeSent: true });
  }

  /** Closes it as a person would. False if the page asks first, in a dialog, whether to leave. */
  async close(tab: Tab): Promise<boolean> {
    const { page } = tab;
    if (!tab.dialog?.blocksPage) {
      const gone = new Promise((resolve) => page.once('close', resolve));
      const closing = page.close({ runBeforeUnload: true }).then(() => gone);
      const asks = await tab.untilDialog(closing).then(
        (ended) => !ended,
        () => false,
      );
      if (asks) return false;
    }
    // A page that is frozen, or waits for another dialog, cannot be asked.
    await page.close();
    return true;
  }

  #adopt(page: Page): Promise<Tab | undefined> {
    const adopting = this.#adopted.get(page) ?? this.#prepare(page).catch(() => undefined);
    this.#adopted.set(page, adopting);
    return adopting;
  }

  async #prepare(page: Page): Promise<Tab> {
    const { viewport, report } = this.#options;
    const tab = await Tab.open(page, this.#options);
    tab.size = viewport ?? this.all[0]?.size ?? tab.size;
    await Promise.race([viewport ? page.setViewportSize(viewport) : tab.measure(), sleep(measureMs)]);
    const forget = (): void => {
      this.#open.delete(tab);
      this.#adopted.delete(page);
      report('scene');
    };
    page.once('close', forget);
    this.#open.add(tab);
    if (page.isClosed()) forget();
    else report('scene');
    return tab;
  }
}
