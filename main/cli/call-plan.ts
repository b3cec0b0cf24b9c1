import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { messageOf } from '../base/failure.ts';
import { parseJsonc } from '../base/jsonc.ts';

export interface PlanOptions {
  args?: string;
  argsFile?: string;
  calls?: string;
  callsFile?: string;
}

const Arguments = z.record(z.string(), z.unknown());
const Calls = z.array(z.strictObject({ tool: z.string(), args: Arguments.default({}) })).min(1);
export type PlannedCall = z.infer<typeof Calls>[number];

async function readFile(file: string): Promise<string> {
  const bytes = file === '-' ? await buffer(process.stdin) : fs.readFileSync(file);
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
}

async function readJson<T>(schema: z.ZodType<T>, flag: string, text?: string, file?: string): Promise<T> {
  try {
    return schema.parse(parseJsonc(file === undefined ? (text ?? '{}') : await readFile(file)));
  } catch (error) {
    const cause = error instanceof z.ZodError ? `\n${z.prettifyError(error)}` : ` ${messageOf(error)}`;
    throw new Error(`Cannot read the JSON of ${file === undefined ? flag : `${flag}-file ${file}`}:${cause}`);
  }
}

/** The calls that the command line asks for, all read before the first is made. */
export async function planCalls(tool: string | undefined, options: PlanOptions): Promise<PlannedCall[]> {
  const { args, argsFile, calls, callsFile } = options;
  if ((calls ?? callsFile) === undefined) {
    if (tool === undefined) throw new Error('Name a tool, as in `offhand call list_apps`, or give --calls.');
    return [{ tool, args: await readJson(Arguments, '--args', args, argsFile) }];
  }
  if ((tool ?? args ?? argsFile) !== undefined)
    throw new Error('Give either a tool and its arguments, or --calls.');
  return readJson(Calls, '--calls', calls, callsFile);
}
