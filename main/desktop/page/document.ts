import type { CDPSession } from 'playwright-core';
import { z } from 'zod';
import { Failure, FailureCode, messageOf } from '../../base/failure.ts';
import { Point, Rect } from '../../base/geometry.ts';
import { ElementText, RawNode } from '../tree.ts';
import { notReadable } from './addresses.ts';
import { agentSource, type Agent } from './inside/agent.ts';

type Method = Exclude<keyof Agent, 'nodeOf'>;
type Answer<Name extends Method> = Awaited<ReturnType<Agent[Name]>>;

const answers: { [Name in Method]: z.ZodType<Answer<Name>> } = {
  read: z.object({ root: RawNode, truncated: z.boolean(), frames: z.array(z.string()) }),
  lineage: z.array(RawNode),
  hitTest: z.object({ handle: z.string(), isFrame: z.boolean() }).nullable(),
  viewInside: z.object({ ...Point.shape, clip: Rect.optional() }),
  readText: ElementText,
  begin: z.union([z.object({ click: Point }), z.object({ insert: z.string() }), z.null()]),
  commit: z.void(),
  requireReach: z.void(),
  suppressContextMenu: z.void(),
  holdsPassword: z.boolean(),
  nextChange: z.void(),
  stopWatching: z.void(),
};

/** One JSON string crosses the protocol far faster than the same value as objects. */
const callAgent = `async function (method, args) {
  try {
    return JSON.stringify({ answer: await this[method](...args) });
  } catch ({ code, message }) {
    return JSON.stringify({ refusal: { code, message } });
  }
}`;

const Envelope = z.object({
  answer: z.unknown().optional(),
  refusal: z.object({ code: FailureCode.catch('internal_error'), message: z.string() }).optional(),
});

export function documentGone(): Failure {
  return new Failure('stale_element', 'That element is gone: its page was replaced. Read the page again.');
}

export interface FrameAddress {
  session: CDPSession;
  frameId: string;
}

/** A context that shares the frame's elements, but none of what the page's scripts have declared. */
export async function isolatedWorld({ session, frameId }: FrameAddress): Promise<number> {
  const world = await session.send('Page.createIsolatedWorld', { frameId, worldName: 'offhand' });
  return world.executionContextId;
}

let opened = 0;

/** One document of a tab, for as long as it is loaded. Its handles begin with its `id`. */
export class PageDocument {
  readonly id: string;
  readonly session: CDPSession;
  /** The iframe that shows it. */
  readonly owner: { document: PageDocument; handle: string } | undefined;
  isGone = false;
  readonly #objectId: string | undefined;

  private constructor(
    id: string,
    session: CDPSession,
    objectId: string | undefined,
    owner: PageDocument['owner'],
  ) {
    this.id = id;
    this.session = session;
    this.#objectId = objectId;
    this.owner = owner;
  }

  static async open(
    { session, frameId }: FrameAddress,
    isReadable: (url: string) => boolean,
    owner?: PageDocument['owner'],
  ): Promise<PageDocument> {
    const id = `d${++opened}`;
    const evaluate = async (): Promise<[unknown, string | undefined]> => {
      const contextId = await isolatedWorld({ session, frameId });
      const [url, agent] = await Promise.all([
        session.send('Runtime.evaluate', { contextId, expression: 'location.href' }),
        session.send('Runtime.evaluate', { contextId, expression: agentSource(id) }),
      ]);
      return [url.result.value, agent.result.objectId];
    };
    const [url, objectId] = await evaluate().catch(() => Promise.reject(documentGone()));
    if (!isReadable(String(url))) throw notReadable();
    return new PageDocument(id, session, objectId, owner);
  }

  async ask<Name extends Method>(method: Name, ...args: Parameters<Agent[Name]>): Promise<Answer<Name>> {
    const { value } = await this.#call(callAgent, [method, args]);
    const { answer, refusal } = Envelope.parse(JSON.parse(String(value)));
    if (refusal) throw new Failure(refusal.code, refusal.message);
    const schema: z.ZodType<Answer<Name>> = answers[method];
    return schema.parse(answer);
  }

  /** The frame that an iframe of this document shows. */
  async frameIdOf(handle: string): Promise<string> {
    const { objectId } = await this.#call('function (handle) { return this.nodeOf(handle); }', [handle]);
    const described = await this.session.send('DOM.describeNode', { objectId }).catch(() => undefined);
    if (!described?.node.frameId) throw documentGone();
    return described.node.frameId;
  }

  async #call(functionDeclaration: string, args: unknown[]): Promise<{ value?: unknown; objectId?: string }> {
    try {
      const { result } = await this.session.send('Runtime.callFunctionOn', {
        objectId: this.#objectId,
        functionDeclaration,
        arguments: args.map((value) => ({ value })),
        awaitPromise: true,
      });
      return result;
    } catch (error) {
      if (!/context|object|closed|navigated|crash/i.test(messageOf(error))) throw error;
      this.isGone = true;
      throw documentGone();
    }
  }
}
