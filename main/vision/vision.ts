import type { Rect } from '../base/geometry.ts';
import type { Bitmap } from '../desktop/port.ts';
import type { Phrase } from './findings.ts';
import type { Fingerprint } from './fingerprint.ts';
import { PixelThread } from './pixel-thread.ts';
import { Reader, type Recognize } from './reader.ts';
import type { RenderOptions } from './render.ts';

export interface Image {
  data: Buffer;
  mimeType: string;
  sha256: string;
}

/** A bitmap whose memory can move to another thread: one that shares it with anything else is copied. */
function movable(bitmap: Bitmap): Bitmap {
  const { data } = bitmap;
  return data.byteLength === data.buffer.byteLength ? bitmap : { ...bitmap, data: new Uint8Array(data) };
}

/** Everything that Offhand does with pixels, done off the main thread. */
export class Vision {
  readonly #thread = new PixelThread();
  readonly #reader = new Reader(this.#thread);

  /** Uses the bitmaps up. Several are laid out as they lie on the desktop. */
  async render(source: Bitmap | Bitmap[], options: RenderOptions): Promise<Image> {
    const bitmaps = [source].flat().map(movable);
    const memory = bitmaps.map(({ data }) => data.buffer);
    const { data, ...rest } = await this.#thread.run('render', { ...options, bitmaps }, memory);
    return { ...rest, data: Buffer.from(data.buffer, data.byteOffset, data.byteLength) };
  }

  /** Uses the bitmap up. */
  fingerprint(source: Bitmap, masks: Rect[] = []): Promise<Fingerprint> {
    const bitmap = movable(source);
    return this.#thread.run('fingerprint', { bitmap, masks }, [bitmap.data.buffer]);
  }

  /** The boxes and the text outside the masks, in desktop units. Leaves the bitmap whole, to be rendered next. */
  async survey(
    bitmap: Bitmap,
    recognize: Recognize,
    masks: Rect[] = [],
  ): Promise<{ boxes: Rect[]; phrases: Phrase[] }> {
    const { boxes, phrases } = await this.#thread.run('segment', { bitmap, masks }, []);
    const clippings = phrases.map(({ clipping }) => clipping);
    const texts = await this.#reader.read(clippings, recognize);
    return { boxes, phrases: phrases.map(({ box }, place) => ({ box, text: texts[place] ?? '' })) };
  }

  /** The part `area` of an encoded image that shows `whole`. */
  decode(image: Uint8Array, whole: Rect, area: Rect): Promise<Bitmap> {
    return this.#thread.run('decode', { image, whole, area }, []);
  }

  close(): Promise<void> {
    return this.#thread.close();
  }
}
