import x11, { type Client, type Display, type Extensions, type Reply, type XEvent } from 'x11';
import { Emitter } from '../../../base/emitter.ts';
import { Failure, messageOf } from '../../../base/failure.ts';
import { credentials } from './authority.ts';
import { Will } from './will.ts';

/** How long the X server may leave every request unanswered. */
const serverSilenceMs = 5_000;
const inputOnly = 2;
const append = 2;

/** The server refused a request, nearly always because its window has just gone. */
export class Refusal extends Error {}

/** For `catch`: a window that vanishes while it is being read is no fault. */
export function ignoreRefusal(error: unknown): undefined {
  if (error instanceof Refusal) return undefined;
  throw error;
}

function unavailable(name: string, cause: string): Failure {
  const next = 'Check that it is running and that DISPLAY and XAUTHORITY are right, then restart Offhand.';
  // Nothing tells how far the server got with what it was sent.
  return new Failure('desktop_unavailable', `The X server ${name} ${cause}. ${next}`, { maybeSent: true });
}

/** One connection to an X server, with promises that reject when the server is lost or silent. */
export class Connection {
  readonly events = new Emitter<XEvent>();
  readonly display: Display;
  readonly client: Client;
  readonly root: number;
  /** An unmapped window of our own, to own selections and to receive properties. */
  readonly mailbox: number;
  readonly #name: string;
  readonly #will = new Will();
  readonly #atoms = new Map<string, Promise<number>>();
  readonly #extensions: { [Name in keyof Extensions]?: Promise<Extensions[Name]> } = {};
  readonly #waiting = new Set<(error: Error) => void>();
  #silence: NodeJS.Timeout | undefined;
  #isLost = false;

  static async open(env: NodeJS.ProcessEnv): Promise<Connection> {
    const name = env.DISPLAY;
    if (!name) throw new Failure('desktop_unavailable', 'DISPLAY is not set. Run Offhand in an X11 session.');
    try {
      const { displayNum, screenNum } = x11.parseDisplay(name);
      const options = { display: name, auth: await credentials(env, displayNum), shm: false };
      const display = await new Promise<Display>((resolve, reject) => {
        const client = x11.createClient({ ...options, bufferRequests: true }, (error, opened) => {
          clearTimeout(timer);
          if (error) reject(error);
          else resolve(opened);
        });
        const timer = setTimeout(() => client.stream?.destroy(), serverSilenceMs);
        // Later errors answer requests that need no reply, about windows that have gone meanwhile.
        client.on('error', reject);
      });
      return new Connection(name, display, Number(screenNum));
    } catch (error) {
      throw unavailable(name, `could not be opened (${messageOf(error).trim()})`);
    }
  }

  private constructor(name: string, display: Display, screenNumber: number) {
    const screen = display.screen[screenNumber];
    if (!screen) throw new Error(`it has no screen ${screenNumber}`);
    this.#name = name;
    this.display = display;
    this.client = display.client;
    this.root = screen.root;
    // The package shares one atom table between all connections, but each server numbers its own.
    this.client.atoms = {};
    this.client.atom_names = {};
    this.client.on('event', (event) => this.events.emit(event));
    this.client.stream?.on('close', () => this.close());
    this.mailbox = this.createMailbox();
  }

  createMailbox(): number {
    const id = this.client.AllocID();
    const values = { eventMask: x11.eventMask.PropertyChange };
    this.client.CreateWindow(id, this.root, -1, -1, 1, 1, 0, 0, inputOnly, 0, values);
    return id;
  }

  ask<T>(send: (client: Client, reply: Reply<T>) => void): Promise<T> {
    if (this.#isLost) return Promise.reject(unavailable(this.#name, 'is gone'));
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      this.#silence ??= setTimeout(() => this.#abandon('does not answer'), serverSilenceMs);
      send(this.client, (error, value) => {
        this.#waiting.delete(reject);
        if (this.#waiting.size > 0) this.#silence?.refresh();
        else this.#stopTimer();
        if (error) reject(new Refusal(error.message));
        else resolve(value);
        return true;
      });
    });
  }

  /** Resolves once the server has handled all that was sent, and its events so far have been emitted. */
  async sync(): Promise<void> {
    await this.ask((client, reply) => client.GetInputFocus(reply));
  }

  /** The first event from now on that `pick` makes something of, or undefined when time runs out. */
  next<T>(
    pick: (event: XEvent) => T | undefined,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<T | undefined> {
    return new Promise((resolve) => {
      const finish = (value?: T): void => {
        clearTimeout(timer);
        unsubscribe();
        resolve(value);
      };
      const timer = setTimeout(finish, timeoutMs);
      signal?.addEventListener('abort', () => finish());
      const unsubscribe = this.events.subscribe((event) => {
        const value = pick(event);
        if (value !== undefined) finish(value);
      });
    });
  }

  /** The server's clock, which X tells only in events. */
  async time(): Promise<number> {
    const clock = await this.atom('_OFFHAND_CLOCK');
    let time = 0;
    const unsubscribe = this.events.subscribe((event) => {
      if (event.name === 'PropertyNotify' && event.atom === clock) time = event.time;
    });
    this.client.ChangeProperty(append, this.mailbox, clock, clock, 32, []);
    await this.sync().finally(unsubscribe);
    return time;
  }

  atom(name: string): Promise<number> {
    const atom =
      this.#atoms.get(name) ?? this.ask<number>((client, reply) => client.InternAtom(false, name, reply));
    this.#atoms.set(name, atom);
    atom.catch(() => this.#atoms.delete(name));
    return atom;
  }

  atomName(atom: number): Promise<string> {
    return this.ask((client, reply) => client.GetAtomName(atom, reply));
  }

  extension<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name]> {
    const extensions: { [Key in Name]?: Promise<Extensions[Key]> } = this.#extensions;
    return (extensions[name] ??= this.#load(name));
  }

  async #load<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name]> {
    const loading = this.ask<Extensions[Name]>((client, reply) => client.require(name, reply));
    const extension = await loading.catch(ignoreRefusal);
    if (extension) return extension;
    throw new Failure('unsupported', `The X server lacks the ${name} extension. Turn it on in xorg.conf.`);
  }

  /** Sends an extension's request that the package lacks. `body` is in whole 32-bit words. */
  sendRaw(major: number, minor: number, body: Buffer, reply?: Reply<Buffer>): void {
    const header = Buffer.from([major, minor, 0, 0]);
    header.writeUInt16LE(1 + body.length / 4, 2);
    this.client.seq_num++;
    if (reply) this.client.replies[this.client.seq_num] = [(bytes) => bytes, reply];
    this.client.pack_stream.put(Buffer.concat([header, body]));
    this.client.pack_stream.submit(reply !== undefined);
  }

  /** The reply's bytes, after its 8-byte header. */
  askRaw(major: number, minor: number, body: Buffer): Promise<Buffer> {
    return this.ask((_, reply) => this.sendRaw(major, minor, body, reply));
  }

  /** From now on, `atDeath` takes effect. */
  async openWill(env: NodeJS.ProcessEnv): Promise<void> {
    const executor = await Connection.open(env);
    // The server takes XKB requests only from a client that has asked for the extension.
    await executor.extension('xkb');
    await executor.sync();
    if (executor.client.stream) this.#will.entrust(executor.client.stream);
    executor.close();
  }

  /** Keeps the requests that `undo` makes, to be sent only if this process ends first. Without `undo`, drops them. */
  atDeath(name: string, undo?: false | (() => void), { isLate = false } = {}): void {
    if (!undo) return this.#will.set(name);
    const { pack_stream, seq_num } = this.client;
    const requests: Buffer[] = [];
    this.client.pack_stream = { put: (request) => requests.push(request), submit: () => {} };
    try {
      undo();
    } finally {
      Object.assign(this.client, { pack_stream, seq_num });
    }
    this.#will.set(name, { requests: Buffer.concat(requests), isLate });
  }

  close(): void {
    this.#isLost = true;
    this.#will.close();
    this.client.stream?.destroy();
    this.#abandon('is gone');
  }

  #abandon(cause: string): void {
    this.#stopTimer();
    for (const reject of this.#waiting) reject(unavailable(this.#name, cause));
    this.#waiting.clear();
  }

  #stopTimer(): void {
    clearTimeout(this.#silence);
    this.#silence = undefined;
  }
}

export function words(...values: number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer);
}
