import { afterSending, Failure, isFailure } from '../../../base/failure.ts';
import type { Call } from './dbus/call.ts';
import type { Element } from './element.ts';

export function unable(what: string): Failure {
  return new Failure('unsupported', `The app offers no way to ${what} through accessibility.`);
}

export async function send(element: Element, call: Call<unknown>, what: string): Promise<void> {
  if (!(await element.app.change(element.path, call))) throw unable(what);
}

/** For the steps after the first: by then, something has reached the app. */
export async function continuing(steps: () => Promise<void>): Promise<void> {
  try {
    await steps();
  } catch (error) {
    if (!isFailure(error, 'unsupported')) afterSending(error);
    const message = 'The app took only part of the change. Read the window again.';
    throw new Failure('internal_error', message, { maybeSent: true });
  }
}
