import { Notification } from 'electron';
import { riskPaths } from '../safety/risk-paths.ts';
import { RiskLevel } from '../store/settings-schema.ts';
import type { Controls } from './controls.ts';
import type { AppState } from './shared/messages.ts';
import { riskPathOrder } from './shared/wording.ts';

function news(before: AppState, now: AppState): { title: string; body: string }[] {
  const rank = (level: RiskLevel): number => RiskLevel.options.indexOf(level);
  const loosened = riskPathOrder
    .filter((path) => rank(now.settings[path]) > rank(before.settings[path]))
    .map((path) => ({ title: `${riskPaths[path].menuItem} is on`, body: riskPaths[path].cost }));
  if (!now.stopped || before.stopped) return loosened;
  const body = 'No agent can see or do anything until you choose Resume in Offhand’s menu.';
  return [...loosened, { title: 'Offhand is stopped', body }];
}

/** Tells the person of a stop, and of what a risk path costs when they turn it on. */
export function notifyOfChanges(controls: Controls): void {
  let before = controls.state;
  controls.changed.subscribe(() => {
    const now = controls.state;
    for (const notice of news(before, now)) new Notification({ ...notice, silent: true }).show();
    before = now;
  });
}
