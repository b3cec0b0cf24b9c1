import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../../base/failure.ts';
import { type Point, type Rect, relativeTo } from '../../../base/geometry.ts';
import { type Connection, words } from '../x11/connection.ts';
import { geometryOf, inputShapeOf, outlineOf, topLevelOf } from '../x11/queries.ts';

const requests = { rectangles: 1, mask: 2 };
const operations = { set: 0, subtract: 3 };
const inputShape = 2;
const mostCovers = 100;

function shapeRequest(operation: number, window: number, rects: Rect[]): Buffer {
  const sides = Int16Array.from(rects.flatMap(({ x, y, width, height }) => [x, y, width, height]));
  return Buffer.concat([words(operation | (inputShape << 8), window, 0), Buffer.from(sides.buffer)]);
}

async function topLevelAt(x: Connection, point: Point): Promise<number> {
  const { child } = await x.ask<{ child: number }>((client, reply) =>
    client.TranslateCoordinates(x.root, x.root, point.x, point.y, reply),
  );
  return child;
}

/** Lets the pointer through one pixel of a window, and gives the way to undo that. */
async function pierce(x: Connection, cover: number, point: Point): Promise<() => void> {
  const [{ majorOpcode }, shape, outline, { borderWidth }] = await Promise.all([
    x.extension('shape'),
    inputShapeOf(x, cover),
    outlineOf(x, cover),
    geometryOf(x, cover),
  ]);
  const whole = {
    x: 0 - borderWidth,
    y: 0 - borderWidth,
    width: outline.width + 2 * borderWidth,
    height: outline.height + 2 * borderWidth,
  };
  const hole = { ...relativeTo(point, outline), width: 1, height: 1 };
  x.sendRaw(majorOpcode, requests.rectangles, shapeRequest(operations.set, cover, shape));
  x.sendRaw(majorOpcode, requests.rectangles, shapeRequest(operations.subtract, cover, [hole]));
  // A window that had no shape must get none back, or it would keep today's size.
  return isDeepStrictEqual(shape, [whole])
    ? () => x.sendRaw(majorOpcode, requests.mask, words(inputShape << 8, cover, 0, 0))
    : () => x.sendRaw(majorOpcode, requests.rectangles, shapeRequest(operations.set, cover, shape));
}

/**
 * Runs `work` while a pointer at the point is in the window, whatever covers it. Nothing changes on the
 * screen, and the server serves nobody else meanwhile, so no other window can get in the way.
 */
export async function throughPeephole(
  x: Connection,
  window: number,
  point: Point,
  work: () => Promise<void>,
): Promise<void> {
  const repairs: (() => void)[] = [];
  x.client.GrabServer();
  try {
    const target = await topLevelOf(x, window);
    for (let top = await topLevelAt(x, point); top !== target; top = await topLevelAt(x, point)) {
      if (!top || repairs.length === mostCovers)
        throw new Failure('out_of_view', 'The window takes no input at that point. Look at it again.');
      repairs.push(await pierce(x, top, point));
    }
    await work();
  } finally {
    for (const repair of repairs) repair();
    x.client.UngrabServer();
    await x.sync();
  }
}
