import { act, type Action, type Done } from '../../act/pipeline/pipeline.ts';
import type { Stage } from '../../act/pipeline/stage.ts';
import { Failure, isFailure } from '../../base/failure.ts';
import type { Address } from '../../observe/windows/find-place.ts';
import { observed, type Call, type Reply } from '../../session/call.ts';
import { addressOf } from './address.ts';
import type { AppRef, Detail, Strategy, Target } from './parameters.ts';
import { stateFacts } from './state.ts';

export interface ActionArgs {
  target?: Target;
  app_ref?: AppRef;
  strategy?: Strategy;
  return_state?: Detail | 'none';
}

export const methods = { auto: 'auto', a11y: 'accessibility', event: 'app_post' } as const;

/** A strategy hides the other kind of route from the operation. */
const narrowed: Record<Strategy, Action['traits']> = {
  auto: {},
  a11y: { posted: [], skyClick: false },
  event: { textWrites: false },
};

/** Runs an operation in the pipeline. Once it may have sent something, the frames that aimed it are spent. */
export async function perform(
  call: Call,
  args: ActionArgs,
  operate: (stage: Stage, address: Address) => Promise<Done>,
  alsoAimedAt: Address = {},
): Promise<Reply> {
  const { session, trace } = call;
  const { strategy = 'auto' } = args;
  const address = await addressOf(call, args);
  const frames = [address, alsoAimedAt].map(({ frame_id, state_id }) =>
    state_id === undefined ? frame_id : session.states.get(state_id).frameId,
  );
  const spend = (): void => frames.forEach((id) => trace.sent && session.frames.spend(id));
  const reply = await act(
    call,
    { state_id: alsoAimedAt.state_id, ...address },
    { traits: narrowed[strategy], run: (stage) => operate(stage, address).finally(spend) },
  ).catch((error: unknown) => {
    if (strategy !== 'a11y' || !isFailure(error, 'background_unavailable')) throw error;
    throw new Failure('unsupported', 'Accessibility alone cannot do that here. Leave strategy out.');
  });
  return withState(call, reply, args);
}

/** The pipeline has read the window after the action, so returning that state costs no further read. */
export function withState({ session }: Call, reply: Reply, { return_state = 'none' }: ActionArgs): Reply {
  const { state_id } = reply.receipt;
  if (return_state === 'none' || state_id === undefined) return reply;
  const repeatedByState = /\n(?:[+~-] (?!window ).*|state \w+)/g;
  return {
    ...reply,
    text: reply.text.replace(repeatedByState, ''),
    fields: { state: stateFacts(session, session.states.get(state_id), return_state) },
  };
}

export function nothingToSend(why: string): Reply {
  return observed(`observed: ${why}, so nothing was sent`);
}
