import { Failure } from '../base/failure.ts';
import type { Settings } from '../store/settings-schema.ts';

/** Each risk path's menu item, variable, and what turning it on costs. */
export const riskPaths = {
  windowRecovery: {
    menuItem: 'Window Recovery',
    variable: 'OFFHAND_ALLOW_WINDOW_RECOVERY',
    cost: 'Restoring a minimized or hidden window brings its app to the front, which interrupts you.',
  },
  skyClick: {
    menuItem: 'Sky Click',
    variable: 'OFFHAND_AUTO_SKY_CLICK',
    cost: 'It uses a private macOS interface that leaves your focus alone but can crash a Chromium page.',
  },
  realPointer: {
    menuItem: 'Real Pointer and Focus',
    variable: 'OFFHAND_ALLOW_GLOBAL_POINTER_FALLBACKS',
    cost: 'An agent can move your real pointer and bring its app to the front while you work.',
  },
} as const;
export type RiskPath = keyof typeof riskPaths;

/** Whether a call takes the path. Its own yes or no beats `always`, but nothing beats `never`. */
export function takesRiskPath(settings: Settings, path: RiskPath, asked: boolean | undefined): boolean {
  if (asked && settings[path] === 'never') {
    const { menuItem, variable } = riskPaths[path];
    throw new Failure(
      'risk_path_off',
      `${menuItem} is off. Only the person can allow it: "${menuItem}" in Offhand's menu, or ${variable} for the host.`,
    );
  }
  return asked ?? settings[path] === 'always';
}
