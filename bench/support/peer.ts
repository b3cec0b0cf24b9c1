import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { z } from 'zod';
import { valueAt } from '../../main/base/records.ts';

const offline = {
  CUA_DRIVER_RS_TELEMETRY_ENABLED: '0',
  CUA_TELEMETRY_ENABLED: '0',
  CUA_DRIVER_RS_UPDATE_CHECK: '0',
};
const deadlineMs = 120_000;
/** Left to itself, the peer gives up a read after a second and answers with a part of the window. */
export const unhurried = { timeout_ms: 30_000 };

const Reply = z.object({ rawJson: z.string(), ms: z.number() });
const Result = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().default(false),
});
const PeerElement = z.looseObject({
  element_token: z.string(),
  role: z.string(),
  label: z.string().default(''),
  frame: z.object({ x: z.number(), y: z.number(), w: z.number(), h: z.number() }).optional(),
});
export type PeerElement = z.infer<typeof PeerElement>;

export interface PeerResult {
  text: string;
  hasImage: boolean;
  isError: boolean;
  structured: unknown;
  ms: number;
}

export interface PeerWindow {
  pid: number;
  window_id: number;
}

/** Cua Driver on one desktop, with its cursor off. */
export class Peer {
  readonly #child: ChildProcess;

  private constructor(child: ChildProcess) {
    this.#child = child;
  }

  static async start(env: NodeJS.ProcessEnv): Promise<Peer> {
    const options = { env: { ...env, ...offline }, execArgv: [] };
    const peer = new Peer(fork(join(import.meta.dirname, 'peer-process.ts'), options));
    await peer.#next();
    await peer.ok('set_agent_cursor_enabled', { enabled: false });
    return peer;
  }

  async call(tool: string, args: object): Promise<PeerResult> {
    const { json, ms } = await this.#ask({ tool, args: { session: 'benchmark', ...args } });
    const { content, structuredContent, isError } = Result.parse(json);
    const text = content.flatMap((block) => block.text ?? []).join('\n');
    const hasImage = content.some(({ type }) => type === 'image');
    return { text, hasImage, isError, structured: structuredContent, ms };
  }

  async ok(tool: string, args: object): Promise<PeerResult> {
    const result = await this.call(tool, args);
    if (result.isError) throw new Error(`Cua's ${tool} ${JSON.stringify(args)}: ${result.text}`);
    return result;
  }

  /** A fresh read of what can be acted on. It voids the tokens of earlier reads. */
  async elements(window: PeerWindow, more: object = {}): Promise<PeerElement[]> {
    const args = { ...window, include_screenshot: false, tree_format: 'elements', ...unhurried, ...more };
    const { structured } = await this.ok('get_window_state', args);
    return z.array(PeerElement).parse(valueAt(structured, 'elements') ?? []);
  }

  async tools(): Promise<unknown> {
    return valueAt((await this.#ask({})).json, 'tools');
  }

  close(): void {
    this.#child.kill('SIGKILL');
  }

  async #ask(request: object): Promise<{ json: unknown; ms: number }> {
    this.#child.send(request);
    const { rawJson, ms } = Reply.parse(await this.#next());
    return { json: JSON.parse(rawJson), ms };
  }

  async #next(): Promise<unknown> {
    const [message] = await once(this.#child, 'message', { signal: AbortSignal.timeout(deadlineMs) });
    return message;
  }
}
