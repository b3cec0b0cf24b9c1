import { z } from 'zod';
import { clipboardContent, writeClipboard } from '../../act/apart/clipboard.ts';
import { limits } from '../../base/limits.ts';
import { fittingStart } from '../../base/quote.ts';
import { pause } from '../../base/waiting.ts';
import { checksOf } from '../../observe/diagnosis.ts';
import { stopConnection } from '../control.ts';
import { defineTool } from '../tool.ts';
import { millisecondsOf, nested } from './parameters.ts';
import { found } from './result.ts';

export const systemTools = [
  defineTool({
    name: 'request_access',
    description:
      'Report permissions and what the person allows. It never prompts and grants nothing, and it reports all capabilities whichever are named.',
    effect: 'control',
    input: { capabilities: nested(z.array(z.string())).nullish() },
    async run({ host, session }) {
      const checks = await checksOf(host);
      const stopped = host.latch.stopped || session.stopped;
      const { appAccess, realPointer, windowRecovery } = host.settings.current;
      return found({
        ready: !stopped && checks.every(({ status }) => status !== 'failed'),
        stopped,
        checks,
        policy: { app_access: appAccess, real_pointer: realPointer, window_recovery: windowRecovery },
      });
    },
  }),
  defineTool({
    name: 'stop_computer_control',
    description: "Cancel this connection's work, release its button and refuse its further calls, for good.",
    effect: 'control',
    input: { reason: z.string().nullish() },
    run: (call, { reason }) => ({
      ...stopConnection(call, reason?.slice(0, 500)),
      fields: { stopped: true },
    }),
  }),
  defineTool({
    name: 'wait',
    description: 'Pause for duration seconds, up to 30.',
    effect: 'read',
    input: { duration: z.number() },
    async run({ signal }, { duration }) {
      const ms = millisecondsOf(duration);
      await pause(ms, signal);
      return found({ waited_seconds: ms / 1_000 });
    },
  }),
  defineTool({
    name: 'read_clipboard',
    description: "Read the text on the person's clipboard.",
    effect: 'read',
    input: {},
    async run(call) {
      const { text = '' } = await clipboardContent(call);
      const page = fittingStart(text, limits.pageCharacters);
      return found({ text: page, truncated: page.length < text.length });
    },
  }),
  defineTool({
    name: 'write_clipboard',
    description: "Replace what is on the person's clipboard with text.",
    effect: 'act',
    input: { text: z.string() },
    run: writeClipboard,
  }),
];
