import { Failure } from '../../base/failure.ts';
import { plain } from '../../base/quote.ts';
import type { App, InstalledApp } from '../../desktop/scene.ts';
import { appSubject, isApproved, onlyOpened, requireApproval } from '../../safety/access.ts';
import type { Subject } from '../../safety/approver.ts';
import { whyOffLimits } from '../../safety/sensitive-apps.ts';
import type { Call } from '../../session/call.ts';
import type { Desk } from '../../session/desk.ts';

/** `unapproved` apps are listed without their titles; `hidden` ones are not listed at all. */
export type Standing = 'allowed' | 'unapproved' | 'off_limits' | 'hidden';

const browserControl: Subject = {
  key: 'browser',
  label: 'browser control',
  warning: 'It could open any site and run scripts in it, also in a browser of yours that it may use.',
};

export function limitedToOpened({ host }: Call, desk: Desk): boolean {
  return desk === host.desk && host.settings.current.appAccess === 'opened';
}

/** Whether the call may see the app now, without asking anybody. */
export async function standingOf(call: Call, desk: Desk, app: App): Promise<Standing> {
  if (desk.kind === 'pages') {
    const ofWindows = desk.shownIn ? await standingOf(call, desk.shownIn, app) : 'allowed';
    return ofWindows === 'allowed' && browserNeedsApproval(call, desk.shownIn) ? 'unapproved' : ofWindows;
  }
  if (desk === call.host.desk && call.session.grants.isTestWindow?.(app.pid)) return 'allowed';
  const limited = limitedToOpened(call, desk);
  if (limited && !(await wasLaunched(call, desk, app.pid))) return 'hidden';
  if (whyOffLimits(app)) return 'off_limits';
  return limited || desk.kind !== 'person' || isApproved(call, appSubject(app)) ? 'allowed' : 'unapproved';
}

async function wasLaunched({ session }: Call, desk: Desk, pid: number): Promise<boolean> {
  const { launched } = session.grants;
  if (launched.isEmpty || launched.has(pid)) return launched.has(pid);
  return (await desk.desktop.ancestry(pid)).some((ancestor) => launched.has(ancestor));
}

export async function requireApp(call: Call, desk: Desk, app: App): Promise<void> {
  if (desk.kind === 'pages') {
    if (desk.shownIn) await requireApp(call, desk.shownIn, app);
    return requireBrowser(call, desk.shownIn);
  }
  const standing = await standingOf(call, desk, app);
  if (standing === 'hidden') throw onlyOpened('that one');
  if (standing === 'off_limits') refuseOffLimits(app);
  if (standing === 'unapproved') await requireApproval(call, appSubject(app));
}

export function refuseOffLimits(app: InstalledApp): void {
  const why = whyOffLimits(app);
  if (!why) return;
  throw new Failure(
    'access_denied',
    `${plain(app.name)} is off limits: no setting opens ${why} to agents. Ask the person to do this step.`,
  );
}

/** For what reaches beyond one app: the clipboard, a program by path. */
export async function requireAbility(call: Call, desk: Desk, subject: Subject): Promise<void> {
  if (desk.kind === 'person' || limitedToOpened(call, desk)) await requireApproval(call, subject);
}

/** Under `opened`, a browser is one more thing that the connection has started. */
function browserNeedsApproval(call: Call, shownIn = call.host.desk): boolean {
  return shownIn.kind === 'person' && !limitedToOpened(call, shownIn) && !isApproved(call, browserControl);
}

export async function requireBrowser(call: Call, shownIn: Desk | undefined): Promise<void> {
  if (browserNeedsApproval(call, shownIn)) await requireApproval(call, browserControl);
}
