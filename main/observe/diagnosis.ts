import { version } from '../base/version.ts';
import { riskPaths } from '../safety/risk-paths.ts';
import type { Call } from '../session/call.ts';

export async function diagnose({ host, session }: Call): Promise<string> {
  const { desk, latch, log, settings } = host;
  const { appAccess, toolGroups, windowRecovery, skyClick, realPointer } = settings.current;
  const state = latch.stopped
    ? 'stopped by the person'
    : session.stopped
      ? 'stopped by this connection'
      : 'running';
  const checks = await desk.desktop.checks();
  return [
    `Offhand ${version} on ${desk.desktop.platform}${desk.kind === 'private' ? ', on a private desktop' : ''}: ${state}`,
    ...checks.map(({ name, status, detail }) => `${status}: ${name}: ${detail}`),
    ...[...settings.problems, ...latch.problems, ...log.problems].map((problem) => `warning: ${problem}`),
    `App access: ${appAccess}`,
    `${riskPaths.windowRecovery.menuItem}: ${windowRecovery}`,
    `${riskPaths.skyClick.menuItem}: ${skyClick}`,
    `${riskPaths.realPointer.menuItem}: ${realPointer}`,
    `Extra tools: ${toolGroups.join(', ') || 'none'}`,
  ].join('\n');
}
