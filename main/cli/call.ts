import { messageOf } from '../base/failure.ts';
import { receiptKey } from '../base/receipt.ts';
import { controlMethods } from '../mcp/control.ts';
import { NoAnswer, Requester } from '../mcp/requester.ts';
import { statePaths } from '../store/home.ts';
import { saveImage } from '../store/saved-images.ts';
import type { Profile } from '../tools/engine-port.ts';
import { planCalls, type PlanOptions, type PlannedCall } from './call-plan.ts';
import type { Context } from './context.ts';
import { unansweredCall } from './launcher/host-lost.ts';
import { reachHost } from './launcher/start-host.ts';
import { Result, textOf } from './tool-result.ts';

export interface CallOptions extends PlanOptions {
  json?: boolean;
  tools: Profile;
}

async function send(host: Requester, { tool, args }: PlannedCall): Promise<Result> {
  try {
    return Result.parse(await host.request(controlMethods.call, { name: tool, arguments: args }));
  } catch (error) {
    if (error instanceof NoAnswer) return unansweredCall();
    throw error;
  }
}

function saveImages({ content }: Result, home: string): string[] {
  try {
    return content.flatMap((block) => (block.type === 'image' ? [saveImage(home, block)] : []));
  } catch (error) {
    // The call has been made, so its receipt must still be shown.
    console.error(`warning: The image could not be saved: ${messageOf(error)}`);
    return [];
  }
}

function print(result: Result, home: string, json: boolean): void {
  const text = textOf(result);
  const images = saveImages(result, home);
  if (json) console.log(JSON.stringify({ ...result._meta[receiptKey], text, images }));
  else console.log([text, ...images.map((file) => `Image: ${file}`)].join('\n'));
}

export async function call(
  tool: string | undefined,
  options: CallOptions,
  context: Context,
): Promise<number> {
  const calls = await planCalls(tool, options);
  const host = new Requester(await reachHost(options.tools, context));
  try {
    for (const planned of calls) {
      const result = await send(host, planned);
      print(result, statePaths(context.env).home, options.json ?? false);
      if (result.isError) return 1;
    }
    return 0;
  } finally {
    host.close();
  }
}
