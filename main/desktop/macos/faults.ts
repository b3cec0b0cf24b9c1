import { Failure } from '../../base/failure.ts';
import { actingMethods, type Method } from './methods.ts';
import type { Fault } from './protocol.ts';

export type Grant = 'accessibility' | 'screenRecording';

const panes: Record<Grant, string> = {
  accessibility: 'Accessibility',
  screenRecording: 'Screen & System Audio Recording',
};

function howToGrant(grant: Grant): string {
  return `Turn on Offhand in System Settings > Privacy & Security > ${panes[grant]}. Under \`offhand serve\`, turn on the terminal that runs it instead.`;
}

export function permissionMissing(grant: Grant): Failure {
  const lack =
    grant === 'accessibility'
      ? 'macOS does not let Offhand read or control other apps.'
      : 'macOS does not let Offhand take screenshots; everything else works without them.';
  return new Failure('permission_missing', `${lack} ${howToGrant(grant)}`);
}

export function staleElement(): Failure {
  return new Failure('stale_element', 'That element is gone. Read the window again.');
}

export function windowGone(): Failure {
  return new Failure(
    'window_unavailable',
    'Apple event error -10005: cgWindowNotFound. The window has closed or left the screen. List the windows again.',
  );
}

export function notResponding(method: Method): Failure {
  return new Failure(
    'app_not_responding',
    'The app is not responding. Wait for it, then read its window again.',
    {
      maybeSent: actingMethods.has(method),
    },
  );
}

export function missingSymbol(name: string): string {
  return `This version of macOS lacks ${name}, which Offhand relies on. Look for an update of Offhand.`;
}

function accessibilityFailure(code: number | undefined, method: Method): Failure {
  switch (code) {
    case -25202: // invalidUIElement
      return staleElement();
    case -25204: // cannotComplete
      return notResponding(method);
    case -25211: // apiDisabled
      return permissionMissing('accessibility');
    // Only these prove that nothing happened: illegalArgument, actionUnsupported and notImplemented.
    case -25201:
    case -25206:
    case -25208:
      return new Failure('unsupported', 'The element does not support that.');
    default:
      return new Failure(
        'unsupported',
        `The app answered with accessibility error ${code}. Read the window again to see what happened.`,
        { maybeSent: actingMethods.has(method) },
      );
  }
}

function notFound({ detail }: Fault, method: Method): Failure {
  if (method === 'launch')
    return new Failure('app_not_found', 'No such app is installed. Search with list_apps.');
  if (method === 'start')
    return new Failure('app_not_found', `The program could not be started: ${detail}. Check the path.`);
  if (method === 'set')
    return new Failure('unsupported', `The element does not let its ${detail} be changed.`);
  const { code, message } = windowGone();
  return new Failure(code, message, { maybeSent: actingMethods.has(method) });
}

export function failureOf(fault: Fault, method: Method): Failure {
  const sent = { maybeSent: actingMethods.has(method) };
  if (fault.kind === 'accessibility') return accessibilityFailure(fault.code, method);
  if (fault.kind === 'notFound') return notFound(fault, method);
  if (fault.kind === 'missingSymbol')
    return new Failure('unsupported', missingSymbol(fault.detail), method === 'start' ? {} : sent);
  if (method === 'capture')
    return new Failure('capture_failed', `macOS could not capture it: ${fault.detail}`);
  if (method === 'launch')
    return new Failure('app_not_found', `macOS could not open it: ${fault.detail}`, sent);
  return new Failure('desktop_unavailable', `${fault.detail} Run \`offhand doctor\`.`, sent);
}
