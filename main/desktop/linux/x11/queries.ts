import type { Attributes, Geometry } from 'x11';
import type { Point, Rect } from '../../../base/geometry.ts';
import { type Connection, words } from './connection.ts';
import { readNumbers } from './properties.ts';

const viewable = 2;
const localProcessId = 2;
const shape = { getRectangles: 8, input: 2 };

export function attributesOf(x: Connection, window: number): Promise<Attributes> {
  return x.ask((client, reply) => client.GetWindowAttributes(window, reply));
}

export function isViewable({ mapState }: Attributes): boolean {
  return mapState === viewable;
}

/** Children are listed from the bottom up. */
export function familyOf(x: Connection, window: number): Promise<{ parent: number; children: number[] }> {
  return x.ask((client, reply) => client.QueryTree(window, reply));
}

/** The window manager's frame around the window, or the window itself if it has none. */
export async function topLevelOf(x: Connection, window: number): Promise<number> {
  const { parent } = await familyOf(x, window);
  return parent === x.root ? window : topLevelOf(x, parent);
}

export function geometryOf(x: Connection, window: number): Promise<Geometry> {
  return x.ask((client, reply) => client.GetGeometry(window, reply));
}

/** The window's whole area on the desktop, with any shadow that the app draws itself. */
export async function outlineOf(x: Connection, window: number): Promise<Rect> {
  const [{ width, height }, { destX, destY }] = await Promise.all([
    geometryOf(x, window),
    x.ask<{ destX: number; destY: number }>((client, reply) =>
      client.TranslateCoordinates(window, x.root, 0, 0, reply),
    ),
  ]);
  return { x: destX, y: destY, width, height };
}

/** The server's word comes first: an app in a container knows only its number in there. */
export async function processOf(x: Connection, window: number): Promise<number> {
  const resources = await x.extension('res');
  const [client] = await x.ask<{ value: number[] }[]>((_, reply) =>
    resources.QueryClientIds([{ client: window, mask: localProcessId }], reply),
  );
  return client?.value[0] ?? (await readNumbers(x, window, '_NET_WM_PID'))[0] ?? 0;
}

export async function activeWindow(x: Connection): Promise<number | undefined> {
  return (await readNumbers(x, x.root, '_NET_ACTIVE_WINDOW'))[0] || undefined;
}

export async function pointerPosition(x: Connection): Promise<Point> {
  const { rootX, rootY } = await x.ask<{ rootX: number; rootY: number }>((client, reply) =>
    client.QueryPointer(x.root, reply),
  );
  return { x: rootX, y: rootY };
}

export function rectangleAt(bytes: Buffer, offset: number): Rect {
  return {
    x: bytes.readInt16LE(offset),
    y: bytes.readInt16LE(offset + 2),
    width: bytes.readUInt16LE(offset + 4),
    height: bytes.readUInt16LE(offset + 6),
  };
}

/** The list that ends a reply about a region or a shape. */
export function rectanglesIn(reply: Buffer): Rect[] {
  return Array.from({ length: (reply.length - 24) / 8 }, (_, index) => rectangleAt(reply, 24 + index * 8));
}

/** Where the window takes the pointer, in its own coordinates. Nowhere, for tooltips and overlays. */
export async function inputShapeOf(x: Connection, window: number): Promise<Rect[]> {
  const { majorOpcode } = await x.extension('shape');
  return rectanglesIn(await x.askRaw(majorOpcode, shape.getRectangles, words(window, shape.input)));
}
