import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { Failure } from '../../../base/failure.ts';
import { Application, type Neighbourhood } from './application.ts';
import { accessible, registry, rootPath } from './calls.ts';
import { type Call, method, property, setProperty, unanswered } from './dbus/call.ts';
import { Connection } from './dbus/connection.ts';
import type { Screen } from './screen.ts';

function failure(): Failure {
  return new Failure(
    'desktop_unavailable',
    'The accessibility bus does not answer. Install at-spi2-core, and start Offhand inside the desktop session.',
  );
}

async function askLauncher<T>(env: NodeJS.ProcessEnv, call: Call<T>): Promise<T> {
  const { DBUS_SESSION_BUS_ADDRESS: named, XDG_RUNTIME_DIR: folder } = env;
  const address = named || (folder ? `unix:path=${folder}/bus` : '');
  const session = new Connection({ address, peer: 'org.a11y.Bus', failure });
  try {
    return await session.ask('/org/a11y/bus', call);
  } catch {
    throw failure();
  } finally {
    session.close();
  }
}

/** Asks apps to publish their trees, and tells whether they had not been asked before. */
export async function enableAccessibility(env: NodeJS.ProcessEnv): Promise<boolean> {
  if (await askLauncher(env, property('org.a11y.Status', 'IsEnabled', z.boolean()))) return false;
  await askLauncher(env, setProperty('org.a11y.Status', 'IsEnabled', 'b', true));
  return true;
}

/** One run of the accessibility bus, and the apps on it that have been asked for. */
export class Bus implements Neighbourhood {
  readonly address: string;
  /** A later run gives out the same bus names again. */
  readonly id = randomBytes(4).toString('hex');
  readonly #connection: Connection;
  readonly #applications = new Map<string, Promise<Application>>();
  /** The process behind each bus name, until some name comes or goes. */
  #owners?: Map<string, number | undefined>;

  /** Looks where apps look, and in their order. The display's note can outlive the bus that it names. */
  static async open(env: NodeJS.ProcessEnv, screen: Screen): Promise<Bus> {
    if (env.AT_SPI_BUS_ADDRESS) return Bus.#openAt(env.AT_SPI_BUS_ADDRESS);
    try {
      return await Bus.#openAt(await screen.busAddress());
    } catch {
      return Bus.#openAt(await askLauncher(env, method('org.a11y.Bus.GetAddress', z.string())));
    }
  }

  static async #openAt(address: string): Promise<Bus> {
    const bus = new Bus(address);
    await bus.#connection.listen(`sender='org.freedesktop.DBus',member='NameOwnerChanged'`).catch(() => {
      bus.close();
      throw failure();
    });
    return bus;
  }

  private constructor(address: string) {
    this.address = address;
    this.#connection = new Connection({ address, peer: registry, failure });
    this.#connection.signals.subscribe((signal) => this.#changed(signal.value()));
    this.#connection.closed.subscribe(() => {
      for (const name of this.#applications.keys()) this.#forget(name);
    });
  }

  get isOpen(): boolean {
    return this.#connection.isOpen;
  }

  /** The names of the apps that have registered. Only the registry is asked. */
  async names(): Promise<string[]> {
    return (await this.#connection.ask(rootPath, accessible.children)).map(([name]) => name);
  }

  async hasName(name: string): Promise<boolean> {
    return this.#applications.has(name) || this.#connection.askDaemon('NameHasOwner', z.boolean(), name);
  }

  /** A process that mixes toolkits registers once for each. */
  async applicationsOf(pid: number): Promise<Application[]> {
    if (!this.#owners || ![...this.#owners.values()].includes(pid)) this.#owners = await this.#readOwners();
    const names = [...this.#owners].filter(([, owner]) => owner === pid).map(([name]) => name);
    return Promise.all(names.map((name) => this.application(name)));
  }

  application(name: string): Promise<Application> {
    let opening = this.#applications.get(name);
    if (!opening) {
      this.#applications.set(name, (opening = Application.open(this, name)));
      opening.catch(() => this.#applications.delete(name));
    }
    return opening;
  }

  close(): void {
    this.#connection.close();
  }

  async #readOwners(): Promise<Map<string, number | undefined>> {
    const ownerOf = async (name: string): Promise<[string, number | undefined]> => [
      name,
      await this.#connection.askDaemon('GetConnectionUnixProcessID', z.number(), name).catch(unanswered),
    ];
    return new Map(await Promise.all((await this.names()).map(ownerOf)));
  }

  /** A name in use changes its owner only by going away. */
  #changed(name: unknown): void {
    this.#owners = undefined;
    if (typeof name === 'string') this.#forget(name);
  }

  #forget(name: string): void {
    this.#applications.get(name)?.then(
      (app) => app.close(),
      () => {},
    );
    this.#applications.delete(name);
  }
}
