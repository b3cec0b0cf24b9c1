import { isDeepStrictEqual } from 'node:util';
import { TomlError, parse } from 'smol-toml';
import { isRecord, valueAt } from '../base/records.ts';

/** A header, a key with its value, a comment or a blank line, with its line ending. */
interface Statement {
  text: string;
  /** The table that it opens or lies in. */
  table: string[];
  /** For a key: its path from the root, and where its value starts. */
  key?: { path: string[]; valueStart: number };
  isHeader: boolean;
}

export function parseToml(text: string): unknown {
  try {
    // The clone has ordinary prototypes, so that it compares equal to a literal.
    return structuredClone(parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' }));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new Error(`${cause} at line ${error.line}, column ${error.column}`);
  }
}

function tryParse(text: string): unknown {
  try {
    return parseToml(text);
  } catch {
    return undefined;
  }
}

function onlyPath(data: unknown): string[] {
  const [entry] = isRecord(data) ? Object.entries(data) : [];
  return entry ? [entry[0], ...onlyPath(entry[1])] : [];
}

/** The first `mark` that is not inside a string, which shows in the text before it making sense. */
function findMark(text: string, mark: string, completion: string): number | undefined {
  const offsets = [...text.matchAll(new RegExp(mark, 'g'))].map(({ index }) => index);
  return offsets.find((offset) => tryParse(text.slice(0, offset) + completion));
}

/** The parser gives no positions, so a statement is taken to end with the first line at which it parses. */
function split(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let open = '';
  for (const line of text.split(/(?<=\n)/)) {
    open += line;
    const data = tryParse(open);
    if (!data) continue;
    const isHeader = open.trimStart().startsWith('[');
    if (isHeader) table = onlyPath(data);
    const equals = isHeader || onlyPath(data).length === 0 ? undefined : findMark(open, '=', '= 0');
    const path = [...table, ...onlyPath(tryParse(`${open.slice(0, equals)}= 0`))];
    statements.push({
      text: open,
      table,
      isHeader,
      key: equals ? { path, valueStart: equals + 1 } : undefined,
    });
    open = '';
  }
  return statements;
}

function printKey(keys: string[]): string {
  return keys.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');
}

function printValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(printValue).join(', ')}]`;
  if (!isRecord(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  const members = Object.entries(value).map(([key, inner]) => `${printKey([key])} = ${printValue(inner)}`);
  return `{ ${members.join(', ')} }`;
}

function withValue(data: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  return { ...(isRecord(data) ? data : {}), [key]: withValue(valueAt(data, key), rest, value) };
}

/** The ways to write the value, best first. Which of them is valid depends on how the tables are spelled. */
function* candidates(text: string, keys: string[], wanted: unknown): Iterable<string> {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const statements = split(text);
  const join = (from: number, to?: number): string =>
    statements
      .slice(from, to)
      .map((statement) => statement.text)
      .join('');
  const terminated = (lines: string): string => (/[^\n]$/.test(lines) ? lines + newline : lines);
  const line = (depth: number): string =>
    `${printKey(keys.slice(depth))} = ${printValue(valueAt(wanted, ...keys))}${newline}`;

  for (const [index, { text: old, key }] of statements.entries()) {
    if (!key?.path.every((name, depth) => name === keys[depth])) continue;
    const after = old.slice(old.slice(0, findMark(old, '#', '')).trimEnd().length);
    const value = printValue(valueAt(wanted, ...key.path));
    yield `${join(0, index)}${old.slice(0, key.valueStart)} ${value}${after}${join(index + 1)}`;
  }
  const parent = keys.length - 1;
  for (let depth = parent; depth >= 0; depth--) {
    const last = statements.findLastIndex(
      ({ table, key, isHeader, text: own }) =>
        (key ?? (isHeader || own.startsWith('#:schema'))) && isDeepStrictEqual(table, keys.slice(0, depth)),
    );
    if (last !== -1 || depth === 0) yield terminated(join(0, last + 1)) + line(depth) + join(last + 1);
    if (depth !== parent) continue;
    const header = `[${printKey(keys.slice(0, parent))}]${newline}`;
    yield terminated(text) + (text.trim() ? newline : '') + header + line(depth);
  }
}

/** Sets one value in sound TOML with a small edit, proven by parsing to have changed nothing else. */
export function setToml(text: string, path: (string | number)[], value: unknown): string {
  const keys = path.map(String);
  const body = text.replace(/^\uFEFF/, '');
  const wanted = withValue(parseToml(body), keys, value);
  for (const edited of candidates(body, keys, wanted)) {
    if (isDeepStrictEqual(tryParse(edited), wanted)) return text.slice(0, text.length - body.length) + edited;
  }
  throw new Error(`${printKey(keys)} cannot be set without rewriting other settings`);
}
