import type { Bitmap } from '../desktop/port.ts';
import { PixelThread } from './pixel-thread.ts';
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

  /** Uses the bitmaps up. Several are laid out as they lie on the desktop. */
  async render(source: Bitmap | Bitmap[], options: RenderOptions): Promise<Image> {
    const bitmaps = [source].flat().map(movable);
    const memory = bitmaps.map(({ data }) => data.buffer);
    const { data, ...rest } = await this.#thread.run('render', { ...options, bitmaps }, memory);
    return { ...rest, data: Buffer.from(data.buffer, data.byteOffset, data.byteLength) };
  }

  close(): Promise<void> {
    return this.#thread.close();
  }
}
