// Cua Driver finds its desktop in the environment, so each desktop gets a process of its own.
// Calls are timed in here: unlike Offhand, the peer pays for no transport.
import { z } from 'zod';
import { timed } from './figures.ts';
import { load } from './installed.ts';

const Request = z.object({ tool: z.string().optional(), args: z.unknown().optional() });
const driver = (await load('@trycua/cua-driver')).CuaDriver.create(undefined);

async function answer({ tool, args }: z.infer<typeof Request>): Promise<{ rawJson: string }> {
  return tool ? driver.callTool(tool, JSON.stringify(args)) : { rawJson: await driver.listToolsJson() };
}

process.on('message', (request) => {
  void timed(() => answer(Request.parse(request))).then(({ rawJson, ms }) => process.send?.({ rawJson, ms }));
});
process.on('disconnect', () => process.exit());
process.send?.('ready');
