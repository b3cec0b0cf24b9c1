import { Failure, isFailure } from '../../base/failure.ts';
import { relativeTo, sameSize, translate, type Rect } from '../../base/geometry.ts';
import type { Bitmap, TextRun } from '../port.ts';
import type { Display, Window } from '../scene.ts';
import type { Helper } from './helper.ts';
import type { CaptureRequest } from './protocol.ts';
import { layers } from './windows.ts';

/** Looks at a spread of pixels, since any real window shows something at its first few. */
function isBlack({ data }: Bitmap): boolean {
  const stride = 4 * (2 * Math.floor(data.length / 400_000) + 1);
  for (let at = 0; at < data.length; at += stride) if (data[at] || data[at + 1] || data[at + 2]) return false;
  return true;
}

export class Camera {
  readonly #helper: Helper;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(helper: Helper) {
    this.#helper = helper;
  }

  async window({ id, frame }: Window, area: Rect): Promise<Bitmap> {
    // ScreenCaptureKit fails on a full-screen Space that is not showing, and sees black in some GPU windows.
    const first = await this.#take({ source: 'window', id }, frame, area).catch((error) => {
      if (!isFailure(error, 'capture_failed')) throw error;
      return error;
    });
    if ('data' in first && !isBlack(first)) return first;
    const second = await this.#take({ source: 'backingStore', id }, frame, area).catch(() => first);
    if (!('data' in second)) throw second;
    if (isBlack(second) && sameSize(area, frame)) {
      throw new Failure(
        'capture_failed',
        'macOS gives only black for this window; its app may forbid captures. Read its tree instead.',
      );
    }
    return second;
  }

  display({ id, frame }: Display, area: Rect): Promise<Bitmap> {
    const without = { pid: process.pid, layer: layers.screenSaver };
    return this.#take({ source: 'display', id, without }, frame, area);
  }

  async #take(subject: Omit<CaptureRequest, 'size' | 'area'>, frame: Rect, area: Rect): Promise<Bitmap> {
    await this.#helper.require('screenRecording');
    const request = { ...subject, size: frame, area: relativeTo(area, frame) };
    // Concurrent captures hang, or fail as if the grant were missing.
    const taking = this.#turn.then(() => this.#helper.exchange('capture', request));
    this.#turn = taking.then(() => {}).catch(() => {});
    const { result, bytes } = await taking;
    return { ...result, area: translate(result.area, frame), data: bytes };
  }
}

export async function recognizeText(helper: Helper, { width, height, data }: Bitmap): Promise<TextRun[]> {
  const { result } = await helper.exchange('recognize', { width, height }, data);
  // Vision counts from 0 to 1, from the bottom left.
  return result.map(({ box, ...run }) => ({
    ...run,
    box: {
      x: box.x * width,
      y: (1 - box.y - box.height) * height,
      width: box.width * width,
      height: box.height * height,
    },
  }));
}
