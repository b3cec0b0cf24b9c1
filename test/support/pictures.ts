import { createCanvas, loadImage, type SKRSContext2D } from '@napi-rs/canvas';
import type { Rect } from '../../main/base/geometry.ts';
import type { Bitmap } from '../../main/desktop/port.ts';

/** A capture of whatever is drawn, on white. */
export function paint(
  width: number,
  height: number,
  draw: (pen: SKRSContext2D) => void,
  area?: Rect,
): Bitmap {
  const canvas = createCanvas(width, height);
  const pen = canvas.getContext('2d');
  pen.fillStyle = '#fff';
  pen.fillRect(0, 0, width, height);
  draw(pen);
  const rgba = canvas.data();
  const data = Uint8Array.from(rgba);
  for (let at = 0; at < data.length; at += 4) [data[at], data[at + 2]] = [rgba[at + 2]!, rgba[at]!];
  return { width, height, area: area ?? { x: 0, y: 0, width, height }, data };
}

export function block(
  pen: SKRSContext2D,
  color: string,
  x: number,
  y: number,
  width: number,
  height: number,
) {
  pen.fillStyle = color;
  pen.fillRect(x, y, width, height);
}

/** An image as a client sees it. */
export async function decode(image: Buffer) {
  const source = await loadImage(image);
  const { width, height } = source;
  const canvas = createCanvas(width, height);
  canvas.getContext('2d').drawImage(source, 0, 0);
  const rgba = Buffer.from(canvas.data());
  const at = (x: number, y: number) => rgba.readUIntBE((Math.floor(y) * width + Math.floor(x)) * 4, 3);

  /** The middle of all the pixels that have this colour, as a pixel's number. */
  function find(color: number) {
    const found = { x: 0, y: 0, count: 0 };
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        if (at(x, y) === color) [found.x, found.y, found.count] = [found.x + x, found.y + y, found.count + 1];
      }
    }
    return found.count > 0 ? { x: found.x / found.count, y: found.y / found.count } : undefined;
  }
  return { width, height, at, find };
}
