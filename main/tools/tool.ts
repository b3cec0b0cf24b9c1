import { z } from 'zod';
import { Failure } from '../base/failure.ts';
import { limits } from '../base/limits.ts';
import { quoteCut } from '../base/quote.ts';
import { isRecord } from '../base/records.ts';
import type { Call, Host, Reply } from '../session/call.ts';
import type { ToolGroup } from '../store/settings-schema.ts';

export type Runner = (call: Call) => Promise<Reply> | Reply;

interface Facts {
  name: string;
  description: string;
  /** A `control` tool touches no app, and answers even after a stop. */
  effect: 'read' | 'act' | 'control';
  /** Listed only once the person has switched this group on. */
  group?: ToolGroup;
}

export interface Tool extends Facts {
  schema: z.ZodObject;
  /** Checks the arguments without touching anything, and binds them. */
  prepare(args: unknown): Runner;
}

interface Declaration<Shape extends z.ZodRawShape> extends Facts {
  input: Shape;
  /** Rules between parameters, which a flat schema cannot state. It throws a `Failure`. */
  check?(args: z.output<z.ZodObject<Shape>>): void;
  run(call: Call, args: z.output<z.ZodObject<Shape>>): Promise<Reply> | Reply;
}

/** More than any tool has, so a call that is cut to this many is still refused. */
const mostParameters = 100;
const limitMark = 'is over the limit of';

/** For `.max()`: passing it is `limit_exceeded` rather than `invalid_arguments`. */
export function overLimit(amount: number, unit: string): string {
  return `${limitMark} ${amount.toLocaleString('en')} ${unit}`;
}

export function invalid(message: string): Failure {
  return new Failure('invalid_arguments', message);
}

export function defineTool<Shape extends z.ZodRawShape>(declaration: Declaration<Shape>): Tool {
  const { name, description, effect, group, input } = declaration;
  const schema = z.strictObject(input);
  const prepare = (raw: unknown): Runner => {
    const parsed = schema.safeParse(withoutFiller(raw ?? {}));
    if (!parsed.success) throw failureOf(parsed.error, name, Object.keys(input));
    declaration.check?.(parsed.data);
    return (call) => declaration.run(call, parsed.data);
  };
  return { name, description, effect, group, schema, prepare };
}

export function isEnabled({ settings }: Host, { group }: Tool): boolean {
  return group === undefined || settings.current.toolGroups.includes(group);
}

export function requireTool(host: Host, tool: Tool | undefined, name: string): Tool {
  if (!tool) throw invalid(`There is no tool called ${quoteCut(name, 80)} here.`);
  if (isEnabled(host, tool)) return tool;
  throw new Failure(
    'unsupported',
    `${name} is switched off. The person can switch it on in Offhand's settings, or with OFFHAND_TOOLS.`,
  );
}

/** Some clients send null for what they leave out, and Gemini CLI adds a parameter of its own. */
function withoutFiller(args: unknown): unknown {
  if (!isRecord(args)) return args;
  return Object.fromEntries(
    Object.entries(args)
      .filter(([key, value]) => value !== null && key !== 'wait_for_previous')
      .slice(0, mostParameters)
      .map(([key, value]) => [key, shortened(value)]),
  );
}

/** A longer list is refused all the same, and checking millions of items would hold up every client. */
function shortened(value: unknown): unknown {
  return Array.isArray(value) ? value.slice(0, limits.timelineEvents + 1) : value;
}

function failureOf({ issues }: z.ZodError, tool: string, parameters: string[]): Failure {
  const problems = issues
    .slice(0, 5)
    .map(({ path, message }) => `${path.length > 0 ? `${path.join('.')}: ` : ''}${message.slice(0, 200)}.`);
  if (issues.some(({ code, path }) => code === 'unrecognized_keys' && path.length === 0)) {
    problems.push(`${tool} takes ${parameters.join(', ') || 'no parameters'}.`);
  }
  const tooMuch = issues.some(({ message }) => message.startsWith(limitMark));
  return new Failure(tooMuch ? 'limit_exceeded' : 'invalid_arguments', problems.join(' '));
}
