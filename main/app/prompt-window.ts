import { screen } from 'electron';
import { floatingPage, type Page } from './page.ts';
import type { Questions } from './questions.ts';
import { type PromptMessage, PromptRequest } from './shared/messages.ts';

const width = 340;
const margin = 12;

/** Shows the oldest waiting question in the corner of the person's display, without taking the focus. */
export class PromptWindow {
  readonly #questions: Questions;
  #page?: Page<PromptMessage>;

  constructor(questions: Questions) {
    this.#questions = questions;
    questions.changed.subscribe(() => void this.#update());
    void this.#update();
  }

  async #update(): Promise<void> {
    if (this.#questions.waiting.length === 0) return this.#page?.close();
    if (!this.#page?.isOpen) this.#page = this.#open();
    const page = this.#page;
    await page.loaded;
    const [question, ...others] = this.#questions.waiting;
    if (question) page.send({ question, othersWaiting: others.length });
  }

  #open(): Page<PromptMessage> {
    const { workArea } = screen.getDisplayNearestPoint(screen.getCursorScreenPoint());
    const place = { x: workArea.x + workArea.width - width - margin, y: workArea.y + margin, width };
    const page = floatingPage<PromptMessage>('prompt', {
      ...place,
      height: 240,
      acceptFirstMouse: true,
      // On Linux the page draws a square border of its own.
      roundedCorners: process.platform === 'darwin',
      vibrancy: 'popover',
      visualEffectState: 'active',
    });
    page.listen(PromptRequest, (request) => {
      if (request.type === 'answer') return this.#questions.answer(request.id, request.answer);
      page.window.setBounds({ ...place, height: request.height });
      page.window.showInactive();
    });
    return page;
  }
}
