import { EventEmitter } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { JobInput, JobName, JobOutput, JobReply } from './jobs.ts';

/** Long enough to outlast a model's thinking between two looks. */
const idleMs = 120_000;

/** The build puts the worker beside this module, as it is in the source. */
const workerFile = `pixel-worker${extname(import.meta.url)}`;

/** The one thread that touches pixels. It starts with the first job and ends when idle. */
export class PixelThread {
  /** One listener per running job, under the job's number. */
  readonly #replies = new EventEmitter();
  #worker: Worker | undefined;
  #idle: NodeJS.Timeout | undefined;
  #lastId = 0;

  run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    transfer: ArrayBuffer[],
  ): Promise<JobOutput<Name>> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#worker ??= this.#start();
      this.#worker.postMessage({ id, name, input }, transfer);
      this.#worker.ref();
      clearTimeout(this.#idle);
      this.#replies.once(String(id), (reply: JobReply<Name>) => {
        if ('error' in reply) reject(new Error(`Image work failed: ${reply.error}`));
        else resolve(reply.output);
      });
    });
  }

  async close(): Promise<void> {
    await this.#abandon('Offhand is closing.')?.terminate();
  }

  #start(): Worker {
    const worker = new Worker(new URL(workerFile, import.meta.url), { execArgv: [] });
    worker.on('error', (error: Error) => this.#abandon(error.message));
    worker.on('message', (reply: { id: number }) => {
      this.#replies.emit(String(reply.id), reply);
      if (worker !== this.#worker || this.#replies.eventNames().length > 0) return;
      worker.unref();
      this.#idle = setTimeout(() => void this.close(), idleMs).unref();
    });
    return worker;
  }

  /** Fails whatever is running, and lets the next job start a new worker. */
  #abandon(error: string): Worker | undefined {
    const worker = this.#worker;
    this.#worker = undefined;
    clearTimeout(this.#idle);
    for (const id of this.#replies.eventNames()) this.#replies.emit(id, { error });
    return worker;
  }
}
