import { isFailure } from '../../base/failure.ts';
import { boundsOf, intersect, mapRect, sameSize, type Rect } from '../../base/geometry.ts';
import { quote } from '../../base/quote.ts';
import type { Receipt } from '../../base/receipt.ts';
import type { Bitmap } from '../../desktop/port.ts';
import type { Call, Image } from '../../session/call.ts';
import type { Place } from '../../session/desk.ts';
import type { Framing } from '../../session/frames.ts';
import type { Rendering } from '../../vision/vision.ts';
import { groupOf } from '../windows/place.ts';
import { noteImage } from './aftermath.ts';
import { fitImage, wholeFraming } from './points.ts';
import { partFraming, type Part } from './viewports.ts';

/** An image that the client can take coordinates from. */
export interface Picture {
  image: Image;
  /** The line of text that goes with it. */
  caption: string;
  receipt: Pick<Receipt, 'frame_id' | 'sha256'>;
}

/** The pixels of `area`, with the window's dialogs and popups laid over it as the person would see them. */
export async function capturePlace(place: Place, area = wholeFraming(place).area): Promise<Bitmap> {
  const captures = groupOf(place).map(async (window) => {
    const part = intersect(window.frame, area);
    try {
      return part ? [await place.desk.desktop.captureWindow(window, part)] : [];
    } catch (error) {
      if (window !== place.window && isFailure(error, 'window_unavailable')) return [];
      throw error;
    }
  });
  return stack((await Promise.all(captures)).flat().reverse(), area);
}

/** Paints the layers, back to front, onto one bitmap of `area`. They come from one screen, at one scale. */
function stack(layers: Bitmap[], area: Rect): Bitmap {
  const [back] = layers;
  if (back && layers.length === 1 && sameSize(back.area, area)) return back;
  const scale = back ? back.width / back.area.width : 1;
  const [width, height] = [Math.round(area.width * scale), Math.round(area.height * scale)];
  const data = new Uint8Array(width * height * 4);
  for (const layer of layers) {
    const { x, y } = mapRect(layer.area, area, boundsOf({ width, height }));
    const [left, top] = [Math.round(x), Math.round(y)];
    const rowBytes = Math.min(layer.width, width - left) * 4;
    for (let row = 0; row < Math.min(layer.height, height - top); row++) {
      const start = row * layer.width * 4;
      data.set(layer.data.subarray(start, start + rowBytes), ((top + row) * width + left) * 4);
    }
  }
  return { width, height, area, data };
}

/** Binds an encoded image to a new frame. */
export function framed({ session }: Call, framing: Framing, image: Rendering): Picture {
  const frame = session.frames.add(framing, image.sha256);
  const { id, size, sha256, viewport } = frame;
  noteImage(session, frame, image.print);
  const caption = `frame ${id} ${size.width}x${size.height}${viewport ? ` of viewport ${quote(viewport)}` : ''}`;
  return { image, caption, receipt: { frame_id: id, sha256 } };
}

/** Takes an image of the window, or a part. Its frame is issued by the returned function, once it will be shown. */
async function takePicture(call: Call, place: Place, part?: Part): Promise<() => Picture> {
  const framing = partFraming(place, part);
  const bitmap = await capturePlace(place, framing.area);
  const size = fitImage(bitmap);
  const image = await call.host.vision.render(bitmap, { size });
  return () => framed(call, { ...framing, size }, image);
}

/** For results that are useful without their image: the reason stands in for it. */
export function pictureOrReason(call: Call, place: Place, part?: Part): Promise<(() => Picture) | string> {
  return takePicture(call, place, part).catch((error: unknown) => {
    if (isFailure(error, 'permission_missing', 'capture_failed', 'window_unavailable', 'out_of_view'))
      return `No image: ${error.message}`;
    throw error;
  });
}

export function withPicture<T extends { text: string; receipt: Receipt }>(
  reply: T,
  taken: (() => Picture) | string | undefined,
): T & { images?: Image[] } {
  if (taken === undefined) return reply;
  if (typeof taken === 'string') return { ...reply, text: `${reply.text}\n${taken}` };
  const { image, caption, receipt } = taken();
  return {
    ...reply,
    text: `${reply.text}\n${caption}`,
    images: [image],
    receipt: { ...reply.receipt, ...receipt },
  };
}
