import { intersect } from '../../../base/geometry.ts';
import type { Display } from '../../scene.ts';
import { type Connection, ignoreRefusal, words } from '../x11/connection.ts';
import { outlineOf, rectangleAt } from '../x11/queries.ts';

const getMonitors = 42;
const activeOnly = 1;

/**
 * RandR's monitors with the primary one first, or the whole screen where it knows of none. A monitor may be
 * declared anywhere, but only its part on the screen has pixels and can be pointed at.
 */
export async function readMonitors(x: Connection): Promise<Display[]> {
  const { majorOpcode } = await x.extension('randr');
  const [reply, screen] = await Promise.all([
    x.askRaw(majorOpcode, getMonitors, words(x.root, activeOnly)).catch(ignoreRefusal),
    outlineOf(x, x.root),
  ]);
  const monitors: Omit<Display, 'id'>[] = [];
  for (let offset = 24; reply && offset < reply.length; offset += 24 + 4 * reply.readUInt16LE(offset + 6)) {
    const name = await x.atomName(reply.readUInt32LE(offset));
    const isPrimary = reply.readUInt8(offset + 4) === 1;
    const frame = intersect(rectangleAt(reply, offset + 8), screen);
    if (frame) monitors[isPrimary ? 'unshift' : 'push']({ name, frame, scale: 1 });
  }
  if (monitors.length === 0) monitors.push({ name: 'screen', frame: screen, scale: 1 });
  return monitors.map((monitor, index) => ({ id: index + 1, ...monitor }));
}
