import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, vi } from 'vitest';
import { descendantsOf } from '../faults/leftovers.ts';
import { offhand, TestHost } from '../support/host.ts';

const gauge = `process.on('SIGUSR2', () => { gc(); gc(); console.log('gauge', JSON.stringify(process.memoryUsage())); })`;

/** A host that dies if its heap passes 256 MB, and that tells what it holds. */
export function useGaugedHost(env: () => NodeJS.ProcessEnv) {
  const flags = ['--max-old-space-size=256', '--expose-gc', `--import=data:text/javascript,${gauge}`];
  const host = new TestHost({ ...offhand, args: [...flags, ...offhand.args, 'serve'] });
  beforeAll(() => host.start(env()));
  afterAll(() => host.close());

  async function usage() {
    const pid = host.process.pid!;
    host.output = '';
    host.process.kill('SIGUSR2');
    const [, json] = await vi.waitUntil(() => /gauge (.*)\n/.exec(host.output), { timeout: 30_000 });
    const { heapUsed, external, rss } = JSON.parse(json!);
    return {
      megabytes: (heapUsed + external) / 1e6,
      residentMegabytes: rss / 1e6,
      descriptors: readdirSync(`/proc/${pid}/fd`).length,
      processes: descendantsOf(pid).length,
    };
  }
  return Object.assign(host, { usage });
}
