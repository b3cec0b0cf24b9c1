import { z } from 'zod';
import { readClipboard, writeClipboard } from '../act/apart/clipboard.ts';
import { getFile, listFiles, putFile } from '../act/apart/files.ts';
import { closeSandbox, listSandboxes, openSandbox } from '../act/apart/sandbox.ts';
import { defineTool, invalid } from './tool.ts';

export const deskName = z
  .string()
  .regex(/^[a-z][\w-]{0,31}$/i, 'must be a letter, then up to 31 letters, digits, _ or -');

/** Line breaks are allowed, as `base64` and mail programs write them. */
const base64 = z.string().refine((text) => /^[A-Za-z\d+/\s]*=?=?\s*$/.test(text), 'is not base64');
const offset = z.int().min(0).optional();

/** A parameter that only some of a tool's actions need. */
export function required<Args extends { action: string }, Name extends keyof Args & string>(
  args: Args,
  name: Name,
): NonNullable<Args[Name]> {
  const value = args[name];
  if (value === undefined || value === null) throw invalid(`${args.action} needs ${name}.`);
  return value;
}

function requireOneOf<Args extends { action: string }>(args: Args, ...names: (keyof Args & string)[]): void {
  if (names.filter((name) => args[name] !== undefined).length === 1) return;
  throw invalid(`${args.action} takes exactly one of ${names.join(', ')}.`);
}

export const apartTools = [
  defineTool({
    name: 'clipboard',
    description:
      "Read or write the person's clipboard, or a sandbox's. write takes text, or a PNG as base64 or as a file in the files folder. read with file also saves there.",
    effect: 'act',
    group: 'clipboard',
    input: {
      action: z.enum(['read', 'write']),
      text: z.string().optional(),
      base64: base64.optional(),
      file: z.string().optional(),
      sandbox: deskName.optional(),
      offset,
    },
    check(args) {
      if (args.action === 'write') requireOneOf(args, 'text', 'base64', 'file');
    },
    run: (call, args) => (args.action === 'read' ? readClipboard : writeClipboard)(call, args),
  }),
  defineTool({
    name: 'files',
    description:
      "This connection's own folder, for documents, uploads and downloads. put takes text or base64; list gives the folder's path. A name has no folders.",
    effect: 'act',
    group: 'files',
    input: {
      action: z.enum(['put', 'get', 'list']),
      name: z.string().optional(),
      text: z.string().optional(),
      base64: base64.optional(),
      replace: z.boolean().optional(),
      offset,
    },
    check(args) {
      if (args.action !== 'list') required(args, 'name');
      if (args.action === 'put') requireOneOf(args, 'text', 'base64');
    },
    run(call, args) {
      if (args.action === 'list') return listFiles(call, args);
      return (args.action === 'put' ? putFile : getFile)(call, { ...args, name: required(args, 'name') });
    },
  }),
  defineTool({
    name: 'sandbox',
    description:
      'Invisible desktops on Linux, each with its own pointer, focus and clipboard, where real input disturbs nobody. An app there is "<name>/<app>", in open_app too. They end with the connection.',
    effect: 'act',
    group: 'sandbox',
    input: {
      action: z.enum(['open', 'list', 'close']),
      name: deskName.optional(),
      width: z.int().min(320).max(7_680).optional(),
      height: z.int().min(240).max(4_320).optional(),
    },
    run(call, args) {
      if (args.action === 'list') return listSandboxes(call);
      return args.action === 'open' ? openSandbox(call, args) : closeSandbox(call, args.name);
    },
  }),
];
