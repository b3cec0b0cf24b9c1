import { expect, onTestFinished } from 'vitest';
import type { TestHost } from '../support/host.ts';

/** A client of the ZCode socket that lasts for one test. Every result is checked for the contract's form. */
export async function connectAgent(host: TestHost) {
  const client = await host.connect({ tools: 'zcode' });
  onTestFinished(() => client.close());

  async function call(name: string, args: object = {}, options?: Parameters<typeof client.call>[2]) {
    const result = await client.call(name, args, options);
    expect(result.raw.structuredContent).toBeUndefined();
    const texts = result.raw.content.filter(({ type }: any) => type === 'text');
    for (const { text } of texts) expect(text).toMatch(/^\{/);
    return { ...result, json: Object.assign({}, ...texts.map(({ text }: any) => JSON.parse(text))) };
  }

  async function ok(name: string, args: object = {}) {
    const result = await call(name, args);
    expect(result.isError, result.text).toBe(false);
    return result.json;
  }

  /** An action that must be sent. */
  async function act(name: string, args: object = {}) {
    const json = await ok(name, args);
    expect(json.action_receipt, json.message).toMatchObject({
      action_sent: true,
      dispatch_status: 'accepted',
    });
    return json;
  }

  /** An action that must be refused. Gives its code and message as one text. */
  async function refusal(name: string, args: object = {}) {
    const { json, isError, receipt } = await call(name, args);
    expect({ isError, outcome: receipt.outcome }, json.message).toEqual({
      isError: true,
      outcome: 'refused',
    });
    expect(json.action_receipt).toMatchObject({ action_sent: false, dispatch_status: 'not_sent' });
    return `${json.code} ${json.message}`;
  }

  const read = ({ pid }: { pid: number }, more: object = {}) =>
    ok('get_app_state', { app_ref: { pid }, ...more });

  return {
    client,
    call,
    ok,
    act,
    refusal,
    read,
    /** Reads the window afresh, and gives the target of an element. */
    element: async (app: { pid: number }, wanted: object) => elementIn(await read(app), wanted),
    /** Takes a new image of the window, and gives the target of a pixel in it. */
    async pixel(app: { pid: number }, x: number, y: number) {
      const { image_ref, message } = await read(app, { include_screenshot: true });
      expect(image_ref, message).toBeDefined();
      return { type: 'coordinate', x, y, frame_id: image_ref.frame_id };
    },
  };
}

export function elementIn({ state_id, elements }: any, wanted: object) {
  const fits = (element: any) => Object.entries(wanted).every(([key, value]) => element[key] === value);
  expect(elements).toContainEqual(expect.objectContaining(wanted));
  return { type: 'element', state_id, index: elements.find(fits).index };
}

export type Agent = Awaited<ReturnType<typeof connectAgent>>;
