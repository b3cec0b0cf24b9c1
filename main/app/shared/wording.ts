import type { Answer } from '../../safety/approver.ts';
import type { RiskPath } from '../../safety/risk-paths.ts';
import { type RiskLevel, Settings } from '../../store/settings-schema.ts';
import type { AppState } from './messages.ts';

export type Mood = 'idle' | 'working' | 'recording' | 'stopped' | 'needs-permission';

export const moodTitles: Record<Mood, string> = {
  idle: 'Ready',
  working: 'Working',
  recording: 'Recording',
  stopped: 'Stopped',
  'needs-permission': 'Needs Permission',
};

export function moodOf({ stopped, recording, working, permissions }: AppState): Mood {
  if (stopped) return 'stopped';
  if (recording) return 'recording';
  if (permissions.some(({ required, granted }) => required && !granted)) return 'needs-permission';
  return working ? 'working' : 'idle';
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function connectedText({ clients }: AppState): string {
  return clients.length === 0 ? 'No client connected' : `${count(clients.length, 'client')} connected`;
}

const levelNames: Record<RiskLevel, string> = { never: 'Never', asked: 'When a Call Asks', always: 'Always' };

export const riskPathOrder: RiskPath[] = ['windowRecovery', 'skyClick', 'realPointer'];

export function levelsOf(path: RiskPath): [RiskLevel, string][] {
  return Settings.shape[path].options.map((level) => [level, levelNames[level]]);
}

export const answerNames: [Answer, string][] = [
  ['connection', 'Allow for This Connection'],
  ['always', 'Always Allow'],
  ['deny', 'Deny'],
];

/**
 * A name that a client or an app chose, on one line and unable to reorder the words around it. A long one
 * loses its middle, since the end of a path is what tells two programs apart.
 */
export function plainName(name: string, longest = 48): string {
  const characters = Array.from(name.replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ').trim());
  if (characters.length <= longest) return characters.join('') || 'Unnamed';
  const half = Math.floor(longest / 2);
  return `${characters.slice(0, half).join('')}…${characters.slice(1 - half).join('')}`;
}
