import { personWatchOf } from '../act/pipeline/person-watch.ts';
import { Failure } from '../base/failure.ts';
import { limits } from '../base/limits.ts';
import { valueAt } from '../base/records.ts';
import type { Call, Host, Reply } from '../session/call.ts';
import type { Session } from '../session/session.ts';
import { findTool } from './catalog.ts';
import type { CallRequest, Profile, ToolResult } from './engine-port.ts';
import { execute } from './execute.ts';
import { requireTool } from './tool.ts';
import { zcodeResult } from './zcode/result.ts';

/** A timeline would otherwise report thousands of times. */
const progressGapMs = 100;

/** Answers one request of one client. */
export async function answer(
  host: Host,
  session: Session,
  profile: Profile,
  request: CallRequest,
): Promise<ToolResult> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort(new Failure('cancelled', 'The client cancelled the call.'));
  if (request.signal.aborted) cancel();
  request.signal.addEventListener('abort', cancel);
  session.running.set(controller.signal, controller);
  let toldAt = -Infinity;
  const call: Call = {
    host,
    session,
    signal: controller.signal,
    abort: (reason) => controller.abort(reason),
    progress(message) {
      if (performance.now() - toldAt < progressGapMs) return;
      toldAt = performance.now();
      request.progress(message);
    },
    trace: { sent: false },
  };

  const tool = findTool(profile, request.name);
  const run = (): Promise<Reply> =>
    execute(call, tool?.name ?? 'unknown_tool', tool?.effect, () => {
      if (isFromSubagent(request.meta)) {
        throw new Failure(
          'subagent',
          'SUBAGENT_COMPUTER_USE_UNAVAILABLE: subagents may not use the desktop. Leave this step to the main agent.',
        );
      }
      return requireTool(host, tool, request.name).prepare(request.args);
    });
  try {
    const reply = await (tool?.effect === 'control' ? run() : personWatchOf(host).during(run));
    return profile === 'zcode' ? zcodeResult(session, tool, reply) : resultOf(session, reply);
  } finally {
    session.running.delete(controller.signal);
    request.signal.removeEventListener('abort', cancel);
  }
}

function isFromSubagent(meta: CallRequest['meta']): boolean {
  const context = 'com.zcode/request-context';
  return [valueAt(meta, context, 'runtime_scope'), valueAt(meta, `${context}.runtime_scope`)].includes(
    'subagent',
  );
}

function resultOf(session: Session, { receipt, text, images = [], unsatisfied }: Reply): ToolResult {
  const whole = [text, ...new Set(session.notices.splice(0))].join('\n');
  const cut = `${whole.slice(0, whole.lastIndexOf('\n', limits.resultCharacters - 100))}\nThe rest is cut. Ask for less at a time.`;
  return {
    content: [
      {
        type: 'text',
        text: whole.length > limits.resultCharacters ? cut.slice(-limits.resultCharacters) : whole,
      },
      ...images.map(({ data, mimeType }) => ({
        type: 'image' as const,
        data: data.toString('base64'),
        mimeType,
      })),
    ],
    isError: unsatisfied === true || receipt.outcome === 'refused' || receipt.outcome === 'unknown',
    _meta: { 'offhand/receipt': receipt, 'offhand/resume': { next: session.next, stopped: session.stopped } },
  };
}
