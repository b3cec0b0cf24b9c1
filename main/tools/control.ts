import { z } from 'zod';
import { diagnose } from '../observe/diagnosis.ts';
import { observed, type Call, type Reply } from '../session/call.ts';
import { clientStop } from './execute.ts';
import { defineTool } from './tool.ts';

export function stopConnection({ session, trace }: Call, reason?: string | null): Reply {
  trace.summary = reason ? `stop: ${reason}` : 'stop';
  session.stopped = true;
  session.halt(clientStop());
  return observed('closed: this connection is stopped', { outcome: 'closed', effect: 'applied' });
}

export const controlTools = [
  defineTool({
    name: 'stop',
    description: "Cancel this connection's work and refuse its further calls, for good.",
    effect: 'control',
    input: { reason: z.string().max(500).optional() },
    run: (call, { reason }) => stopConnection(call, reason),
  }),
  defineTool({
    name: 'end_turn',
    description: 'Say that you are done for now, which hides the cursor.',
    effect: 'control',
    input: {},
    run({ session }) {
      session.turnEnded.emit();
      return observed('closed: the turn has ended', { outcome: 'closed', effect: 'applied' });
    },
  }),
  defineTool({
    name: 'diagnose',
    description: 'Report permissions, settings and whatever keeps Offhand from working.',
    effect: 'control',
    input: {},
    run: async (call) => observed(await diagnose(call)),
  }),
];
