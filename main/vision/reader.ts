import { center } from '../base/geometry.ts';
import { RecentMap } from '../base/recent-map.ts';
import type { Bitmap, TextRun } from '../desktop/port.ts';
import type { PixelThread } from './pixel-thread.ts';
import type { Clipping } from './sheet.ts';

export type Recognize = (bitmap: Bitmap) => Promise<TextRun[]>;

const rememberedPhrases = 20_000;
const rowsPerSheet = 60;
/** Each recognition has a fixed cost, so a few phrases are not worth sharing out. */
const fewestRows = 12;
const sheetsAtOnce = 2;

/** What recognizers make of icons: ticks, arrows and circles. */
const iconAtEdge = /^[©®™@¥§|]{1,2} (?=\p{L}{2})| [©®™@¥§|]$|^(?:[\p{Ll}©®™@¥§|»«~—]|[oO]+)$/gu;

/** A lone capital that looks like its small letter comes back as both. */
const bothCases = /^([ckpsuvwxz])\1$/i;

/** An icon comes back as a doubtful letter or two. The longer a text is, the less its doubt matters. */
function believable(runs: TextRun[], { width, height }: Clipping): string {
  const text = runs.map((run) => run.text).join(' ');
  // With no digit beside it, a zero is only known by being narrow.
  if (/^[0oO]+\)?$/.test(text) && width < height * 0.85) return '0';
  const confidence = runs.reduce((sum, run) => sum + run.confidence, 0) / runs.length;
  const letters = text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  return confidence >= 0.7 - letters * 0.09 ? text.replace(iconAtEdge, '').replace(bothCases, '$1') : '';
}

/** Reads each phrase once, so that a known screen costs nothing and a changed one only what is new. */
export class Reader {
  readonly #thread: PixelThread;
  readonly #known = new RecentMap<string, string>(rememberedPhrases);

  constructor(thread: PixelThread) {
    this.#thread = thread;
  }

  /** The text of each clipping, empty where there is none. */
  async read(clippings: Clipping[], recognize: Recognize): Promise<string[]> {
    // What is on screen now must be the last to be forgotten.
    for (const { key } of clippings)
      if (this.#known.has(key)) this.#known.set(key, this.#known.get(key) ?? '');
    const unknown = new Map(
      clippings.filter(({ key }) => !this.#known.has(key)).map((one) => [one.key, one]),
    );
    const queue = [...unknown.values()].sort((a, b) => b.width - a.width);
    const rows = Math.max(fewestRows, Math.min(rowsPerSheet, Math.ceil(queue.length / sheetsAtOnce)));
    const work = async (): Promise<void> => {
      while (queue.length > 0) await this.#learn(queue.splice(0, rows), recognize);
    };
    await Promise.all(Array.from({ length: sheetsAtOnce }, work));
    return clippings.map(({ key }) => this.#known.get(key) ?? '');
  }

  async #learn(clippings: Clipping[], recognize: Recognize): Promise<void> {
    const { bitmap, rows } = await this.#thread.run('printSheet', clippings, []);
    const runs = (await recognize(bitmap)).toSorted((a, b) => a.box.x - b.box.x);
    for (const [place, clipping] of clippings.entries()) {
      const row = rows[place];
      const inRow = runs.filter(
        ({ box }) => row && center(box).y >= row.y && center(box).y <= row.y + row.height,
      );
      this.#known.set(clipping.key, believable(inRow, clipping));
    }
  }
}
