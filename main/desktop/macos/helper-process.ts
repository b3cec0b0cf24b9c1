import { spawn, type ChildProcessByStdio } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { Failure, messageOf } from '../../base/failure.ts';
import { failureOf, notResponding } from './faults.ts';
import { decodeFrames, encodeFrame, type Frame } from './framing.ts';
import { actingMethods, deadlineMs, results, type Method, type Params, type Results } from './methods.ts';
import { Message, type HelperEvent } from './protocol.ts';

export interface Answer<M extends Method> {
  result: Results[M];
  bytes: Frame['bytes'];
}

interface Pending {
  method: Method;
  resolve(answer: Frame): void;
  reject(failure: Failure): void;
}

export interface HelperOptions {
  path: string;
  env: NodeJS.ProcessEnv;
}

/** How long a helper may take to show a sign of life, or to leave. */
const graceMs = 2_000;

/** One run of the Swift helper. It is our direct child, and so works under the app's grants. */
export class HelperProcess {
  /** Resolves once the process is gone, with whether it left in good order. */
  readonly ended: Promise<boolean>;
  readonly #child: ChildProcessByStdio<Writable, Readable, null>;
  readonly #pending = new Map<number, Pending>();
  readonly #calls = new Set<Promise<unknown>>();
  #lastId = 0;
  #lastHeard = 0;
  #endCause: string | undefined;

  constructor({ path, env }: HelperOptions, firstHandle = 0, onEvent?: (event: HelperEvent) => void) {
    this.#child = spawn(path, [String(firstHandle)], { env, stdio: ['pipe', 'pipe', 'inherit'] });
    this.#child.stdin.on('error', () => {});
    this.#child.on('error', (error) => this.#fail(`could not start (${error.message})`));
    this.ended = new Promise((resolve) => {
      this.#child.on('close', (code, signal) => {
        this.#fail(`ended with ${signal ?? `code ${code}`}`);
        resolve(code === 0);
      });
    });
    this.#listen(onEvent).catch((error) => this.#kill(`gave a broken answer (${messageOf(error)})`));
  }

  get isAlive(): boolean {
    return this.#endCause === undefined;
  }

  async call<M extends Method>(method: M, params: Params[M], bytes?: Uint8Array): Promise<Answer<M>> {
    if (this.#endCause) throw this.#lost(false);
    const id = ++this.#lastId;
    const answer = new Promise<Frame>((resolve, reject) =>
      this.#pending.set(id, { method, resolve, reject }),
    );
    for (const part of encodeFrame({ id, method, params }, bytes)) this.#child.stdin.write(part);
    const timer = setTimeout(() => this.#overdue(id), deadlineMs(method));
    this.#calls.add(answer);
    try {
      const frame = await answer;
      return { result: results[method].parse(frame.json), bytes: frame.bytes };
    } finally {
      clearTimeout(timer);
      this.#calls.delete(answer);
    }
  }

  /** Lets the calls in flight finish first. */
  async retire(): Promise<void> {
    await Promise.allSettled(this.#calls);
    await this.close();
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    const timer = setTimeout(() => this.#kill('did not leave'), graceMs);
    await this.ended;
    clearTimeout(timer);
  }

  async #listen(onEvent?: (event: HelperEvent) => void): Promise<void> {
    for await (const { json, bytes } of decodeFrames(this.#child.stdout)) {
      const message = Message.parse(json);
      if ('event' in message) {
        onEvent?.(message);
        continue;
      }
      const pending = this.#pending.get(message.id);
      this.#pending.delete(message.id);
      if (pending?.method === 'status') this.#lastHeard = performance.now();
      if (message.fault) pending?.reject(failureOf(message.fault, pending.method));
      else pending?.resolve({ json: message.result, bytes });
    }
  }

  /** One slow app must not cost all others their handles, so only a helper that is itself stuck is ended. */
  #overdue(id: number): void {
    const asked = performance.now();
    this.call('status', undefined).catch(() => {});
    setTimeout(() => {
      if (this.#lastHeard < asked) return this.#kill('hung');
      const pending = this.#pending.get(id);
      this.#pending.delete(id);
      pending?.reject(notResponding(pending.method));
    }, graceMs).unref();
  }

  #kill(cause: string): void {
    this.#fail(cause);
    this.#child.kill('SIGKILL');
  }

  #fail(cause: string): void {
    this.#endCause ??= cause;
    const started = this.#child.pid !== undefined;
    for (const pending of this.#pending.values()) {
      pending.reject(this.#lost(started && actingMethods.has(pending.method)));
    }
    this.#pending.clear();
  }

  #lost(maybeSent: boolean): Failure {
    const next =
      this.#child.pid === undefined
        ? 'Reinstall Offhand, or in a checkout run `npm run build:native`.'
        : 'It restarts by itself, and forgets all elements: read the window again.';
    return new Failure('desktop_unavailable', `Offhand's macOS helper ${this.#endCause}. ${next}`, {
      maybeSent,
    });
  }
}
