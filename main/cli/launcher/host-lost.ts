import type { Receipt } from '../../base/receipt.ts';

export interface LostCall {
  content: [{ type: 'text'; text: string }];
  isError: true;
  _meta: { 'offhand/receipt': Receipt };
}

function result(text: string, receipt: Omit<Receipt, 'code'>): LostCall {
  const meta = { 'offhand/receipt': { ...receipt, code: 'host_unavailable' as const } };
  return { content: [{ type: 'text', text }], isError: true, _meta: meta };
}

/** For a call that the host took and never answered. */
export function unansweredCall(): LostCall {
  return result(
    'unknown (host_unavailable): Offhand quit or restarted during this call, so it may or may not have acted. Read the window again before you repeat it.',
    { outcome: 'unknown', effect: 'unknown', stage: 'target' },
  );
}

/** For a call that never reached a host. */
export function unsentCall(cause: string): LostCall {
  return result(`refused (host_unavailable): ${cause}`, {
    outcome: 'refused',
    effect: 'not-applied',
    stage: 'validation',
  });
}
