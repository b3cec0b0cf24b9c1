import { setTimeout as sleep } from 'node:timers/promises';
import type { Unsubscribe } from '../../../base/emitter.ts';
import { Failure } from '../../../base/failure.ts';
import { intersect, type Point, type Rect } from '../../../base/geometry.ts';
import type { Bitmap } from '../../port.ts';
import type { Window } from '../../scene.ts';
import { toolkitOf } from '../toolkits.ts';
import { ignoreRefusal, type Connection } from '../x11/connection.ts';
import { attributesOf, geometryOf, isViewable, outlineOf } from '../x11/queries.ts';
import { Backing, type BackingExtensions } from './backing.ts';

/** Calls come in runs, and each new backing costs the app a repaint. */
const lingerMs = 30_000;
/** A watch lets the first repaint pass, since it is our doing, but does not wait for a frozen app. */
const firstRepaintMs = 700;
const zPixmap = 2;
const allPlanes = 0xffffffff;

interface Lease {
  backing: Backing;
  users: number;
  expiry?: NodeJS.Timeout;
}

/** Takes pictures and reports repaints, on a connection of its own so that large replies delay nothing. */
export class Camera {
  readonly #x: Connection;
  readonly #ping: (window: Window) => Promise<void>;
  readonly #leases = new Map<number, Lease>();
  #extensions: Promise<BackingExtensions> | undefined;

  constructor(x: Connection, ping: (window: Window) => Promise<void>) {
    this.#x = x;
    this.#ping = ping;
    x.events.subscribe((event) => event.name === 'DestroyNotify' && this.#drop(event.wid));
  }

  async captureWindow(window: Window, area: Rect): Promise<Bitmap> {
    const x = this.#x;
    if (!isViewable(await attributesOf(x, window.id)))
      throw new Failure('capture_failed', 'A window that is not shown has no pixels. Restore it first.');
    const { backing, release } = await this.#lease(window);
    const pixmap = x.client.AllocID();
    try {
      await backing.filled();
      const outline = await outlineOf(x, window.id);
      (await x.extension('composite')).NameWindowPixmap(window.id, pixmap);
      const { borderWidth } = await geometryOf(x, window.id);
      const origin = { x: outline.x - borderWidth, y: outline.y - borderWidth };
      return await this.#read(pixmap, origin, intersect(area, outline));
    } finally {
      x.client.FreePixmap(pixmap);
      x.client.ReleaseID(pixmap);
      release();
    }
  }

  async captureScreen(area: Rect): Promise<Bitmap> {
    const screen = await outlineOf(this.#x, this.#x.root);
    const bitmap = await this.#read(this.#x.root, screen, intersect(area, screen)).catch(ignoreRefusal);
    if (bitmap) return bitmap;
    throw new Failure(
      'capture_failed',
      'The X server gives no picture of the display, as under Wayland. Capture a window.',
    );
  }

  async watch(window: Window, onRepaint: () => void): Promise<Unsubscribe> {
    if (!this.#leases.has(window.id)) await attributesOf(this.#x, window.id);
    const { backing, release } = await this.#lease(window);
    if (window.visibility === 'shown')
      await Promise.race([
        backing.filled().catch(() => {}),
        sleep(firstRepaintMs, undefined, { ref: false }),
      ]);
    const unsubscribe = backing.repainted.subscribe(onRepaint);
    return () => {
      unsubscribe();
      release();
    };
  }

  /** Makes a covered window count as visible for a while, if its app would otherwise doze. */
  async wake(window: Window): Promise<void> {
    if (toolkitOf(window.pid).dozes) (await this.watch(window, () => {}))();
  }

  async #read(drawable: number, origin: Point, wanted: Rect | undefined): Promise<Bitmap> {
    if (!wanted) throw new Failure('capture_failed', 'The window has moved away from that area. Try again.');
    const [x, y] = [Math.floor(wanted.x), Math.floor(wanted.y)];
    const [width, height] = [Math.ceil(wanted.x + wanted.width) - x, Math.ceil(wanted.y + wanted.height) - y];
    const { depth, data } = await this.#x.ask<{ depth: number; data: Buffer<ArrayBuffer> }>((client, reply) =>
      client.GetImage(zPixmap, drawable, x - origin.x, y - origin.y, width, height, allPlanes, reply),
    );
    if (depth !== 24 && depth !== 32)
      throw new Failure('capture_failed', `The screen has ${depth}-bit colour. Set it to 24-bit.`);
    return { width, height, area: { x, y, width, height }, data };
  }

  async #lease(window: Window): Promise<{ backing: Backing; release: () => void }> {
    const extensions = await (this.#extensions ??= this.#loadExtensions());
    const lease = this.#leases.get(window.id) ?? {
      backing: new Backing(this.#x, extensions, window, () => this.#ping(window)),
      users: 0,
    };
    this.#leases.set(window.id, lease);
    clearTimeout(lease.expiry);
    lease.users++;
    let isReleased = false;
    const release = (): void => {
      if (!isReleased && --lease.users === 0)
        lease.expiry = setTimeout(
          () => this.#leases.get(window.id) === lease && this.#drop(window.id),
          lingerMs,
        ).unref();
      isReleased = true;
    };
    return { backing: lease.backing, release };
  }

  #drop(window: number): void {
    this.#leases.get(window)?.backing.close();
    this.#leases.delete(window);
  }

  async #loadExtensions(): Promise<BackingExtensions> {
    const x = this.#x;
    return {
      composite: await x.extension('composite'),
      damage: await x.extension('damage'),
      fixes: await x.extension('fixes'),
    };
  }
}
