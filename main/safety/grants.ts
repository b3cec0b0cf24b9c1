import { Launched } from './launched.ts';

/** What one connection was allowed, for as long as it lives. */
export class Grants {
  /** The person's answers, by subject key. */
  readonly answers = new Map<string, boolean>();
  /** Prompts on screen, which further calls for the same subject join. */
  readonly asking = new Map<string, Promise<void>>();
  /** Processes that it started on the host's desktop. */
  readonly launched = new Launched();
  /** Only a self-test has one: the one window of Offhand's that is not off limits. */
  isTestWindow: ((pid: number) => boolean) | undefined;
}
