import { HostStatus, controlMethods } from '../mcp/control.ts';
import { askHost } from '../mcp/requester.ts';
import { prepareHome } from '../store/home.ts';
import { StopLatch } from '../store/stop-latch.ts';
import type { Context } from './context.ts';

export async function stop({ env }: Context): Promise<void> {
  const paths = prepareHome(env);
  // On disk first: it then holds for a host that is starting, hung or not running at all.
  const latch = new StopLatch(paths.home);
  latch.stop();
  const status = await askHost(paths.socket, controlMethods.stop).catch(() => {
    throw new Error('The host did not confirm the stop. Quit it; it will be stopped when it starts again.');
  });
  const [unsaved] = latch.problems;
  if (unsaved && !HostStatus.safeParse(status).success) throw new Error(unsaved);
  if (unsaved) console.error(`warning: ${unsaved}`);
  console.log('Offhand is stopped. Resume from its menu, or with `offhand serve --resume`.');
}
