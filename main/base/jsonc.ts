import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';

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

/** Sets one value, in the file's own indentation and line endings, and leaves the rest of the text alone. */
export function setJsonc(text: string, keys: (string | number)[], value: unknown): string {
  const body = text.replace(byteOrderMark, '');
  const indent = /^[ \t]+(?=")/m.exec(body)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  const edits = modify(body, keys, value, { formattingOptions });
  return text.slice(0, text.length - body.length) + applyEdits(body, edits);
}
