import type { Image, Reply } from '../../session/call.ts';
import type { Frame } from '../../session/frames.ts';
import type { Session } from '../../session/session.ts';
import type { Tool } from '../tool.ts';

/** `zoom` crops what the client was shown, so an image lives as long as its frame. */
const pixels = new WeakMap<Frame, Image>();

export function keepPixels<R extends Reply>({ frames }: Session, reply: R): R {
  const [frame, image] = [frames.kept(reply.receipt.frame_id), reply.images?.[0]];
  if (frame && image) pixels.set(frame, image);
  return reply;
}

export const imageTools: Tool[] = [];
