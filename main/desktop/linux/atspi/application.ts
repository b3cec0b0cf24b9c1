import { setTimeout as sleep } from 'node:timers/promises';
import { afterSending, Failure, isFailure } from '../../../base/failure.ts';
import { accessible, application, rootPath } from './calls.ts';
import { type Call, unanswered } from './dbus/call.ts';
import { Connection, type Route } from './dbus/connection.ts';
import { EventFeed } from './events.ts';
import { type Family, familyOf, type Kind, type Toolkit } from './vocabulary.ts';

/** What is known of an element from earlier reads. */
export interface Memory {
  kind?: Kind;
  interfaces?: string[];
  testId?: string;
  /** Kept only in LibreOffice, whose own answers lead to a window that is not in its tree. */
  parent?: string;
  /** Good while the element's condition is the same. */
  actions?: { condition: string; names: string[] };
}

const rememberedElements = 80_000;
const blockedActionMs = 50;

function appFailure(cause: 'silent' | 'gone'): Failure {
  return cause === 'silent'
    ? new Failure('app_not_responding', 'The app is not responding. Wait for it, then read it again.')
    : new Failure(
        'window_unavailable',
        'The app has quit or left the accessibility bus. List the apps again.',
      );
}

/** The bus as an app needs it: where it is, what begins its handles, and the way to an embedded app. */
export interface Neighbourhood {
  address: string;
  id: string;
  application(name: string): Promise<Application>;
}

/** One app on the accessibility bus, and the connections to it. */
export class Application {
  readonly bus: Neighbourhood;
  readonly name: string;
  readonly family: Family;
  readonly isWeb: boolean;
  readonly isOffice: boolean;
  readonly events: EventFeed;
  /** The path of the top-level element of each X window that has been matched. */
  readonly windows = new Map<number, string>();
  readonly #route: Route;
  readonly #memories = new Map<string, Memory>();
  readonly #connections = new Set<Connection>();
  #reader?: Connection;
  #idleActor?: Connection;

  static async open(bus: Neighbourhood, name: string): Promise<Application> {
    const viaBus = { address: bus.address, peer: name, failure: appFailure };
    const connection = new Connection(viaBus);
    const ask = async (call: Call<string>): Promise<string> =>
      (await connection.ask(rootPath, call).catch(unanswered)) ?? '';
    const { toolkitName, toolkitVersion, directAddress } = application;
    const answers = Promise.all([
      ask(toolkitName),
      ask(toolkitVersion),
      ask(directAddress),
      ask(accessible.name),
    ]);
    const [toolkit, version, address, program] = await answers.finally(() => connection.close());
    const direct = { ...viaBus, address, direct: true };
    const route = address && (await isReachable(direct)) ? direct : viaBus;
    return new Application(bus, program, { name: toolkit, version }, route, viaBus);
  }

  private constructor(bus: Neighbourhood, program: string, toolkit: Toolkit, route: Route, viaBus: Route) {
    this.bus = bus;
    this.name = route.peer;
    this.family = familyOf(toolkit);
    this.isWeb = this.family === 'chromium' || this.family === 'gecko';
    this.isOffice = program === 'soffice';
    this.events = new EventFeed(viaBus, this.family);
    this.#route = route;
  }

  ask<T>(path: string, call: Call<T>): Promise<T> {
    if (!this.#reader?.isOpen) this.#reader = this.#connect();
    return this.#reader.ask(path, call);
  }

  /**
   * Sends a call that changes something, and tells whether the app took it. If the call opens a modal dialog,
   * GTK serves its connection no further and Qt holds back the answer, so it never shares one with reads.
   */
  async change(path: string, call: Call<unknown>): Promise<boolean> {
    const actor = this.#idleActor?.isOpen ? this.#idleActor : this.#connect();
    this.#idleActor = undefined;
    await actor.ask(rootPath, accessible.kind).catch((error: unknown) => {
      actor.close();
      throw error;
    });
    const answer = actor.ask(path, call).then((accepted) => accepted !== false);
    void this.#reuseWhenFree(actor, answer);
    const answered = new AbortController();
    try {
      return await Promise.race([answer, this.#carriesOn(answered.signal)]);
    } catch (error) {
      if (!isFailure(error, 'app_not_responding', 'window_unavailable')) throw error;
      return afterSending(error);
    } finally {
      answered.abort();
    }
  }

  memoryOf(path: string): Memory {
    let memory = this.#memories.get(path);
    if (memory) return memory;
    if (this.#memories.size >= rememberedElements) this.#memories.clear();
    this.#memories.set(path, (memory = {}));
    return memory;
  }

  close(): void {
    this.events.close();
    for (const connection of this.#connections) connection.close();
  }

  #connect(): Connection {
    const connection = new Connection(this.#route);
    this.#connections.add(connection);
    connection.closed.subscribe(() => this.#connections.delete(connection));
    return connection;
  }

  /** An app that answers later questions is inside the call. The first may have overtaken it. */
  async #carriesOn(signal: AbortSignal): Promise<true> {
    for (let round = 0; round < 2; round++) {
      await sleep(blockedActionMs, undefined, { signal });
      await this.ask(rootPath, accessible.kind);
    }
    return true;
  }

  /** Apps hold on to a little memory for every connection that they ever had. */
  async #reuseWhenFree(actor: Connection, answer: Promise<boolean>): Promise<void> {
    try {
      await answer.catch(unanswered);
      await actor.ask(rootPath, accessible.kind);
      this.#idleActor?.close();
      this.#idleActor = actor;
    } catch {
      actor.close();
    }
  }
}

/** A sandboxed app names a socket that only it can see. */
async function isReachable(route: Route): Promise<boolean> {
  let connection: Connection | undefined;
  try {
    connection = new Connection(route);
    await connection.ask(rootPath, accessible.kind);
    return true;
  } catch (error) {
    if (isFailure(error, 'app_not_responding')) throw error;
    return false;
  } finally {
    connection?.close();
  }
}
