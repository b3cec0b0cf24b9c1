import type net from 'node:net';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { JSONRPCRequest, Notification, Request, Result } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { z } from 'zod';
import { version } from '../base/version.ts';
import { Resume, type Client, type Engine, type Profile, type SelfTest } from '../tools/engine-port.ts';
import { controlMethods, type HostStatus } from './control.ts';
import type { Shell } from './shell.ts';
import { SocketTransport } from './transport.ts';
import { errorCodes, resumeKey } from './wire.ts';

/** What stands behind the sockets. */
export interface Served {
  engine: Engine;
  status(): HostStatus;
  checks(): Promise<object[]>;
  selfTest(): Promise<SelfTest>;
}

type Extra = RequestHandlerExtra<Request, Notification>;

const Greeting = z.object({
  method: z.literal('initialize'),
  params: z.object({
    clientInfo: z.object({ name: z.string() }),
    _meta: z
      .object({ [resumeKey]: Resume.optional() })
      .optional()
      .catch(undefined),
  }),
});

/** The arguments are the engine's to judge, so that wrong ones get a receipt. */
const Call = z.object({ name: z.string(), arguments: z.unknown().optional() });

/** Never used, but the SDK would otherwise build one for each connection. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

class TasklessServer extends Server {
  /** A server that offers no tasks must run a call that asks for one as any other. The SDK would refuse it. */
  protected override assertTaskHandlerCapability(): void {}
}

/** The SDK's own error puts its code in the message, where its client then puts it a second time. */
function protocolError(code: number, message: string): Error {
  return Object.assign(new Error(message), { code });
}

async function call(client: () => Client, request: JSONRPCRequest, extra: Extra): Promise<Result> {
  const params = Call.safeParse(request.params).data;
  if (!params) throw protocolError(errorCodes.invalidParams, 'Give the tool as a string in params.name.');
  extra.signal.throwIfAborted();
  let progressToken = extra._meta?.progressToken;
  let progress = 0;
  const result = await client().call({
    name: params.name,
    args: params.arguments ?? {},
    meta: extra._meta,
    signal: extra.signal,
    progress(message) {
      if (progressToken === undefined) return;
      const update = { progressToken, progress: ++progress, message };
      extra.sendNotification({ method: 'notifications/progress', params: update }).catch(() => {});
    },
  });
  // Work that was stopped may run on, but progress must end with the answer.
  progressToken = undefined;
  return { ...result };
}

/** Speaks MCP to one client. Resolves when it has gone and the engine has let go of it. */
export async function serveConnection(
  socket: net.Socket,
  profile: Profile,
  host: Served,
  shell: Shell,
): Promise<void> {
  const { engine } = host;
  const server = new TasklessServer(
    { name: 'offhand', title: 'Offhand', version },
    {
      capabilities: { tools: { listChanged: true } },
      instructions: engine.instructions(profile),
      jsonSchemaValidator,
    },
  );
  // One client for the connection's life, so that a second `initialize` cannot shake off its stop.
  let client: Client | undefined;
  let selfTest: Promise<SelfTest> | undefined;

  const transport = new SocketTransport(socket);
  transport.onmessage = (message) => {
    const greeting = client ? undefined : Greeting.safeParse(message).data?.params;
    if (!greeting) return;
    const name = greeting.clientInfo.name.slice(0, 100);
    client = engine.connect({ profile, name, resume: greeting._meta?.[resumeKey] });
  };

  server.fallbackRequestHandler = async (request, extra) => {
    switch (request.method) {
      case 'tools/list':
        return { tools: engine.tools(profile) };
      case 'tools/call':
        return call(() => (client ??= engine.connect({ profile, name: 'unnamed client' })), request, extra);
      case controlMethods.call:
        return call(() => (client ??= shell.join()), request, extra);
      case controlMethods.stop:
        engine.stop();
        return host.status();
      case controlMethods.endTurns:
        engine.endTurns();
        return {};
      case controlMethods.status:
        return host.status();
      case controlMethods.checks:
        return { checks: await host.checks() };
      case controlMethods.selfTest: {
        if (client || selfTest)
          throw protocolError(errorCodes.invalidRequest, 'A self-test needs a new connection.');
        const test = await (selfTest = host.selfTest());
        client ??= test;
        return { pid: test.window.pid };
      }
      case controlMethods.selfTestWitness:
        return { ...(await (await selfTest)?.window.witness()) };
      default:
        throw protocolError(errorCodes.methodNotFound, 'Method not found');
    }
  };
  server.fallbackNotificationHandler = async ({ method }) => {
    if (method === 'notifications/turn-ended') client?.endTurn();
  };

  const unsubscribe = engine.toolsChanged.subscribe(() => {
    if (server.getClientVersion()) server.sendToolListChanged().catch(() => {});
  });
  const closed = new Promise<void>((resolve) => (server.onclose = resolve));
  await server.connect(transport);
  await closed;
  unsubscribe();
  // A self-test may still be opening its window.
  const test = await selfTest?.catch(() => undefined);
  for (const one of new Set([client, test])) await one?.close();
}
