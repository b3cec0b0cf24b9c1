import { Failure, isFailure } from '../../base/failure.ts';
import type { Window } from '../../desktop/scene.ts';
import type { Call, Reply } from '../../session/call.ts';
import type { Session } from '../../session/session.ts';
import { Hands } from '../pipeline/hands.ts';
import { act, type Done } from '../pipeline/pipeline.ts';
import { requireRoute } from '../pipeline/routes.ts';
import type { Channel, Stage } from '../pipeline/stage.ts';
import { aim, announce, requireSpot, type TargetArgs } from '../pipeline/target.ts';
import { dragging, tracePath } from './drag-and-hover.ts';

/** The left button, held between calls. Its hands are its own, since a stage lets go of what its hands hold. */
interface Hold {
  /** The window that the pressing call addressed. The channel's may be a dialog of it. */
  window: Window;
  channel: Channel;
  hands: Hands;
  forget(): void;
}

const holds = new WeakMap<Session, Hold>();

export function heldWindow(session: Session): Window | undefined {
  return holds.get(session)?.window;
}

export function requireFreeHand(session: Session): void {
  if (holds.has(session))
    throw new Failure('invalid_arguments', 'The left button is still held. Call left_mouse_up first.');
}

function requireHold(session: Session): Hold {
  const hold = holds.get(session);
  if (hold) return hold;
  throw new Failure(
    'invalid_arguments',
    'This connection holds no button. left_mouse_down presses one, and the end of a turn releases it.',
  );
}

/** Presses the left button. Either stop, the end of the turn or the client's leaving releases it. */
export async function holdButton(stage: Stage, args: TargetArgs): Promise<Done> {
  const { session, trace } = stage.call;
  const route = requireRoute(stage, 'drag');
  const target = await aim(stage, args);
  const { window, point } = requireSpot(target);
  const summary = announce(stage, `hold the left button on ${target.label}`);
  requireFreeHand(session);

  const hands = new Hands();
  let released: Promise<void> | undefined;
  const letGo = (): Promise<void> => {
    stopListening();
    holds.delete(session);
    released ??= stage.place.desk.desktop.sendInput(window, route, hands.release()).catch(() => undefined);
    return released.finally(stopAwaiting);
  };
  // Before the focus is lent, so that the button comes up before the focus goes.
  const stopListening = session.turnEnded.subscribe(() => void letGo());
  const stopAwaiting = session.onClose(letGo);
  const forget = (): void => {
    holds.delete(session);
    stopListening();
    stopAwaiting();
  };
  const channel = { window, route };
  holds.set(session, { window: stage.place.window, channel, hands, forget });
  try {
    await stage.post(channel, () => {
      requireHold(session);
      return [hands.move(point), hands.button('left', true)];
    });
  } finally {
    if (!trace.sent) forget();
  }
  return { summary, subject: target.element, keepsFocus: true };
}

/** Drags the held button to a point. */
export async function moveButton(stage: Stage, args: TargetArgs): Promise<Done> {
  const { session } = stage.call;
  const { window, channel, hands } = requireHold(session);
  if (window.id !== stage.place.window.id) requireFreeHand(session);
  const target = await aim(stage, args, { evenDisabled: true });
  const summary = announce(stage, `drag to ${target.label}`);
  const path = tracePath([hands.point, requireSpot(target).point], dragging.leastSteps);
  await stage.post(channel, () => path.map((point) => requireHold(session).hands.move(point)));
  return { summary, keepsFocus: true };
}

export async function releaseButton(call: Call): Promise<Reply> {
  const { session } = call;
  const hold = requireHold(session);
  const run = async (stage: Stage): Promise<Done> => {
    const summary = announce(stage, 'release the left button');
    await stage.post(hold.channel, () => {
      requireHold(session).forget();
      return hold.hands.release();
    });
    return { summary };
  };
  try {
    return await act(call, { window_id: hold.window.id }, { anyVisibility: true, run });
  } catch (error) {
    // The press has gone with its window.
    if (isFailure(error, 'window_unavailable')) hold.forget();
    throw error;
  }
}
