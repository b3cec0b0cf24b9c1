import type { CDPSession, Frame, Page } from 'playwright-core';
import { Emitter } from '../../base/emitter.ts';
import { isFailure } from '../../base/failure.ts';
import { translate, type Point } from '../../base/geometry.ts';
import { nodesIn } from '../../base/trees.ts';
import { unlessAborted } from '../../base/waiting.ts';
import type { RawNode, Tree, TreeRequest } from '../tree.ts';
import { documentGone, PageDocument, type FrameAddress } from './document.ts';
import type { View } from './inside/layout.ts';

const wholeTab: View = { x: 0, y: 0, clip: { x: 0, y: 0, width: 1e6, height: 1e6 } };
/** A frozen iframe is left out, so that the page around it can still be read. */
const frameMs = { visible: 700, all: 2_500, menus: 0 };

/** A tab's documents, those in iframes of other sites included, as one tree in the tab's coordinates. */
export class Documents {
  readonly opened = new Emitter<PageDocument>();
  readonly #page: Page;
  readonly #top: FrameAddress;
  readonly #isReadable: (url: string) => boolean;
  /** By the handle of the iframe that shows each. The tab's own is under ''. */
  readonly #shown = new Map<string, Promise<PageDocument>>();
  readonly #byId = new Map<string, PageDocument>();
  readonly #sessions = new WeakMap<Frame, FrameAddress>();

  constructor(page: Page, top: FrameAddress, isReadable: (url: string) => boolean) {
    this.#page = page;
    this.#top = top;
    this.#isReadable = isReadable;
  }

  get known(): PageDocument[] {
    return [...this.#byId.values()].filter(({ isGone }) => !isGone);
  }

  of(handle: string): PageDocument {
    const document = this.#byId.get(handle.split(':')[0] ?? '');
    if (!document) throw documentGone();
    return document;
  }

  /** Works in the document that the tab, or one of its iframes, shows now. */
  async within<T>(owner: PageDocument['owner'], work: (document: PageDocument) => Promise<T>): Promise<T> {
    const key = owner?.handle ?? '';
    // A page may redirect more than once while it is being read.
    for (let attempt = 1; ; attempt++) {
      const opening = this.#shown.get(key) ?? this.#open(owner);
      this.#shown.set(key, opening);
      let document: PageDocument | undefined;
      try {
        document = await opening;
        return await work(document);
      } catch (error) {
        if (document && !document.isGone) throw error;
        if (this.#shown.get(key) === opening) this.#shown.delete(key);
        if (document) this.#forget(document);
        if (attempt === 4 || owner?.document.isGone || !isFailure(error, 'stale_element')) throw error;
      }
    }
  }

  /** Resolves once the document that the tab shows now has answered. */
  async reachTop(): Promise<void> {
    await this.within(undefined, (top) => top.ask('hitTest', wholeTab, { x: -1, y: -1 }));
  }

  async read(request: TreeRequest): Promise<Tree> {
    if (request.root === undefined)
      return this.within(undefined, (top) => this.#read(top, wholeTab, request));
    const document = this.of(request.root);
    return this.#read(document, await this.#viewOf(document), request);
  }

  async lineage(handle: string): Promise<RawNode[]> {
    const document = this.of(handle);
    const own = await document.ask('lineage', await this.#viewOf(document), handle);
    return document.owner ? [...own, ...(await this.lineage(document.owner.handle))] : own;
  }

  hitTest(point: Point, owner?: PageDocument['owner']): Promise<string | undefined> {
    return this.within(owner, async (document) => {
      const hit = await document.ask('hitTest', await this.#viewOf(document), point);
      if (!hit?.isFrame) return hit?.handle;
      return (
        (await this.hitTest(point, { document, handle: hit.handle }).catch(() => undefined)) ?? hit.handle
      );
    });
  }

  /** A document's own point in the tab's coordinates, provided that nothing covers its iframe there. */
  async reach(document: PageDocument, local: Point): Promise<Point> {
    const point = translate(local, await this.#viewOf(document));
    for (let { owner } = document; owner; { owner } = owner.document) {
      await owner.document.ask('requireReach', await this.#viewOf(owner.document), owner.handle, point);
    }
    return point;
  }

  /** Whether a password field that this tab's scripts can reach is filled in. */
  async holdPassword(): Promise<boolean> {
    return this.within(undefined, (top) => top.ask('holdsPassword'));
  }

  async #read(document: PageDocument, view: View, request: TreeRequest): Promise<Tree> {
    const { root, frames, truncated } = await document.ask('read', view, request);
    if (frames.length === 0) return { root, truncated };
    const nodes = new Map(nodesIn(root).map((node) => [node.handle, node]));
    const maxNodes = Math.max(1, Math.floor((request.maxNodes - nodes.size) / frames.length));
    const deadline = AbortSignal.timeout(frameMs[request.scope]);
    const cuts = frames.map(async (handle) => {
      const frame = nodes.get(handle);
      if (!frame) return false;
      const reading = this.within({ document, handle }, async (inner) =>
        this.#read(inner, await document.ask('viewInside', view, handle), { scope: request.scope, maxNodes }),
      );
      const inner = await unlessAborted(reading, deadline).catch(() => undefined);
      if (inner?.root) frame.children.push(inner.root);
      else frame.omitted = 1;
      return inner?.truncated ?? deadline.aborted;
    });
    return { root, truncated: (await Promise.all(cuts)).includes(true) || truncated };
  }

  async #viewOf({ owner }: PageDocument): Promise<View> {
    return owner
      ? owner.document.ask('viewInside', await this.#viewOf(owner.document), owner.handle)
      : wholeTab;
  }

  async #open(owner: PageDocument['owner']): Promise<PageDocument> {
    const address = owner
      ? await this.#locate(owner.document.session, await owner.document.frameIdOf(owner.handle))
      : this.#top;
    const document = await PageDocument.open(address, this.#isReadable, owner);
    this.#byId.set(document.id, document);
    this.opened.emit(document);
    return document;
  }

  /** A frame of another site runs in another process, and has a session of its own. */
  async #locate(around: CDPSession, frameId: string): Promise<FrameAddress> {
    const isApart = await around.send('Target.getTargetInfo', { targetId: frameId }).catch(() => undefined);
    if (!isApart) return { session: around, frameId };
    for (const frame of this.#page.frames().slice(1)) {
      const address = await this.#addressOf(frame);
      if (address?.frameId === frameId) return address;
    }
    throw documentGone();
  }

  async #addressOf(frame: Frame): Promise<FrameAddress | undefined> {
    const known = this.#sessions.get(frame);
    if (known) return known;
    try {
      const session = await this.#page.context().newCDPSession(frame);
      const address = { session, frameId: (await session.send('Target.getTargetInfo')).targetInfo.targetId };
      this.#sessions.set(frame, address);
      session.once('close', () => this.#sessions.delete(frame));
      return address;
    } catch {
      return undefined; // It shares its parent's process.
    }
  }

  #forget(document: PageDocument): void {
    this.#byId.delete(document.id);
    for (const inner of this.#byId.values()) {
      if (inner.owner?.document !== document) continue;
      this.#shown.delete(inner.owner.handle);
      this.#forget(inner);
    }
  }
}
