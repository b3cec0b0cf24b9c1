import { Failure } from '../base/failure.ts';
import { limits } from '../base/limits.ts';
import { plain } from '../base/quote.ts';
import { unlessAborted } from '../base/waiting.ts';
import type { InstalledApp } from '../desktop/scene.ts';
import type { SettingsStore } from '../store/settings.ts';
import type { Approver, Subject } from './approver.ts';
import type { Grants } from './grants.ts';
import { warningFor } from './sensitive-apps.ts';

/** The parts of a call that an approval needs. */
export interface Asker {
  host: { settings: SettingsStore; approver?: Approver };
  session: { name: string; grants: Grants };
  signal: AbortSignal;
  progress(message: string): void;
}

export function appSubject(app: InstalledApp): Subject {
  return { key: `app:${app.id.toLowerCase()}`, label: app.name, warning: warningFor(app) };
}

export function isApproved({ host, session }: Asker, subject: Subject): boolean {
  const { appAccess, approvals } = host.settings.current;
  if (appAccess !== 'ask') return appAccess === 'all';
  return session.grants.answers.get(subject.key) ?? approvals.some(({ key }) => key === subject.key);
}

export function onlyOpened(what: string): Failure {
  return new Failure(
    'access_denied',
    `App access is "opened": this connection may use only apps that it started with open_app, not ${what}. The person can change that in Offhand's settings, or with OFFHAND_APP_ACCESS.`,
  );
}

/** Returns once the subject may be used, asking the person if it has to. */
export async function requireApproval(asker: Asker, subject: Subject): Promise<void> {
  if (isApproved(asker, subject)) return;
  const { settings, approver } = asker.host;
  const { grants } = asker.session;
  const label = plain(subject.label);
  if (settings.current.appAccess === 'opened') throw onlyOpened(label);
  if (!approver) {
    throw new Failure(
      'access_denied',
      `App access is "ask", and this host has nobody to ask about ${label}. The person can run the Offhand app instead, or start the host with OFFHAND_APP_ACCESS=opened or all.`,
    );
  }
  if (!grants.answers.has(subject.key)) {
    asker.progress(`Waiting for the person to allow ${label}`);
    const asking = grants.asking.get(subject.key) ?? ask(asker, subject, approver);
    await unlessAborted(asking, asker.signal);
  }
  if (isApproved(asker, subject)) return;
  throw new Failure(
    'access_denied',
    grants.answers.has(subject.key)
      ? `The person denied this connection the use of ${label}. Do not try again; tell them what you need it for.`
      : `The person has not answered the request to use ${label}. Ask them to look for Offhand's prompt, then call again.`,
  );
}

function ask({ host, session, signal }: Asker, subject: Subject, approver: Approver): Promise<void> {
  const patience = new AbortController();
  const giveUp = (): void => patience.abort();
  const timer = setTimeout(giveUp, limits.waitMs);
  signal.addEventListener('abort', giveUp);

  const asking = approver(session.name, subject, patience.signal)
    .then(
      (answer) => {
        if (answer !== 'always') return void session.grants.answers.set(subject.key, answer === 'connection');
        const others = host.settings.current.approvals.filter(({ key }) => key !== subject.key);
        const approval = { key: subject.key, label: subject.label, grantedAt: new Date().toISOString() };
        host.settings.update({ approvals: [...others, approval] });
      },
      () => undefined, // Unanswered, which the caller reports.
    )
    .finally(() => {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      session.grants.asking.delete(subject.key);
    });
  session.grants.asking.set(subject.key, asking);
  return asking;
}
