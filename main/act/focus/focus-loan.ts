import { attached } from '../../base/attached.ts';
import type { Unsubscribe } from '../../base/emitter.ts';
import { Failure } from '../../base/failure.ts';
import type { Window } from '../../desktop/scene.ts';
import type { Call } from '../../session/call.ts';
import type { Desk } from '../../session/desk.ts';

interface Loan {
  window: Window;
  /** The call that made it. Within one call the window need not be told twice. */
  signal: AbortSignal;
  forget: Unsubscribe;
}

/** Per app, the window that has been told that it has the focus. */
const loans = attached<Desk, Map<number, Loan>>(() => new Map());

/** Tells the window, and nobody else, that it has the focus, until `endLoan` or the end of the turn. */
export async function lendFocus({ session, signal }: Call, desk: Desk, window: Window): Promise<void> {
  const earlier = loans(desk).get(window.pid);
  if (earlier?.window.id === window.id && earlier.signal === signal) return;
  if (earlier?.window.id === window.id) earlier.forget();
  else await endLoan(desk, window.pid);

  signal.throwIfAborted();
  // A call that is still at work ends its own loan.
  const forget = session.turnEnded.subscribe(
    () => session.running.has(signal) || void endLoan(desk, window.pid),
  );
  loans(desk).set(window.pid, { window, signal, forget });
  await desk.desktop.sendInput(window, 'app_post', [{ type: 'focus', on: true }]).catch((error: unknown) => {
    // Being told of the focus is no input, so the action itself is still unsent.
    throw error instanceof Failure ? new Failure(error.code, error.message) : error;
  });
}

export async function endLoan(desk: Desk, pid: number): Promise<void> {
  const loan = loans(desk).get(pid);
  if (!loan) return;
  loans(desk).delete(pid);
  loan.forget();
  // A window that has closed or frozen has nothing to give back.
  await desk.desktop
    .sendInput(loan.window, 'app_post', [{ type: 'focus', on: false }])
    .catch(() => undefined);
}
