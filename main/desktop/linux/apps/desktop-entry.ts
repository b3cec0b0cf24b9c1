import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';

/** An application's `.desktop` file. */
export interface DesktopEntry {
  /** The file's name without `.desktop`. */
  id: string;
  name: string;
  /** The command line, with its field codes such as `%U`. */
  command: string[];
  /** The name of the program that the command runs. */
  program: string;
  windowClass?: string;
  folder?: string;
  /** Shown in the desktop's menus. */
  isListed: boolean;
}

const escapes: Record<string, string> = { s: ' ', n: '\n', t: '\t', r: '\r', '\\': '\\' };

function mainGroup(text: string): Map<string, string> {
  const group = text.split(/^\s*(?=\[)/m).find((part) => part.startsWith('[Desktop Entry]')) ?? '';
  return new Map(
    [...group.matchAll(/^([\w-]+) *= *(.*)$/gm)].map(([, key = '', value = '']) => [
      key,
      value.trim().replace(/\\(.)/g, (whole, letter: string) => escapes[letter] ?? whole),
    ]),
  );
}

function splitCommand(line: string): string[] {
  const parts = line.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s"'])+/gs) ?? [];
  return parts.map((part) =>
    part.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/gs, (_, double?: string, single?: string) =>
      double === undefined ? (single ?? '') : double.replace(/\\(["`$\\])/g, '$1'),
    ),
  );
}

/** Nothing for an entry that is deleted, is no application, or needs a terminal. */
export function parseDesktopEntry(id: string, text: string): DesktopEntry | undefined {
  const keys = mainGroup(text);
  const name = keys.get('Name');
  const command = splitCommand(keys.get('Exec') ?? '');
  const program = command.find((part) => basename(part) !== 'env' && !part.includes('='));
  if (keys.get('Type') !== 'Application' || !name || !program) return undefined;
  if (keys.get('Hidden') === 'true' || keys.get('Terminal') === 'true') return undefined;
  return {
    id,
    name,
    command,
    program: basename(program),
    windowClass: keys.get('StartupWMClass'),
    folder: keys.get('Path') || undefined,
    isListed: keys.get('NoDisplay') !== 'true',
  };
}

/** The entry's command with the arguments and documents where its field code stands, else at the end. */
export function commandLine({ command }: DesktopEntry, args: string[], documents: string[]): string[] {
  const slot = command.find((part) => /^%[fu]$/i.test(part));
  const asPath = (document: string): string =>
    slot?.toLowerCase() === '%f' && document.startsWith('file:') ? fileURLToPath(document) : document;
  const added = [...args, ...documents.map(asPath)];
  const line = command.flatMap((part) => {
    if (part === slot) return added;
    return /^%[^%]$/.test(part) ? [] : [part.replace(/%(.)/g, (_, code) => (code === '%' ? '%' : ''))];
  });
  return slot ? line : [...line, ...added];
}
