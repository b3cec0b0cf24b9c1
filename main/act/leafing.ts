import { isFailure } from '../base/failure.ts';
import { viewOf, type Element } from '../observe/element.ts';
import type { Place } from '../observe/place.ts';
import { is, isTextField } from '../observe/roles.ts';
import { readTree } from '../observe/snapshot.ts';
import { linesOf, type TextLine } from '../observe/text.ts';
import { trackerOf } from '../observe/tracker.ts';
import type { Call } from '../session/call.ts';
import { endLoan } from './focus-loan.ts';
import { inTurn } from './queue.ts';
import { nearestScroller, scrollingEnds } from './scroll.ts';
import { scrollbarIn, scrollBy, type Scrollbar } from './scrolling.ts';
import { Stage } from './stage.ts';

/** Less than a page, so that neighbouring views overlap and can be joined. */
const stride = 0.8;
const budgetMs = 35_000;
const movesWithinMs = 400;

interface View {
  texts: string[];
  /** Where its lines are, which tells one scroll position from another. */
  layout: string;
  bar?: Scrollbar;
}

/** Joins two overlapping runs of lines without repeating the overlap. */
export function joinOverlap(earlier: string[], later: string[]): string[] {
  for (let length = Math.min(earlier.length, later.length); length > 0; length--) {
    const tail = earlier.slice(-length);
    if (tail.every((line, position) => line === later[position])) return [...earlier, ...later.slice(length)];
  }
  return [...earlier, ...later];
}

/**
 * Reads a list that keeps only the rows near its view, by scrolling through it and back.
 * Gives nothing where the tree already held everything.
 */
export async function readByScrolling(
  call: Call,
  place: Place,
  subject: Element,
  known: TextLine[],
): Promise<{ lines: string[]; cut: boolean } | undefined> {
  const beyond = known.filter(({ node }) => is(node, 'offscreen')).length;
  const holdsAll =
    beyond > 3 * (known.length - beyond) ||
    known.some(({ node }) => isTextField(node) && is(node, 'multiline'));
  const scroller = holdsAll ? undefined : await nearestScroller(place, subject, 'y');
  const itsOwn =
    scroller &&
    [subject.node, ...subject.ancestors.slice(0, 2)].includes(scroller.node) &&
    (scroller.node === subject.node ||
      !viewOf(place, subject) ||
      /list|table|grid|tree/.test(subject.node.role));
  if (!scroller || !itsOwn) return undefined;

  return inTurn(place.desk, place.app.pid, call.signal, async () => {
    const [traits] = await Promise.all([place.desk.desktop.traits(place.window), trackerOf(place).ready]);
    const stage = new Stage(call, place, traits);
    try {
      const read = await stage.prepare(() => new Leafing(stage, scroller).readAll());
      const had = new Set(known.map(({ text }) => text));
      return read.lines.every((line) => had.has(line)) ? undefined : read;
    } catch (error) {
      if (isFailure(error, 'background_unavailable'))
        return { lines: known.map(({ text }) => text), cut: beyond > 0 };
      throw error;
    } finally {
      await stage.release();
      void endLoan(place.desk, place.app.pid);
    }
  });
}

class Leafing {
  readonly #stage: Stage;
  readonly #scroller: Element;
  readonly #deadline = performance.now() + budgetMs;

  constructor(stage: Stage, scroller: Element) {
    this.#stage = stage;
    this.#scroller = scroller;
  }

  async readAll(): Promise<{ lines: string[]; cut: boolean }> {
    const start = await this.#look();
    const above = await this.#leaf(start, -stride);
    const top = above.at(-1) ?? start;
    const below = await this.#leaf(top, stride);
    await this.#returnTo(start, below.at(-1) ?? top, below.length, above.length);

    const views = [top, ...below].map(({ texts }) => texts);
    // A header that stays in place opens every view, and would hide the overlap.
    const [first = [], second] = views;
    const stuck =
      second && views.length > 2
        ? first.findIndex((line, position) => views.some((view) => view[position] !== line))
        : 0;
    const header = first.slice(0, Math.max(0, stuck));
    const lines = views.map((view) => view.slice(header.length)).reduce(joinOverlap);
    return { lines: [...header, ...lines], cut: performance.now() > this.#deadline };
  }

  /** Each view after `from`, until the scroller goes no further. */
  async #leaf(from: View, pages: number): Promise<View[]> {
    const views: View[] = [];
    for (let view: View | undefined = from; performance.now() < this.#deadline;) {
      this.#stage.call.progress(`Read ${views.length} pages`);
      view = await this.#move(view, pages);
      if (!view) break;
      views.push(view);
    }
    return views;
  }

  async #move(from: View, pages: number): Promise<View | undefined> {
    const { place, call } = this.#stage;
    if (from.bar && from.bar.value === (pages < 0 ? from.bar.min : from.bar.max)) return undefined;
    await scrollBy(this.#stage, this.#scroller, { axis: 'y', pages });
    let last = from;
    return trackerOf(place)
      .until(movesWithinMs, call.signal, async () => {
        await scrollingEnds(this.#stage);
        const previous = last;
        last = await this.#look();
        return last.layout !== from.layout && (last.bar || last.layout === previous.layout)
          ? last
          : undefined;
      })
      .then((rested) => rested ?? (last.layout === from.layout ? undefined : last));
  }

  /** By its scrollbar where it has one. Otherwise to the top, and down again until the view is the one at the start. */
  async #returnTo(start: View, now: View, pagesDown: number, pagesUp: number): Promise<void> {
    if (now.layout === start.layout) return;
    if (start.bar) {
      return this.#stage.perform(
        { window: this.#scroller.window, node: start.bar.node },
        { type: 'set_number', value: start.bar.value },
      );
    }
    let view = (await this.#move(now, -(pagesDown + 1))) ?? now;
    for (let page = 1; page < pagesUp; page++) view = (await this.#move(view, stride)) ?? view;
    // Less than a stride is left, so the first line of the start is in view until it has been passed.
    const arrived = (): boolean =>
      view.layout === start.layout || view.texts.indexOf(start.texts[0] ?? '') <= 0;
    for (let notch = 0; pagesUp > 0 && notch < 20 && !arrived(); notch++)
      view = (await this.#move(view, 0.01)) ?? view;
  }

  async #look(): Promise<View> {
    const { place } = this.#stage;
    const { window, node } = this.#scroller;
    const root = (await readTree(place, window, 'visible', node.handle)).root ?? node;
    const lines = await linesOf(place, window, root);
    const layout = JSON.stringify(
      lines.map((line) => [line.text, (line.node.frame?.y ?? 0) - (root.frame?.y ?? 0)]),
    );
    return { texts: lines.map(({ text }) => text), layout, bar: scrollbarIn(root, 'y') };
  }
}
