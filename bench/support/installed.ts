// The peer and the tokenizer. Set-up installs them beside the other tools, since the product needs neither.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

export interface PeerDriver {
  callTool(name: string, json: string): Promise<{ rawJson: string }>;
  listToolsJson(): Promise<string>;
}

interface Packages {
  '@trycua/cua-driver': { CuaDriver: { create(options: undefined): PeerDriver } };
  'js-tiktoken': { getEncoding(name: string): { encode(text: string): number[] } };
}

export function load<Name extends keyof Packages>(name: Name): Promise<Packages[Name]> {
  const entry = join(import.meta.dirname, '../../.tools/bench/node_modules', name, 'dist/index.js');
  return import(pathToFileURL(entry).href);
}

export async function tokenCounter(): Promise<(text: string) => number> {
  const encoding = (await load('js-tiktoken')).getEncoding('o200k_base');
  return (text) => encoding.encode(text).length;
}
