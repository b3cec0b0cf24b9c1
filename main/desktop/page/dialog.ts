import type { Dialog, FileChooser } from 'playwright-core';
import { Failure } from '../../base/failure.ts';
import { boundsOf, center, type Rect, type Size } from '../../base/geometry.ts';
import type { InputEvent } from '../input.ts';
import type { ElementAction, ElementText, RawNode } from '../tree.ts';

const titles: Record<string, string> = {
  alert: 'Alert',
  confirm: 'Confirm',
  prompt: 'Prompt',
  beforeunload: 'Leave this page?',
};

/** A script's dialog or a file chooser. The browser draws neither in the page, so its tree is made here. */
export class PageDialog {
  readonly id: number;
  readonly source: { script: Dialog } | { chooser: FileChooser };
  readonly title: string;
  readonly message: string;
  readonly frame: Rect;
  readonly #type: string;
  readonly #onClosed: () => void;
  #text: string;
  /** A prompt's suggestion is selected, so the first text replaces it. */
  #isUntouched = true;

  constructor(id: number, source: PageDialog['source'], viewport: Size, onClosed: () => void) {
    const script = 'script' in source ? source.script : undefined;
    const { x, y } = center(boundsOf(viewport));
    this.id = id;
    this.source = source;
    this.#type = script?.type() ?? 'chooser';
    this.title = titles[this.#type] ?? 'Choose files';
    this.message =
      script?.message() ?? 'The page asks for files. Give them with the upload action of browser.';
    this.frame = { x: Math.round(x / 2), y: 0, width: Math.round(x), height: Math.round(y / 2) };
    this.#text = script?.defaultValue() ?? '';
    this.#onClosed = onClosed;
  }

  /** Whether the page's scripts, and with them everything else in it, stand still. */
  get blocksPage(): boolean {
    return 'script' in this.source;
  }

  tree(): RawNode {
    const node = (key: string, role: string, name: string, more: Partial<RawNode> = {}): RawNode => ({
      handle: `dialog${this.id}:${key}`,
      role,
      name,
      frame: this.frame,
      states: [],
      actions: role === 'button' ? ['press'] : [],
      children: [],
      ...more,
    });
    const children = [
      this.message !== '' && node('message', 'text', this.message),
      this.#type === 'prompt' &&
        node('field', 'textbox', this.message, { value: this.#text, states: ['editable', 'focused'] }),
      this.blocksPage && node('accept', 'button', this.#type === 'beforeunload' ? 'Leave' : 'OK'),
      this.#type !== 'alert' && node('dismiss', 'button', 'Cancel'),
    ].filter((child) => child !== false);
    return node('root', 'dialog', this.title, { states: ['modal'], children });
  }

  lineage(handle: string): RawNode[] {
    const { children, ...rest } = this.tree();
    const root = { ...rest, children: [] };
    const child = children.find((each) => each.handle === handle);
    if (!child && handle !== root.handle)
      throw new Failure('stale_element', 'That element is not in this dialog.');
    return child ? [child, root] : [root];
  }

  readText(handle: string): ElementText {
    const [node] = this.lineage(handle);
    return { text: node?.value ?? node?.name ?? '' };
  }

  async perform(handle: string, action: ElementAction): Promise<void> {
    const [node] = this.lineage(handle);
    if (node?.role === 'button' && action.type === 'invoke') return this.answer(handle.endsWith('accept'));
    if (action.type === 'focus') return;
    if (node?.role !== 'textbox' || !('text' in action))
      throw new Failure('unsupported', 'That element cannot do that.');
    this.#isUntouched ||= action.type === 'set_text';
    this.#enter(action.text);
  }

  async sendInput(events: InputEvent[]): Promise<void> {
    for (const event of events) {
      if (event.type === 'text') this.#enter(event.text);
      if (event.type !== 'key' || !event.down) continue;
      if (event.key === 'return' || event.key === 'escape') return this.answer(event.key === 'return');
    }
  }

  async answer(accept: boolean, text = this.#text): Promise<void> {
    if ('script' in this.source)
      await (accept ? this.source.script.accept(text) : this.source.script.dismiss());
    this.#onClosed();
  }

  #enter(text: string): void {
    this.#text = this.#isUntouched ? text : this.#text + text;
    this.#isUntouched = false;
  }
}
