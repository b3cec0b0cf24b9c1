import { onTestFinished, vi } from 'vitest';
import { Emitter } from '../../main/base/emitter.ts';
import { asOnlyHost } from '../../main/mcp/claim.ts';
import { openSockets } from '../../main/mcp/sockets.ts';
import { prepareHome } from '../../main/store/home.ts';
import type { CallRequest, Client, Engine } from '../../main/tools/engine-port.ts';
import { scratchFolder } from '../support/scratch.ts';
import { connectWire, greeting, patiently } from '../support/wire.ts';

type Connected = Parameters<Engine['connect']>[0] & { closed: boolean; turnsEnded: number };

/**
 * An engine whose calls end when the test says, to hold the protocol still at moments that a real one
 * passes too fast. `wait` waits for `finish` or an abort; any other tool answers with `args.size` letters.
 */
class ScriptedEngine implements Engine {
  readonly toolsChanged = new Emitter();
  readonly clients: Connected[] = [];
  readonly calls: (CallRequest & { finish(): void })[] = [];
  readonly stop = vi.fn();
  readonly endTurns = vi.fn();
  instructions = (profile: string) => `Use ${profile}.`;
  tools = (profile: string) => [{ name: profile, description: '', inputSchema: { type: 'object' as const } }];

  connect(options: Parameters<Engine['connect']>[0]): Client {
    const state = { ...options, closed: false, turnsEnded: 0 };
    let { next, stopped } = options.resume ?? { next: 1, stopped: false };
    this.clients.push(state);
    return {
      call: async (request) => {
        await new Promise<void>((finish) => {
          this.calls.push({ ...request, finish });
          request.signal.addEventListener('abort', () => finish());
          if (request.name !== 'wait') finish();
        });
        const { size = 0, stops = request.name === 'stop' } = request.args as any;
        stopped ||= stops;
        const receipt = { outcome: 'observed', effect: 'not-applied', stage: 'target' } as const;
        const _meta = { 'offhand/receipt': receipt, 'offhand/resume': { next: ++next, stopped } };
        return { content: [{ type: 'text', text: 'x'.repeat(size) }], isError: stopped, _meta };
      },
      endTurn: () => state.turnsEnded++,
      close: async () => void (state.closed = true),
    };
  }

  started(index: number) {
    return vi.waitFor(() => this.calls[index] ?? Promise.reject(new Error('No such call yet')), patiently);
  }
}

/** Both sockets over a scripted engine, for the running test. */
export async function serveScripted(home = scratchFolder()) {
  const engine = new ScriptedEngine();
  const paths = prepareHome({ OFFHAND_HOME: home });
  const status = () => ({ pid: process.pid, version: '0', stopped: false, clients: 0, problems: [] });
  const sockets = await asOnlyHost(paths, () =>
    openSockets(paths, {
      engine,
      status,
      checks: async () => [],
      selfTest: () => Promise.reject(new Error('Not scripted.')),
    }),
  );
  onTestFinished(() => sockets.close());
  const open = async () => {
    const wire = await connectWire(paths.socket);
    onTestFinished(() => void wire.socket.destroy());
    return wire;
  };
  const greet = async (params: object = {}) => {
    const wire = await open();
    await wire.request('hello', 'initialize', { ...greeting, ...params });
    return wire;
  };
  return { engine, paths, sockets, open, greet };
}
