import { setTimeout as sleep } from 'node:timers/promises';
import { contains } from '../../../main/base/geometry.ts';
import { Element } from './element.ts';
import type { Caller, Mac } from './mac.ts';

export const axError = {
  invalidElement: -25202,
  cannotComplete: -25204,
  attributeUnsupported: -25205,
  actionUnsupported: -25206,
  apiDisabled: -25211,
};

export class AXFailure extends Error {
  readonly code: number;

  constructor(code: number) {
    super(`AXError ${code}`);
    this.code = code;
  }
}

export interface AXCall {
  call: string;
  element: Element;
  /** The attributes, action or notification that it names. */
  names: string[];
  value?: unknown;
}

function fail(code: number): never {
  throw new AXFailure(code);
}

function encode(mac: Mac, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => encode(mac, item));
  if (!(value instanceof Element)) return value ?? null;
  mac.elements.set(value.token, value);
  return { element: value.token };
}

const calls: Record<string, (element: Element, args: any) => unknown> = {
  get: (element, { names }) => names.map((name: string) => element.get(name)),
  slice: (element, { name, start, limit }) => (element.get(name) as Element[]).slice(start, start + limit),
  count: (element, { name }) => (element.get(name) as Element[]).length,
  actions: (element) => Object.keys(element.actions),
  settable: (element, { name }) => name in element.setters,
  window: (element) => element.window?.id ?? 0,
  observe: ({ app }, { name, context }) => void app!.observed.set(name, context),
  unobserve: ({ app }, { name }) => void app!.observed.delete(name),
  async perform(element, { name }) {
    await (element.actions[name] ?? fail(axError.actionUnsupported))();
  },
  set(element, { name, value }) {
    (element.setters[name] ?? fail(axError.attributeUnsupported))(value);
  },
  hit: ({ app }, point) =>
    app!.windows.find(({ onScreen, frame }) => onScreen && contains(frame, point))?.element.at(point),
};

/** Answers one accessibility call as macOS would, timeout included. */
export async function answerAX(mac: Mac, caller: Caller, { call, element: token, ...args }: any) {
  if (!caller.grants.accessibility) return { error: axError.apiDisabled };
  const element = mac.elements.get(token) ?? mac.apps.find(({ pid }) => token === `app:${pid}`)?.element;
  if (!element) return { error: axError.cannotComplete };
  if (!element.app) return { error: axError.invalidElement };
  mac.axCalls.push({ call, element, names: args.names ?? [args.name ?? []].flat(), value: args.value });

  const timedOut = () =>
    sleep(caller.timeoutMs, undefined, { ref: false }).then(() => fail(axError.cannotComplete));
  try {
    const answer = element.app.frozen ? timedOut() : calls[call]!(element, args);
    const value = answer instanceof Promise ? await Promise.race([answer, timedOut()]) : answer;
    return { error: 0, value: encode(mac, value) };
  } catch (error) {
    if (error instanceof AXFailure) return { error: error.code };
    throw error;
  }
}
