import {
  parse,
  parseTree,
  printParseErrorCode,
  stripComments,
  type Node,
  type ParseError,
} from 'jsonc-parser';

const byteOrderMark = /^\uFEFF/;

/** Reads JSON as people save it: with a BOM, comments or trailing commas. An empty file gives nothing. */
export function parseJsonc(text: string): unknown {
  const body = text.replace(byteOrderMark, '');
  const errors: ParseError[] = [];
  const value: unknown = parse(body, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return value;
  const lines = body.slice(0, error.offset).split('\n');
  const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
  throw new Error(
    `${cause.toLowerCase()} at line ${lines.length}, column ${(lines.at(-1) ?? '').length + 1}`,
  );
}

type Key = string | number;

function child(parent: Node, key: Key): Node | undefined {
  if (typeof key === 'number') return parent.children?.[key];
  // Of two members with one name, readers take the last.
  return parent.children?.findLast((member) => member.children?.[0]?.value === key)?.children?.[1];
}

function nest(keys: Key[], value: unknown): unknown {
  return keys.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
}

/**
 * Sets one value in sound JSON, in the file's own indentation and line endings. The library's `modify`
 * is not used because it reformats neighbouring lines and moves their comments.
 */
export function setJsonc(text: string, keys: Key[], value: unknown): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const print = (data: unknown, indent: string): string =>
    JSON.stringify(data, undefined, step).replaceAll('\n', newline + indent);
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';

  let node = parseTree(text.replace(byteOrderMark, ' '), [], { allowTrailingComma: true });
  if (!node) return `${text}${/[^\s]$/.test(text) ? newline : ''}${print(nest(keys, value), '')}${newline}`;

  for (const [depth, key] of keys.entries()) {
    const next = child(node, key);
    if (next) {
      node = next;
      continue;
    }
    const close = node.offset + node.length - 1;
    const last = node.children?.at(-1);
    const lastEnd = last ? last.offset + last.length : node.offset + 1;
    const tail = text.slice(lastEnd, close);
    const comma = last && !stripComments(tail).includes(',') ? ',' : '';
    const indent = indentAt(node.offset) + step;
    const name = typeof key === 'string' ? `${JSON.stringify(key)}: ` : '';
    const member = newline + indent + name + print(nest(keys.slice(depth + 1), value), indent);
    const closing = /\r?\n[ \t]*$/.exec(tail)?.[0];
    const kept = tail.slice(0, tail.length - (closing?.length ?? 0));
    const end = closing ?? newline + indentAt(node.offset);
    return text.slice(0, lastEnd) + comma + kept + member + end + text.slice(close);
  }
  return (
    text.slice(0, node.offset) + print(value, indentAt(node.offset)) + text.slice(node.offset + node.length)
  );
}
