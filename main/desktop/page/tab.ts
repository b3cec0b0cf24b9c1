import type { CDPSession, Dialog, FileChooser, Page } from 'playwright-core';
import { Emitter, type Unsubscribe } from '../../base/emitter.ts';
import { afterSending, Failure, isFailure, messageOf } from '../../base/failure.ts';
import type { Size } from '../../base/geometry.ts';
import { limits } from '../../base/limits.ts';
import { unlessAborted } from '../../base/waiting.ts';
import type { InputEvent } from '../input.ts';
import type { ElementAction, RawNode, Tree, TreeRequest } from '../tree.ts';
import { notReadable } from './addresses.ts';
import { PageDialog } from './dialog.ts';
import { isolatedWorld } from './document.ts';
import { Documents } from './documents.ts';
import { FocusEmulation } from './focus-emulation.ts';
import { PageInput } from './page-input.ts';
import { TabWatch } from './tab-watch.ts';

export interface TabOptions {
  /** The person uses this browser too. */
  isShared: boolean;
  isReadable: (url: string) => boolean;
  report: (type: 'tree' | 'scene') => void;
}

/** How long after an input the page may still open a file chooser. At other times, choosers are the person's. */
const activationMs = 5_000;

const slowWorkMs = 12_000;

let lastWindowId = 0;

function isRelease(event: InputEvent): boolean {
  return 'down' in event && !event.down;
}

export class Tab {
  readonly id = ++lastWindowId;
  readonly page: Page;
  readonly session: CDPSession;
  readonly targetId: string;
  readonly documents: Documents;
  readonly watch: TabWatch;
  readonly focus: FocusEmulation;
  size: Size = { width: 0, height: 0 };
  dialog: PageDialog | undefined;
  readonly #options: TabOptions;
  readonly #input: PageInput;
  readonly #blocked = new Emitter();
  /** Stands in for the page while a dialog keeps it from answering. */
  #lastSeen: RawNode | undefined;
  /** The field whose text was last replaced, until the tab is told that it has lost the focus. */
  #written: string | undefined;
  #isLoading = false;
  #captures = 0;
  #activation: NodeJS.Timeout | undefined;
  #endLoan: Unsubscribe | undefined;

  private constructor(page: Page, session: CDPSession, targetId: string, options: TabOptions) {
    this.page = page;
    this.session = session;
    this.targetId = targetId;
    this.#options = options;
    this.focus = new FocusEmulation(session, options);
    this.#input = new PageInput(page, session);
    this.documents = new Documents(page, { session, frameId: targetId }, options.isReadable);
    this.watch = new TabWatch(this.documents, () => options.report('tree'));

    const loading = (isLoading: boolean) => (event: { frameId: string }) => {
      if (event.frameId === targetId) this.#isLoading = isLoading;
      options.report('tree');
    };
    session.on('Page.frameStartedLoading', loading(true));
    session.on('Page.frameStoppedLoading', loading(false));
    session.on('Page.frameResized', () => void this.measure());
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== targetId) return;
      this.#lastSeen = undefined;
      if (!this.dialog?.blocksPage) this.#setDialog(undefined);
      this.watch.renew();
    });
    page.on('dialogclosed', (script) => {
      if (this.dialog && 'script' in this.dialog.source && this.dialog.source.script === script)
        this.#setDialog(undefined);
    });
  }

  /** Asks the page nothing that it must answer, since it may be frozen or showing a dialog. */
  static async open(page: Page, options: TabOptions): Promise<Tab> {
    const session = await page.context().newCDPSession(page);
    const { targetInfo } = await session.send('Target.getTargetInfo');
    session.send('Page.enable').catch(() => undefined);
    return new Tab(page, session, targetInfo.targetId, options);
  }

  get chooser(): FileChooser | undefined {
    const source = this.dialog?.source;
    return source && 'chooser' in source ? source.chooser : undefined;
  }

  get isReadable(): boolean {
    return this.#options.isReadable(this.page.url());
  }

  async measure(): Promise<void> {
    const expression = '[innerWidth, innerHeight].join()';
    const measured = await isolatedWorld({ session: this.session, frameId: this.targetId })
      .then((contextId) => this.session.send('Runtime.evaluate', { contextId, expression }))
      .catch(() => undefined);
    const [width, height] = String(measured?.result.value).split(',').map(Number);
    if (!width || !height) return;
    this.size = { width, height };
    this.#options.report('scene');
  }

  showDialog(source: { script: Dialog } | { chooser: FileChooser }): void {
    const dialog: PageDialog = new PageDialog(++lastWindowId, source, this.size, () => {
      if (this.dialog === dialog) this.#setDialog(undefined);
    });
    this.#setDialog(dialog);
    if (dialog.blocksPage) this.#blocked.emit();
  }

  /** Ends with the work, or without a value as soon as a dialog holds it up. */
  async untilDialog<T>(
    work: Promise<T>,
    { sends = false, withinMs = Number(limits.appSilenceMs) } = {},
  ): Promise<{ value: T } | undefined> {
    const release = this.focus.hold();
    const interruption = new AbortController();
    const unsubscribe = this.#blocked.subscribe(() => interruption.abort('dialog'));
    const timer = setTimeout(() => interruption.abort(this.#silent(sends)), withinMs);
    try {
      return { value: await unlessAborted(work, interruption.signal) };
    } catch (error) {
      if (error === 'dialog') return undefined;
      const isClosed =
        this.page.isClosed() || (!(error instanceof Failure) && /closed|crash/i.test(messageOf(error)));
      if (!isClosed) throw error;
      throw new Failure('window_unavailable', 'That tab has closed or crashed.', { maybeSent: sends });
    } finally {
      clearTimeout(timer);
      unsubscribe();
      release();
    }
  }

  async read<T>(work: () => Promise<T>, withinMs?: number): Promise<T> {
    this.requireOpen();
    const answer = await this.untilDialog(work(), { withinMs });
    if (!answer) throw this.#behindDialog();
    return answer.value;
  }

  /** For work that takes a while on a healthy page too, so a frozen one is told apart first. */
  async readSlowly<T>(work: () => Promise<T>): Promise<T> {
    await this.read(() => this.documents.reachTop());
    return this.read(work, slowWorkMs);
  }

  requireOpen(): void {
    if (!this.isReadable) throw notReadable();
    if (this.dialog?.blocksPage) throw this.#behindDialog();
  }

  async readTree(request: TreeRequest): Promise<Tree> {
    if (request.scope === 'menus') return { truncated: false, problem: 'A page has no menu bar.' };
    if (!this.isReadable) return { truncated: false, problem: notReadable().message };
    try {
      const read = (): Promise<Tree> => this.documents.read(request);
      const tree = await (request.scope === 'all' ? this.readSlowly(read) : this.read(read));
      if (request.scope === 'visible' && request.root === undefined) this.#lastSeen = tree.root;
      return tree;
    } catch (error) {
      if (request.root !== undefined || !isFailure(error, 'app_not_responding')) throw error;
      if (this.dialog?.blocksPage) return { root: this.#lastSeen, truncated: false, problem: error.message };
      if (this.#isLoading) return { truncated: true, problem: error.message };
      throw error;
    }
  }

  /** The whole viewport as a PNG. Asking for a part would make the browser resize the page for a moment. */
  capture(): Promise<Buffer> {
    return this.readSlowly(async () => {
      // A background tab draws only while it is being cast.
      if (this.#captures++ === 0) this.#tell('Page.startScreencast', { maxWidth: 1, maxHeight: 1 });
      try {
        return Buffer.from(
          (await this.session.send('Page.captureScreenshot', { optimizeForSpeed: true })).data,
          'base64',
        );
      } finally {
        if (--this.#captures === 0) this.#tell('Page.stopScreencast');
      }
    });
  }

  async perform(handle: string, action: ElementAction): Promise<void> {
    const document = this.documents.of(handle);
    this.#beginInput();
    const remainder = (await this.untilDialog(document.ask('begin', handle, action), { sends: true }))?.value;
    if (!remainder) return;
    if (action.type === 'set_text') this.#written = handle;
    if ('insert' in remainder) await this.#send(this.#input.insert(remainder.insert));
    else
      await this.#send(
        this.#input.click(await this.read(() => this.documents.reach(document, remainder.click))),
      );
  }

  async sendInput(events: InputEvent[]): Promise<void> {
    let hasSent = false;
    for (const event of events) {
      if (event.type === 'focus') await (event.on ? this.#takeFocus() : this.#returnFocus());
      else if (!hasSent) await this.#sendEvent(event);
      // The second click of a double click has nowhere to go if the first opened a dialog.
      else if (!this.#isAway || isRelease(event) || event.type === 'text')
        await this.#sendEvent(event).catch(afterSending);
      hasSent ||= event.type !== 'focus';
    }
  }

  get #isAway(): boolean {
    return this.dialog?.blocksPage === true || this.page.isClosed();
  }

  async #sendEvent(event: Exclude<InputEvent, { type: 'focus' }>): Promise<void> {
    if (isRelease(event) && this.#isAway) return void this.#input.send(event).catch(() => undefined);
    this.#beginInput();
    if (event.type === 'button' && event.button === 'right' && event.down) {
      const handle = await this.read(() => this.documents.hitTest(event.point));
      if (handle) await this.read(() => this.documents.of(handle).ask('suppressContextMenu'));
    }
    if (event.type !== 'text') await this.#send(this.#input.send(event));
    else for (const text of event.text) await this.#type(text);
  }

  async #takeFocus(): Promise<void> {
    this.#beginInput();
    this.#endLoan ??= this.focus.hold();
  }

  async #returnFocus(): Promise<void> {
    this.#endLoan?.();
    this.#endLoan = undefined;
    const handle = this.#written;
    this.#written = undefined;
    if (handle) await this.read(() => this.documents.of(handle).ask('commit', handle));
  }

  async #type(text: string): Promise<void> {
    if (!this.dialog?.blocksPage) return this.#send(this.#input.send({ type: 'text', text }));
    throw new Failure('app_not_responding', 'The page opened a dialog before all the text was typed.', {
      maybeSent: true,
    });
  }

  /** Input that closes the tab or opens a dialog has arrived, although no answer does. */
  async #send(input: Promise<void>): Promise<void> {
    await this.untilDialog(input, { sends: true }).catch((error: unknown) => {
      if (!isFailure(error, 'window_unavailable')) throw error;
    });
  }

  readonly #onChooser = (chooser: FileChooser): void => this.showDialog({ chooser });

  #beginInput(): void {
    this.requireOpen();
    if (this.#activation) return void this.#activation.refresh();
    this.page.on('filechooser', this.#onChooser);
    this.#activation = setTimeout(() => {
      this.#activation = undefined;
      this.page.off('filechooser', this.#onChooser);
    }, activationMs).unref();
  }

  /** For requests whose answer changes nothing, and may never come. */
  readonly #tell = (...request: Parameters<CDPSession['send']>): void => {
    this.session.send(...request).catch(() => undefined);
  };

  #setDialog(dialog: PageDialog | undefined): void {
    this.dialog = dialog;
    this.#options.report('scene');
  }

  #behindDialog(): Failure {
    return new Failure(
      'app_not_responding',
      'The page stands still until its dialog is answered. Press one of its buttons.',
    );
  }

  #silent(maybeSent: boolean): Failure {
    const message = this.#isLoading
      ? 'The page is still loading. Wait for it with wait_for.'
      : 'The page is not responding. Wait, or close its tab.';
    return new Failure('app_not_responding', message, { maybeSent });
  }
}
