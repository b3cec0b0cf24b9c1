import { z } from 'zod';
import { Failure, isFailure } from '../../../../base/failure.ts';
import type { Incoming, Method } from './wire.ts';

/** A method with its arguments, and the way to read its answer. One that is reused is encoded only once. */
export interface Call<T> {
  method: Method;
  /** Take the place of a body that is all integers. */
  integers?: number[];
  /** How long the answer may keep a healthy app silent, where that is longer than usual. */
  patienceMs?: number;
  decode(reply: Incoming): T | Promise<T>;
}

export function method<T>(name: string, answer: z.ZodType<T>, signature = '', ...body: unknown[]): Call<T> {
  const dot = name.lastIndexOf('.');
  return {
    method: { interface: name.slice(0, dot), member: name.slice(dot + 1), signature, body },
    decode(reply) {
      const parsed = answer.safeParse(reply.value());
      if (!parsed.success) throw new Failure('unsupported', `The app gave a malformed answer to ${name}.`);
      return parsed.data;
    },
  };
}

export const Ignored = z.unknown();

export function property<T>(owner: string, name: string, answer: z.ZodType<T>): Call<T> {
  return method('org.freedesktop.DBus.Properties.Get', answer, 'ss', owner, name);
}

export function setProperty(owner: string, name: string, signature: string, value: unknown): Call<unknown> {
  return method('org.freedesktop.DBus.Properties.Set', Ignored, 'ssv', owner, name, [signature, value]);
}

/** For `catch`: a question that the other side cannot answer has no answer. Silence stays a failure. */
export function unanswered(error: unknown): undefined {
  if (!isFailure(error, 'unsupported', 'stale_element')) throw error;
}
