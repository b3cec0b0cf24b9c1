import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { ConnectOverCDPTransport as Transport } from 'playwright-core';
import { z } from 'zod';

const Message = z.looseObject({});

/** Playwright expects each message in a task of its own. */
function deliver(transport: Transport, text: string): void {
  setImmediate(() => {
    try {
      transport.onmessage?.(Message.parse(JSON.parse(text)));
    } catch {
      transport.close(); // Whatever is there does not speak the protocol.
    }
  });
}

/** Chromium reads its messages from descriptor 3 and writes to 4, each ended by a NUL. */
export function pipeTransport(toBrowser: Writable, fromBrowser: Readable): Transport {
  const transport: Transport = {
    send: (message) => void toBrowser.write(`${JSON.stringify(message)}\0`),
    close: () => void fromBrowser.destroy(),
  };
  let partial = '';
  fromBrowser.setEncoding('utf8').on('data', (chunk: string) => {
    const [rest = '', ...others] = chunk.split('\0');
    const messages = [partial + rest, ...others];
    partial = messages.pop() ?? '';
    for (const message of messages) deliver(transport, message);
  });
  for (const pipe of [toBrowser, fromBrowser]) pipe.on('error', () => fromBrowser.destroy());
  fromBrowser.once('close', () => setImmediate(() => transport.onclose?.()));
  return transport;
}

export async function socketTransport(endpoint: string, handshakeTimeout: number): Promise<Transport> {
  const { WebSocket } = await import('ws');
  const socket = new WebSocket(endpoint, { handshakeTimeout, perMessageDeflate: false });
  const transport: Transport = {
    send: (message) => socket.send(JSON.stringify(message)),
    close: () => socket.terminate(),
  };
  socket.on('message', (data: Buffer) => deliver(transport, data.toString()));
  socket.on('error', () => socket.terminate());
  socket.once('close', () => setImmediate(() => transport.onclose?.()));
  await once(socket, 'open');
  return transport;
}
