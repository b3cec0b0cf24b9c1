import { parentPort } from 'node:worker_threads';
import { messageOf } from '../base/failure.ts';
import { jobs, type JobName, type JobRequest } from './jobs.ts';

async function answer<Name extends JobName>({ id, name, input }: JobRequest<Name>): Promise<void> {
  try {
    parentPort?.postMessage({ id, output: await jobs[name](input) });
  } catch (error) {
    parentPort?.postMessage({ id, error: messageOf(error) });
  }
}

parentPort?.on('message', (request: JobRequest<JobName>) => void answer(request));
