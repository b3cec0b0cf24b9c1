import { isFailure } from '../../base/failure.ts';
import { pause } from '../../base/waiting.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import type { Element } from '../../observe/tree/element.ts';
import { is, isTextField } from '../../observe/tree/roles.ts';
import { readTree } from '../../observe/tree/snapshot.ts';
import { linesOf, type TextLine } from '../../observe/tree/text.ts';
import type { Call } from '../../session/call.ts';
import type { Place } from '../../session/desk.ts';
import { endLoan } from '../focus/focus-loan.ts';
import { inTurn } from '../pipeline/queue.ts';
import { Stage } from '../pipeline/stage.ts';
import { joinViews } from './join-views.ts';
import { nearestScroller } from './scroll.ts';
import { notchesFor, scrollbarIn, scrollBy, scrollingEnds, type Scrollbar } from './scrolling.ts';

/** Less than a page, so that neighbouring views overlap and can be joined. */
const stride = 0.8;
/** Nothing is read on the way to the top. */
const firstLeap = 8;
const mostLeaps = 12;
const budgetMs = 35_000;
const movesWithinMs = 400;
const mostSecondLooks = 4;
const mostStepsBack = 4;
const collections = new Set(['list', 'listbox', 'table', 'grid', 'tree', 'feed', 'log']);

interface View {
  /** Every line that the scroller holds at this position, in view or not. */
  texts: string[];
  /** The lines in view, and how far below the scroller's top each is. */
  shown: { text: string; y: number }[];
  bar?: Scrollbar;
}

export interface Leafed {
  lines: string[];
  cut: boolean;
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
): Promise<Leafed | undefined> {
  const beyond = known.filter(({ node }) => is(node, 'offscreen')).length;
  const holdsAll =
    beyond > 3 * (known.length - beyond) ||
    known.some(({ node }) => isTextField(node) && is(node, 'multiline'));
  const scrolls = is(subject.node, 'scrollable') || collections.has(subject.node.role);
  const scroller = scrolls && !holdsAll ? await nearestScroller(place, subject, 'y') : undefined;
  if (!scroller) return undefined;

  return inTurn(place.desk, place.app.pid, call.signal, async () => {
    const [traits] = await Promise.all([place.desk.desktop.traits(place.window), trackerOf(place).ready]);
    const stage = new Stage(call, place, traits);
    try {
      return await stage.prepare(() => new Leafing(stage, subject, scroller).readAll());
    } catch (error) {
      if (!isFailure(error, 'background_unavailable')) throw error;
      return { lines: known.map(({ text }) => text), cut: beyond > 0 };
    } finally {
      await stage.release();
      void endLoan(place.desk, place.app.pid);
    }
  });
}

class Leafing {
  readonly #stage: Stage;
  readonly #subject: Element;
  readonly #scroller: Element;
  readonly #deadline = performance.now() + budgetMs;

  constructor(stage: Stage, subject: Element, scroller: Element) {
    this.#stage = stage;
    this.#subject = subject;
    this.#scroller = scroller;
  }

  async readAll(): Promise<Leafed> {
    const start = await this.#lookAtRest();
    const top = await this.#toTop(start);
    const views = await this.#leafDown(top);
    const fresh = views.filter(({ texts }, at) => !same(texts, views[at - 1]?.texts));
    const lines = joinViews(fresh.map(({ texts }) => texts));
    const cut = !this.#hasTime();
    // The wheel's notches count from the top: from the end, the start may lie between two of them.
    const end = views.at(-1) ?? top;
    if (!start.bar && end !== top) await this.#toTop(end);
    if (top !== start || end !== top) await this.#returnTo(start, lines);
    return { lines, cut };
  }

  async #toTop(from: View): Promise<View> {
    let view = from;
    for (let leaps = 0; leaps < mostLeaps; leaps++) {
      const above = await this.#move(view, -firstLeap * 2 ** leaps);
      if (!above) break;
      view = above;
    }
    return view;
  }

  #hasTime(): boolean {
    return performance.now() < this.#deadline;
  }

  /** Each view from the top, until the scroller goes no further. */
  async #leafDown(top: View): Promise<View[]> {
    const views = [top];
    for (let view = top, pages = stride; this.#hasTime();) {
      this.#stage.call.progress(`Read ${views.length} pages`);
      const next = await this.#move(view, pages);
      if (!next) break;
      const overlaps = next.texts.some((text) => view.texts.includes(text));
      if (overlaps || pages < stride / 4) views.push((view = next));
      else {
        // The list went further than it was thought to, and may have passed rows unseen.
        const seen = new Set(views.flatMap(({ texts }) => texts));
        view = await this.#backTo(seen, next, pages);
        if (view.texts.some((text) => !seen.has(text))) views.push(view);
        pages /= 2;
      }
    }
    return views;
  }

  /** The first view above that holds a line already seen. It need not be one that was seen itself. */
  async #backTo(seen: Set<string>, from: View, pages: number): Promise<View> {
    let view = from;
    while (this.#hasTime() && !view.texts.some((text) => seen.has(text))) {
      const above = await this.#move(view, -pages);
      if (!above) break;
      view = above;
    }
    return view;
  }

  async #move(from: View, pages: number): Promise<View | undefined> {
    const { place, call, traits } = this.#stage;
    if (from.bar && from.bar.value === (pages < 0 ? from.bar.min : from.bar.max)) return undefined;
    await scrollBy(this.#stage, this.#scroller, { axis: 'y', pages });
    await scrollingEnds(this.#stage);
    let view = from;
    // New rows are what to wait for. Without any, a change of place shows that there is further to go.
    await trackerOf(place).until(movesWithinMs + (traits.geometryLagMs ?? 0), call.signal, async () => {
      view = await this.#look();
      return (
        !same(view.texts, from.texts) || (!traits.geometryLagMs && !same(view.shown, from.shown)) || undefined
      );
    });
    // The rows may have been replaced in the middle of that look, so it counts only once another agrees.
    view = await this.#confirm(view, 'texts');
    return same(view.texts, from.texts) && same(view.shown, from.shown) ? undefined : view;
  }

  /** By its scrollbar where it has one. Otherwise by the line that was at the top, to within a notch of the wheel. */
  async #returnTo({ bar, shown }: View, lines: string[]): Promise<void> {
    const { window, node } = this.#scroller;
    if (bar) return this.#stage.perform({ window, node: bar.node }, { type: 'set_number', value: bar.value });
    const anchor = shown[Math.floor(shown.length / 2)];
    for (let steps = 0; anchor && steps < mostStepsBack; steps++) {
      const now = (await this.#lookAtRest()).shown;
      const found = now.find(({ text }) => text === anchor.text);
      const linesAway =
        lines.indexOf(anchor.text) - lines.indexOf(now[Math.floor(now.length / 2)]?.text ?? '');
      const pages = found
        ? (found.y - anchor.y) / (node.frame?.height ?? 1)
        : linesAway / Math.max(1, now.length);
      const travel = { axis: 'y', pages, nearest: true } as const;
      if (!node.frame || notchesFor(this.#stage, node.frame, travel) === 0) return;
      await scrollBy(this.#stage, this.#scroller, travel);
    }
  }

  /** Where frames trail the screen, only two like views some time apart can be trusted. */
  async #lookAtRest(): Promise<View> {
    const { geometryLagMs } = this.#stage.traits;
    await scrollingEnds(this.#stage);
    const view = await this.#look();
    return geometryLagMs ? this.#confirm(view, 'shown', geometryLagMs) : view;
  }

  /** Looks again until two views in a row agree on the part. */
  async #confirm(first: View, part: 'texts' | 'shown', gapMs = 0): Promise<View> {
    let view = first;
    for (let looks = 0; looks < mostSecondLooks; looks++) {
      const earlier = view;
      if (gapMs > 0) await pause(gapMs, this.#stage.call.signal);
      view = await this.#look();
      if (same(view[part], earlier[part])) break;
    }
    return view;
  }

  async #look(): Promise<View> {
    const { place } = this.#stage;
    const { window, node } = this.#subject;
    const [content, port] = await Promise.all([
      readTree(place, window, 'all', node.handle),
      readTree(place, window, 'visible', this.#scroller.node.handle),
    ]);
    const lines = await linesOf(place, window, content.root ?? node);
    const top = port.root?.frame?.y ?? 0;
    const shown = lines.flatMap(({ text, node }) =>
      node.frame && !is(node, 'offscreen') ? { text, y: node.frame.y - top } : [],
    );
    return { texts: lines.map(({ text }) => text), shown, bar: port.root && scrollbarIn(port.root, 'y') };
  }
}

function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
