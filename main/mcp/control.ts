import { z } from 'zod';

/** What the `offhand` command asks of a host, beside MCP. Nothing here resumes or loosens anything. */
export const controlMethods = {
  /** `tools/call`, as the client that all `offhand call` commands share. */
  call: 'offhand/call',
  stop: 'offhand/stop',
  endTurns: 'offhand/turn-ended',
  status: 'offhand/status',
  /** The desktop's checks, which take longer than the status. */
  checks: 'offhand/checks',
  /** Opens the self-test's window, and makes a new connection the one client that may use it. */
  selfTest: 'offhand/self-test',
  selfTestWitness: 'offhand/self-test-witness',
} as const;

export const HostStatus = z.object({
  pid: z.number(),
  version: z.string(),
  stopped: z.boolean(),
  clients: z.number(),
  problems: z.array(z.string()),
  /** The variables that lead to the host's private desktop, if it serves one. */
  privateDesktop: z.record(z.string(), z.string()).optional(),
});
export type HostStatus = z.infer<typeof HostStatus>;
