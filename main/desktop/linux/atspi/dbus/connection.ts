import type { Socket } from 'node:net';
import { connectToAddress } from 'dbus-native/lib/address.js';
import handshake from 'dbus-native/lib/handshake.js';
import type { z } from 'zod';
import { Emitter } from '../../../../base/emitter.ts';
import { Failure } from '../../../../base/failure.ts';
import { limits } from '../../../../base/limits.ts';
import { type Call, Ignored, method } from './call.ts';
import { encode, type Incoming, splitMessages, template } from './wire.ts';

const daemon = 'org.freedesktop.DBus';

/** Enough to keep the app busy, and few enough that their answers never hold up the event loop. */
const callsInFlight = 256;

interface Pending {
  patienceMs: number;
  resolve(reply: Incoming): void;
  reject(failure: Failure): void;
}

export interface Route {
  address: string;
  /** The bus name that calls go to. */
  peer: string;
  /** The address is the peer's own, with no bus daemon behind it. */
  direct?: boolean;
  /** What it means when the peer is silent, and when it is gone. */
  failure(cause: 'silent' | 'gone'): Failure;
}

/** A connection that serves one peer, so that the silence of one never counts against another. */
export class Connection {
  readonly signals = new Emitter<Incoming>();
  readonly closed = new Emitter();
  readonly #route: Route;
  readonly #socket: Socket;
  readonly #templates = new WeakMap<object, Buffer>();
  readonly #pending = new Map<number, Pending>();
  #unsent: Buffer[] = [];
  #serial = 0;
  #heardAt = 0;
  #silence?: NodeJS.Timeout;
  #isReady = false;
  #isFlushing = false;

  constructor(route: Route) {
    // Other kinds of address reach the network or start a program.
    const address = route.address.split(';').find((one) => /^unix:(.*,)?(path|abstract)=./.test(one));
    if (!address) throw route.failure('gone');
    this.#route = route;
    this.#socket = connectToAddress(address);
    this.#socket.on('error', () => this.close()).on('close', () => this.close());
    handshake(this.#socket, { authMethods: ['EXTERNAL'] }, (error) => (error ? this.close() : this.#start()));
    if (!route.direct) this.askDaemon('Hello', Ignored).catch(() => this.close());
  }

  get isOpen(): boolean {
    return !this.#socket.destroyed;
  }

  /** Rejects with `unsupported` when the peer answers with an error. */
  ask<T>(path: string, call: Call<T>): Promise<T> {
    let prepared = this.#templates.get(call.method);
    if (!prepared) this.#templates.set(call.method, (prepared = template(this.#route.peer, call.method)));
    return this.#send(prepared, path, call).then((reply) => call.decode(reply));
  }

  async askOther<T>(destination: string, path: string, call: Call<T>): Promise<T> {
    return call.decode(await this.#send(template(destination, call.method), path, call));
  }

  askDaemon<T>(member: string, answer: z.ZodType<T>, ...words: string[]): Promise<T> {
    const call = method(`${daemon}.${member}`, answer, 's'.repeat(words.length), ...words);
    return this.askOther(daemon, '/org/freedesktop/DBus', call);
  }

  /** Has the bus send the signals that fit the rule. */
  async listen(rule: string): Promise<void> {
    await this.askDaemon('AddMatch', Ignored, `type='signal',${rule}`);
  }

  close(): void {
    this.#socket.destroy();
    this.#rejectAll('gone');
    this.closed.emit();
  }

  #start(): void {
    const take = splitMessages((message) => this.#receive(message));
    this.#socket.on('data', (chunk: Buffer) => {
      try {
        take(chunk);
      } catch {
        return this.close();
      }
      this.#flush();
    });
    this.#socket.resume();
    this.#isReady = true;
    this.#flush();
  }

  #send(
    prepared: Buffer,
    path: string,
    { integers, patienceMs = limits.appSilenceMs }: Call<unknown>,
  ): Promise<Incoming> {
    if (!this.isOpen) return Promise.reject(this.#route.failure('gone'));
    if (this.#pending.size === 0) this.#heardAt = performance.now();
    this.#silence ??= this.#watchSilence(limits.appSilenceMs);
    const serial = ++this.#serial;
    this.#unsent.push(encode(prepared, path, serial, integers));
    if (!this.#isFlushing) process.nextTick(() => this.#flush());
    this.#isFlushing = true;
    return new Promise((resolve, reject) => this.#pending.set(serial, { resolve, reject, patienceMs }));
  }

  #flush(): void {
    this.#isFlushing = false;
    const room = callsInFlight - (this.#pending.size - this.#unsent.length);
    if (!this.#isReady || room <= 0 || this.#unsent.length === 0) return;
    this.#socket.write(Buffer.concat(this.#unsent.splice(0, room)));
  }

  #receive(message: Incoming): void {
    const { replySerial, errorName } = message;
    if (replySerial === undefined) return this.signals.emit(message);
    this.#heardAt = performance.now();
    const pending = this.#pending.get(replySerial);
    this.#pending.delete(replySerial);
    if (!errorName) pending?.resolve(message);
    else if (/\.(ServiceUnknown|NoReply)$/.test(errorName)) pending?.reject(this.#route.failure('gone'));
    else pending?.reject(new Failure('unsupported', `The app refused that (${errorName}).`));
  }

  #watchSilence(delayMs: number): NodeJS.Timeout {
    // Answers that arrived while this process was busy are read before the immediate runs.
    return setTimeout(() => setImmediate(() => this.#checkSilence()), delayMs).unref();
  }

  #checkSilence(): void {
    clearTimeout(this.#silence);
    this.#silence = undefined;
    if (this.#pending.size === 0) return;
    const patienceMs = [...this.#pending.values()].reduce((most, one) => Math.max(most, one.patienceMs), 0);
    const left = this.#heardAt + patienceMs - performance.now();
    if (left > 0) this.#silence = this.#watchSilence(Math.min(left, limits.appSilenceMs));
    else this.#rejectAll('silent');
  }

  #rejectAll(cause: 'silent' | 'gone'): void {
    clearTimeout(this.#silence);
    this.#silence = undefined;
    this.#unsent = [];
    const failure = this.#route.failure(cause);
    for (const pending of this.#pending.values()) pending.reject(failure);
    this.#pending.clear();
  }
}
