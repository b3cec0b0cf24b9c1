import { Failure } from '../base/failure.ts';
import type { Receipt } from '../base/receipt.ts';
import type { Cursor } from '../cursor/port.ts';
import type { Approver } from '../safety/approver.ts';
import type { ActionLog } from '../store/action-log.ts';
import type { SettingsStore } from '../store/settings.ts';
import type { StopLatch } from '../store/stop-latch.ts';
import type { Vision } from '../vision/vision.ts';
import type { Desk, Place } from './desk.ts';
import type { Session } from './session.ts';

/** What all clients share. */
export interface Host {
  desk: Desk;
  home: string;
  settings: SettingsStore;
  latch: StopLatch;
  log: ActionLog;
  vision: Vision;
  cursor?: Cursor;
  approver?: Approver;
  /** Counts a recording in the tray until the result is called. */
  showRecording(): () => void;
}

/** What a call has done so far. Its receipt and log entry stay true however it ends. */
export interface Trace {
  /** Something may have reached the app. */
  sent: boolean;
  app?: string;
  windowId?: number;
  /** Set only once the call may use it. */
  place?: Place;
  route?: string;
  /** For the log, and so without typed text unless the person opted in. */
  summary?: string;
  /** Puts the action on disk as it stands, in case the host is killed. Only while the action runs. */
  save?: () => void;
}

/** What the steps of one batch leave for its end. */
export interface BatchScope {
  /** Each window that a step acted in, by `keyOn`. */
  touched: Map<string, Place>;
  /** Run once, after the last step. */
  cleanups: Map<string, () => Promise<void>>;
}

export interface Call {
  host: Host;
  session: Session;
  /** Aborts with a `Failure`: on either stop, cancellation, disconnection or takeover. */
  signal: AbortSignal;
  abort(reason: Failure): void;
  progress(message: string): void;
  trace: Trace;
  batch?: BatchScope;
}

export interface Image {
  data: Buffer;
  mimeType: string;
}

export interface Reply {
  receipt: Receipt;
  text: string;
  images?: Image[];
  /** What a contract that answers in JSON adds to the text. */
  fields?: Record<string, unknown>;
  /** An error although its outcome is not, such as a wait that was not satisfied. */
  unsatisfied?: boolean;
}

/** Counts `deliver` as sent from its start, since a stop is answered without waiting for it to end. */
export async function sending<T>(trace: Trace, deliver: () => Promise<T>, route = trace.route): Promise<T> {
  const earlier = { sent: trace.sent, route: trace.route };
  Object.assign(trace, { sent: true, route });
  if (!earlier.sent) trace.save?.();
  try {
    return await deliver();
  } catch (error) {
    if (error instanceof Failure && !error.maybeSent) Object.assign(trace, earlier);
    throw error;
  }
}

/** The reply of a call that only looked. */
export function observed(text: string, receipt: Partial<Receipt> = {}, images?: Image[]): Reply {
  return {
    receipt: { outcome: 'observed', effect: 'not-applied', stage: 'target', ...receipt },
    text,
    images,
  };
}
