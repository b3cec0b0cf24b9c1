import { z } from 'zod';
import { FailureCode } from './failure.ts';

export const receiptKey = 'offhand/receipt';

export const Receipt = z.object({
  outcome: z.enum(['observed', 'closed', 'delivered', 'refused', 'unknown']),
  effect: z.enum(['applied', 'not-applied', 'unknown']),
  stage: z.enum(['validation', 'target']),
  code: FailureCode.optional(),
  route: z.string().optional(),
  window_id: z.number().optional(),
  state_id: z.string().optional(),
  frame_id: z.string().optional(),
  sha256: z.string().optional(),
  verdict: z.string().optional(),
  get steps() {
    return z.array(Receipt).optional();
  },
});
export type Receipt = z.infer<typeof Receipt>;
