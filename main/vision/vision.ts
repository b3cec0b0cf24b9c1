import type { Rect } from '../base/geometry.ts';
import type { Bitmap } from '../desktop/port.ts';
import type { Phrase } from './findings.ts';
import type { Fingerprint } from './fingerprint.ts';
import { PixelThread } from './pixel-thread.ts';
import { Reader, type Recognize } from './reader.ts';
import type { Encoded, RenderOptions } from './render.ts';

export interface Rendering extends Encoded {
  data: Buffer;
}

/** In desktop units. */
export interface Survey {
  boxes: Rect[];
  phrases: Phrase[];
}

/** A bitmap whose memory can move to another thread: one that shares it with anything else is copied. */
function movable(bitmap: Bitmap): Bitmap {
  const { data } = bitmap;
  return data.byteLength === data.buffer.byteLength ? bitmap : { ...bitmap, data: new Uint8Array(data) };
}

function buffersOf(bitmaps: Bitmap[]): ArrayBuffer[] {
  return bitmaps.map(({ data }) => data.buffer);
}

/** Everything that Offhand does with pixels, done off the main thread. */
export class Vision {
  readonly #thread = new PixelThread();
  readonly #reader = new Reader(this.#thread);

  /** Uses the bitmaps up. Several are laid out as they lie on the desktop. */
  async render(source: Bitmap | Bitmap[], options: RenderOptions): Promise<Rendering> {
    const bitmaps = [source].flat().map(movable);
    const { data, ...rest } = await this.#thread.run('render', { ...options, bitmaps }, buffersOf(bitmaps));
    return { ...rest, data: Buffer.from(data.buffer, data.byteOffset, data.byteLength) };
  }

  /** Uses the bitmaps up. */
  fingerprint(source: Bitmap[], options: RenderOptions): Promise<Fingerprint> {
    const bitmaps = source.map(movable);
    return this.#thread.run('fingerprint', { ...options, bitmaps }, buffersOf(bitmaps));
  }

  /** Finds boxes, and reads the phrases that are `wanted`. Leaves the bitmap whole, to be rendered next. */
  async survey(
    bitmap: Bitmap,
    recognize: Recognize,
    wanted = (_box: Rect): boolean => true,
  ): Promise<Survey> {
    const copy = { ...bitmap, data: new Uint8Array(bitmap.data) };
    const found = await this.#thread.run('segment', copy, buffersOf([copy]));
    const phrases = found.phrases.filter(({ box }) => wanted(box));
    const clippings = phrases.map(({ clipping }) => clipping);
    const texts = await this.#reader.read(clippings, recognize);
    return {
      boxes: found.boxes,
      phrases: phrases.map(({ box }, place) => ({ box, text: texts[place] ?? '' })),
    };
  }

  /** The part `area` of an encoded image that shows `whole`. */
  decode(image: Uint8Array, whole: Rect, area: Rect): Promise<Bitmap> {
    return this.#thread.run('decode', { image, whole, area }, []);
  }

  close(): Promise<void> {
    return this.#thread.close();
  }
}
