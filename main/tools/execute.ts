import { setTimeout } from 'node:timers/promises';
import { Failure, messageOf, type FailureCode } from '../base/failure.ts';
import { hasErrorCode } from '../base/files.ts';
import type { Receipt } from '../base/receipt.ts';
import { unlessAborted } from '../base/waiting.ts';
import type { Call, Reply } from '../session/call.ts';
import type { LogEntry } from '../store/log-entry.ts';
import type { Runner, Tool } from './tool.ts';

/** These are decided before any app is touched. */
const validationCodes: FailureCode[] = [
  'invalid_arguments',
  'limit_exceeded',
  'human_stop',
  'stopped',
  'subagent',
  'access_denied',
  'risk_path_off',
];

/** After a stop, how long a handler has to let go of its keys and say how far it got. A batch waits for its step. */
const graceMs = { step: 30, call: 55 };

const cutOff: Receipt = { outcome: 'unknown', effect: 'unknown', stage: 'target', code: 'host_unavailable' };

export function humanStop(): Failure {
  return new Failure(
    'human_stop',
    'The person stopped Offhand. Tell them what you were doing, and wait: only they can resume it.',
  );
}

export function clientStop(): Failure {
  return new Failure('stopped', 'This connection has stopped itself. Only a new connection can continue.');
}

function requireUnstopped({ host, session, signal }: Call): void {
  if (host.latch.stopped) throw humanStop();
  if (session.stopped) throw clientStop();
  signal.throwIfAborted();
}

/** Runs one call or one step of a batch. However it ends, it gets a true receipt and an entry in the log. */
export async function execute(
  call: Call,
  name: string,
  effect: Tool['effect'] | undefined,
  prepare: () => Runner,
): Promise<Reply> {
  const { host, session, trace } = call;
  const [time, began] = [new Date().toISOString(), performance.now()];
  const entryOf = (
    { outcome, effect: result, code, route = trace.sent ? trace.route : undefined }: Receipt,
    reason?: string,
  ): LogEntry => ({
    time,
    client: session.name,
    tool: name,
    app: trace.app,
    summary: trace.summary ?? name.replaceAll('_', ' '),
    route,
    outcome,
    effect: result,
    code,
    reason,
    durationMs: Math.round(performance.now() - began),
  });
  let reply: Reply;
  let reason: string | undefined;
  try {
    if (effect !== 'control') requireUnstopped(call);
    const run = prepare();
    if (effect === 'act')
      trace.save = () => host.log.foretell(trace, entryOf(cutOff, 'Offhand ended during this call.'));
    trace.save?.();
    const work = Promise.resolve(run(call));
    reply = effect === 'control' ? await work : await orStopped(call, work);
  } catch (error) {
    const failure = error instanceof Failure ? error : unexpected(error);
    reply = failed(call, failure);
    // Further lines list what is on screen.
    reason = failure.message.split('\n')[0];
  }
  trace.save = undefined;
  host.log.append(entryOf(reply.receipt, reason), trace);
  return { ...reply, receipt: { window_id: trace.windowId, ...reply.receipt } };
}

/** An app that is slow to answer must not delay the answer to a stop. */
function orStopped({ signal, batch }: Call, work: Promise<Reply>): Promise<Reply> {
  return unlessAborted(work, signal).catch(async (error: unknown) => {
    if (!signal.aborted) throw error;
    const reply = await Promise.race([
      work.catch(() => undefined),
      setTimeout(graceMs[batch ? 'step' : 'call']),
    ]);
    if (!reply || reply.receipt.outcome === 'observed') throw signal.reason;
    return reply;
  });
}

function unexpected(error: unknown): Failure {
  if (hasErrorCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG'))
    return new Failure(
      'limit_exceeded',
      `The disk is full (${messageOf(error)}). Ask the person to free some space.`,
    );
  console.error(error);
  return new Failure('internal_error', `Offhand failed unexpectedly: ${messageOf(error)}`);
}

function failed({ trace }: Call, { code, message }: Failure): Reply {
  if (trace.sent) {
    const receipt = {
      outcome: 'unknown',
      effect: 'unknown',
      stage: 'target',
      code,
      route: trace.route,
    } as const;
    return {
      receipt,
      text: `unknown (${code}): ${message}\nSome or all of the input may have reached the app. Look at the window, and do not replay it blindly.`,
    };
  }
  const stage = validationCodes.includes(code) ? 'validation' : 'target';
  return {
    receipt: { outcome: 'refused', effect: 'not-applied', stage, code },
    text: `refused (${code}): ${message}`,
  };
}
