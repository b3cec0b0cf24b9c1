import { decode } from './decode.ts';
import { fingerprint, render } from './render.ts';
import { segment } from './segment.ts';
import { printSheet } from './sheet.ts';

const table = { decode, render, fingerprint, segment, printSheet };

export type JobName = keyof typeof table;
export type JobInput<Name extends JobName> = Parameters<(typeof table)[Name]>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof table)[Name]>>;

/** What the worker can do. */
export const jobs: {
  [Name in JobName]: (input: JobInput<Name>) => JobOutput<Name> | Promise<JobOutput<Name>>;
} = table;

export interface JobRequest<Name extends JobName> {
  id: number;
  name: Name;
  input: JobInput<Name>;
}

export type JobReply<Name extends JobName> = { output: JobOutput<Name> } | { error: string };
