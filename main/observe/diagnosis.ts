import { version } from '../base/version.ts';
import type { Check } from '../desktop/port.ts';
import { riskPaths } from '../safety/risk-paths.ts';
import type { Call, Host } from '../session/call.ts';

/** The desktop's checks, then whatever is wrong with Offhand's own files. */
export async function checksOf({ desk, settings, latch, log }: Host): Promise<Check[]> {
  const problems = [...settings.problems, ...latch.problems, ...log.problems];
  const warnings = problems.map((detail): Check => ({ name: 'Files', status: 'warning', detail }));
  return [...(await desk.desktop.checks()), ...warnings];
}

function stateOf({ host, session }: Call): string {
  if (host.latch.stopped) return 'stopped by the person';
  return session.stopped ? 'stopped by this connection' : 'running';
}

export async function diagnose(call: Call): Promise<string> {
  const { host } = call;
  const { desk, settings } = host;
  const { appAccess, toolGroups, windowRecovery, skyClick, realPointer } = settings.current;
  const checks = await checksOf(host);
  return [
    `Offhand ${version} on ${desk.desktop.platform}${desk.kind === 'private' ? ', on a private desktop' : ''}: ${stateOf(call)}`,
    ...checks.map(({ name, status, detail }) => `${status}: ${name}: ${detail}`),
    `App access: ${appAccess}`,
    `${riskPaths.windowRecovery.menuItem}: ${windowRecovery}`,
    `${riskPaths.skyClick.menuItem}: ${skyClick}`,
    `${riskPaths.realPointer.menuItem}: ${realPointer}`,
    `Extra tools: ${toolGroups.join(', ') || 'none'}`,
  ].join('\n');
}
