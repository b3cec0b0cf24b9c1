import { z } from 'zod';

export const RiskLevel = z.enum(['never', 'asked', 'always']);
export type RiskLevel = z.infer<typeof RiskLevel>;

/** Tools that stay out of the list until the person switches them on. */
export const ToolGroup = z.enum(['timeline', 'clipboard', 'files', 'record', 'browser', 'sandbox']);
export type ToolGroup = z.infer<typeof ToolGroup>;

const Approval = z.object({ key: z.string(), label: z.string(), grantedAt: z.string() });

export const Settings = z.object({
  windowRecovery: RiskLevel,
  skyClick: RiskLevel,
  realPointer: RiskLevel.exclude(['always']),
  appAccess: z.enum(['ask', 'opened', 'all']),
  approvals: z.array(Approval),
  toolGroups: z.array(ToolGroup),
  scrollIntoView: z.boolean(),
  cursor: z.boolean(),
  cursorCoalesceMs: z.int().min(0).max(10_000),
  cursorIdleSwayMs: z.int().min(0).max(10_000),
  cursorDebugStats: z.boolean(),
  windowMoveWatch: z.boolean(),
  logTypedText: z.boolean(),
  logRetentionDays: z.int().min(1).max(3650),
});
export type Settings = z.infer<typeof Settings>;

export const defaultSettings: Settings = {
  windowRecovery: 'never',
  skyClick: 'asked',
  realPointer: 'never',
  appAccess: 'ask',
  approvals: [],
  toolGroups: [],
  scrollIntoView: true,
  cursor: true,
  cursorCoalesceMs: 400,
  cursorIdleSwayMs: 1000,
  cursorDebugStats: false,
  windowMoveWatch: true,
  logTypedText: false,
  logRetentionDays: 30,
};
