import { Emitter } from '../../base/emitter.ts';
import { Failure } from '../../base/failure.ts';
import { permissionMissing, type Grant } from './faults.ts';
import { HelperProcess, type Answer, type HelperOptions } from './helper-process.ts';
import type { Method, Params, Request, Results } from './methods.ts';
import type { HelperEvent, Status } from './protocol.ts';

/** Each run numbers its elements from a multiple of this, so a handle from an earlier run is stale. */
const handlesPerRun = 2 ** 32;
/** A helper that dies younger than this waits for the next call, so that crashes cannot loop. */
const infancyMs = 1_000;

interface Run {
  process: HelperProcess;
  status: Promise<Status>;
  /** What to undo if it ends, by topic. */
  farewells: Map<string, Request[]>;
}

/** Keeps one Swift helper running, through crashes, hangs and new grants. */
export class Helper {
  readonly events = new Emitter<HelperEvent>();
  /** A new process took over, which knows nothing that the last one was told. */
  readonly restarted = new Emitter();
  readonly #options: HelperOptions;
  #run: Run | undefined;
  #runs = 0;
  /** Settles once the last process has gone and what it held has been let go. */
  #tidied: Promise<unknown> = Promise.resolve();
  #probe: Promise<Status> | undefined;
  #closed = false;

  constructor(options: HelperOptions) {
    this.#options = options;
  }

  async call<M extends Method>(method: M, params: Params[M]): Promise<Results[M]> {
    return (await this.exchange(method, params)).result;
  }

  /** A call with raw bytes either way. */
  async exchange<M extends Method>(method: M, params: Params[M], bytes?: Uint8Array): Promise<Answer<M>> {
    const { process } = this.#current();
    if (method === 'post') await this.#tidied;
    return process.call(method, params, bytes);
  }

  /** As it was when the running helper started. */
  async status(): Promise<Status> {
    return this.#current().status;
  }

  /** macOS tells only a new process of a change in the grants, so one is asked, and takes over if needed. */
  refreshStatus(): Promise<Status> {
    return (this.#probe ??= this.#askAfresh().finally(() => (this.#probe = undefined)));
  }

  async require(grant: Grant): Promise<void> {
    if (!(await this.status())[grant] && !(await this.refreshStatus())[grant]) throw permissionMissing(grant);
  }

  /** Replaces what is run for the topic if Offhand quits, by the helper, or if the helper dies, by the next. */
  async setFarewell(topic: string, requests: Request[]): Promise<void> {
    const { process, farewells } = this.#current();
    if (JSON.stringify(requests) === JSON.stringify(farewells.get(topic) ?? [])) return;
    if (requests.length > 0) farewells.set(topic, requests);
    else farewells.delete(topic);
    const encoded = requests.map((request) => JSON.stringify({ id: 0, ...request }));
    await process.call('farewell', { topic, requests: encoded });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#probe?.catch(() => {});
    if (this.#run) this.#dismiss(this.#run);
    await this.#run?.process.close();
    await this.#tidied;
  }

  #current(): Run {
    if (this.#closed) throw new Failure('desktop_unavailable', 'Offhand is shutting down.');
    return this.#run?.process.isAlive ? this.#run : this.#start();
  }

  #start(): Run {
    const previous = this.#run;
    if (previous) this.#dismiss(previous);
    const born = performance.now();
    const process = new HelperProcess(this.#options, this.#runs++ * handlesPerRun, (event) =>
      this.events.emit(event),
    );
    const status = process.call('status', undefined).then(({ result }) => result);
    status.catch(() => {});
    const run: Run = { process, status, farewells: new Map() };
    this.#run = run;
    void process.ended.then(() => {
      if (this.#run !== run || this.#closed) return;
      // At once, since the person's Escapes go unheard while there is no helper.
      if (run.farewells.size > 0 || performance.now() - born > infancyMs) this.#start();
    });
    if (previous) this.restarted.emit();
    return run;
  }

  #dismiss({ process, farewells }: Run): void {
    const tidy = async (): Promise<void> => {
      await process.retire();
      if ((await process.ended) || farewells.size === 0) return;
      const executor = new HelperProcess(this.#options);
      const carryOut = async (requests: Request[]): Promise<void> => {
        for (const { method, params } of requests) await executor.call(method, params).catch(() => {});
      };
      await Promise.all([...farewells.values()].map(carryOut));
      await executor.close();
    };
    this.#tidied = Promise.all([this.#tidied, tidy()]).then(() => {});
  }

  async #askAfresh(): Promise<Status> {
    const known = await this.status();
    const probe = new HelperProcess(this.#options);
    const { result } = await probe.call('status', undefined).finally(() => probe.close());
    const changed =
      result.accessibility !== known.accessibility || result.screenRecording !== known.screenRecording;
    if (changed && !this.#closed) this.#start();
    return result;
  }
}
