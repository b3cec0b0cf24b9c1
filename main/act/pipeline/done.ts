import type { Call, Reply } from '../../session/call.ts';

/** The reply of a change that needs no look at a window to be certain. */
export function applied({ trace }: Call, summary: string, ...lines: string[]): Reply {
  trace.summary ??= summary;
  trace.sent = true;
  const receipt = { outcome: 'delivered', effect: 'applied', stage: 'target' } as const;
  return { receipt, text: [`delivered, applied: ${summary}`, ...lines].join('\n') };
}

export function closed({ trace }: Call, summary: string): Reply {
  trace.summary ??= summary;
  trace.sent = true;
  return {
    receipt: { outcome: 'closed', effect: 'applied', stage: 'target' },
    text: `closed, applied: ${summary}`,
  };
}
