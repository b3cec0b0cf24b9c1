import { z } from 'zod';

export const FailureCode = z.enum([
  'invalid_arguments',
  'app_not_found',
  'ambiguous_target',
  'window_unavailable',
  'stale_element',
  'stale_state',
  'stale_frame',
  'element_not_found',
  'element_disabled',
  'out_of_view',
  'background_unavailable',
  'risk_path_off',
  'access_denied',
  'permission_missing',
  'human_stop',
  'stopped',
  'user_active',
  'subagent',
  'app_not_responding',
  'limit_exceeded',
  'unsupported',
  'cancelled',
  'screen_locked',
  'capture_failed',
  'desktop_unavailable',
  'host_unavailable',
  'internal_error',
]);
export type FailureCode = z.infer<typeof FailureCode>;

/** An expected way for a call to end. Its message names the cause and the next step. */
export class Failure extends Error {
  readonly code: FailureCode;
  /** False only when it is certain that nothing reached the app. */
  readonly maybeSent: boolean;

  constructor(code: FailureCode, message: string, { maybeSent = false } = {}) {
    super(message);
    this.code = code;
    this.maybeSent = maybeSent;
  }
}

export function isFailure(error: unknown, ...codes: FailureCode[]): error is Failure {
  return error instanceof Failure && codes.includes(error.code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For whatever goes wrong once part of the work has reached the app. */
export function afterSending(error: unknown): never {
  throw error instanceof Failure ? new Failure(error.code, error.message, { maybeSent: true }) : error;
}

/** For work that can be done without: a `Failure` gives nothing, and a fault is still thrown. */
export function orNothing(error: unknown): undefined {
  if (error instanceof Failure) return undefined;
  throw error;
}
