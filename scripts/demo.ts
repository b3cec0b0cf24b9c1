// Computes 7 x 6 in a real calculator over MCP, prints the calls, and saves a picture.
// On Linux it runs on a private desktop of its own. On a Mac it goes through the app, like any client.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CallToolResultSchema, type CallToolResult } from '@modelcontextprotocol/sdk/types.js';

const offhand = join(import.meta.dirname, '../dist/offhand.js');
const onMac = process.platform === 'darwin';
const app = onMac ? 'Calculator' : 'galculator';
const keys = onMac ? ['7', 'Multiply', '6', 'Equals'] : ['7', '*', '6', '='];
const linesShown = 12;

async function call(client: Client, name: string, args: Record<string, unknown>): Promise<CallToolResult> {
  const began = performance.now();
  const result = CallToolResultSchema.parse(await client.callTool({ name, arguments: args }));
  const lines = result.content.flatMap((block) => (block.type === 'text' ? block.text.split('\n') : []));
  const rest = lines.length > linesShown ? [`(${lines.length - linesShown} more lines)`] : [];
  console.log(`\n> ${name} ${JSON.stringify(args)}  (${Math.round(performance.now() - began)} ms)`);
  console.log([...lines.slice(0, linesShown), ...rest].join('\n'));
  if (result.isError) throw new Error(`${name} failed.`);
  return result;
}

async function compute(env: Record<string, string>): Promise<void> {
  const client = new Client({ name: 'Offhand demo', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [offhand, 'mcp'], env }));
  try {
    await call(client, 'open_app', { app });
    await call(client, 'get_app_state', { app, include_screenshot: false });
    for (const key of keys)
      await call(client, 'click', { app, locator: `getByRole('button', { name: '${key}', exact: true })` });
    await call(client, 'wait_for', { app, text: '42' });
    const image = (await call(client, 'screenshot', { app })).content.find((block) => block.type === 'image');
    if (!image) throw new Error('The screenshot came without an image.');
    const file = resolve(image.mimeType === 'image/png' ? 'demo.png' : 'demo.jpg');
    await writeFile(file, image.data, 'base64');
    console.log(`\n7 x 6 = 42. The picture is ${file}`);
  } finally {
    await client.close();
  }
}

async function onPrivateDesktop(): Promise<void> {
  const home = await mkdtemp(join(tmpdir(), 'offhand-demo-'));
  const env = { PATH: process.env.PATH ?? '', HOME: home, LANG: 'C.UTF-8' };
  const host = spawn(process.execPath, [offhand, 'serve'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(host, 'exit');
  try {
    await Promise.race([
      once(host.stdout, 'data'),
      ended.then(() => Promise.reject(new Error('The host ended.'))),
    ]);
    await compute(env);
  } finally {
    host.kill();
    await ended;
    await rm(home, { recursive: true, force: true });
  }
}

await (onMac ? compute({}) : onPrivateDesktop());
