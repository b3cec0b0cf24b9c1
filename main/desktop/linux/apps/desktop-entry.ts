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
  /** A program without which the app is not installed. */
  requires?: string;
  icon?: string;
  /** Where the file lies. */
  path: string;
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
export function parseDesktopEntry(id: string, path: string, text: string): DesktopEntry | undefined {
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
    requires: keys.get('TryExec') || undefined,
    icon: keys.get('Icon'),
    path,
    windowClass: keys.get('StartupWMClass'),
    folder: keys.get('Path') || undefined,
    isListed: keys.get('NoDisplay') !== 'true',
  };
}

function documentCode(part: string): string | undefined {
  return part.match(/%./g)?.find((code) => /%[fu]/i.test(code));
}

/** The entry's command with the arguments and documents where its field code stands, else at the end. */
export function commandLine(entry: DesktopEntry, args: string[], documents: string[]): string[] {
  const { name, path, icon } = entry;
  const command = entry.command.some(documentCode) ? entry.command : [...entry.command, '%U'];
  const expand = (part: string, document = ''): string => {
    const file = (): string => (document.startsWith('file:') ? fileURLToPath(document) : document);
    const values: Record<string, string> = { '%': '%', c: name, k: path, u: document, U: document };
    return part.replace(/%(.)/g, (_, code: string) => (/f/i.test(code) ? file() : (values[code] ?? '')));
  };
  const slot = command.findIndex(documentCode);
  // After `--`, an option would be taken for a file.
  const optionsEnd = command[slot - 1] === '--' ? slot - 1 : slot;
  return command.flatMap((part, at) => {
    const own = at === optionsEnd ? args : [];
    if (at === slot) return [...own, ...documents.map((document) => expand(part, document))];
    if (part === '%i') return icon ? ['--icon', icon] : [];
    return /^%[^%ck]$/.test(part) ? [] : [...own, expand(part)];
  });
}
