import type { ElementText, TextRange } from '../../tree.ts';
import { text } from './calls.ts';
import type { Element } from './element.ts';

/** Stands for a child in its parent's text. */
export const embedded = '\uFFFC';

/** Firefox pads each character beyond U+FFFF with U+FEFF. */
export function plain(content: string): string {
  return content.replace(/[\uFFFC\uFEFF]/g, '');
}

/** An element's text, cut into what each of the toolkit's offsets stands for. */
export class Passage {
  readonly #pieces: string[];

  constructor(pieces: string[]) {
    this.#pieces = pieces;
  }

  get text(): string {
    return this.#pieces.join('');
  }

  toUtf16(offset: number): number {
    return this.#pieces.slice(0, offset).join('').length;
  }

  /** Missing where the position lies inside a character or inside a child. */
  fromUtf16(position: number): number | undefined {
    let reached = 0;
    for (const [offset, piece] of this.#pieces.entries()) {
      if (reached === position && piece !== '') return offset;
      reached += piece.length;
    }
    return reached === position ? this.#pieces.length : undefined;
  }
}

async function childTexts(element: Element): Promise<string[]> {
  const children = await element.children();
  const kinds = await Promise.all(children.map((child) => child.kind()));
  // Chromium writes static text straight into its parent's.
  const objects = children.filter(
    (_, index) => element.app.family !== 'chromium' || kinds[index] !== 'static',
  );
  return Promise.all(
    objects.map(async (child, index) => {
      const kind = await child.kind();
      if (kind === 'password text' || !(await child.can('Text'))) return '';
      const content = (await passageOf(child)).text;
      const isBlock = ['paragraph', 'section', 'heading', 'list', 'list item', 'table row'].includes(kind);
      return isBlock && index < objects.length - 1 && !content.endsWith('\n') ? `${content}\n` : content;
    }),
  );
}

/** AT-SPI counts code points. Qt and LibreOffice count UTF-16 units, which shows in the length they give. */
export async function passageOf(element: Element): Promise<Passage> {
  const length = await element.ask(text.length);
  const content = length > 0 ? await element.ask(text.upTo(length)) : '';
  const units = length === content.length ? content.split('') : Array.from(content);
  const children = content.includes(embedded) ? await childTexts(element) : [];
  const isPadded = element.app.family === 'gecko';
  const pieceOf = (unit: string): string =>
    unit === embedded ? (children.shift() ?? '') : isPadded ? plain(unit) : unit;
  return new Passage(units.map(pieceOf));
}

/** The selection, or else the caret, in the toolkit's offsets. */
export async function selectionOf(element: Element): Promise<TextRange | undefined> {
  const [count, caret = -1] = await Promise.all([
    element.askIfAble(text.selectionCount),
    element.askIfAble(text.caret),
  ]);
  const ends = (count ? await element.askIfAble(text.selection) : undefined) ?? [caret, caret];
  return Math.min(...ends) < 0 ? undefined : { start: Math.min(...ends), end: Math.max(...ends) };
}

export async function wholeText(element: Element): Promise<ElementText> {
  const [passage, range] = await Promise.all([passageOf(element), selectionOf(element)]);
  if (!range) return { text: passage.text };
  return {
    text: passage.text,
    selection: { start: passage.toUtf16(range.start), end: passage.toUtf16(range.end) },
  };
}
