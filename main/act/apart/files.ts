import { isUtf8 } from 'node:buffer';
import { limits } from '../../base/limits.ts';
import { count, quote } from '../../base/quote.ts';
import { observed, type Call, type Reply } from '../../session/call.ts';
import { folderOf, type Entry } from '../../session/folder.ts';
import { applied } from '../pipeline/done.ts';

/** As base64, or as quoted text, a page of this size fits a result. */
const pageBytes = 27_000;
const entriesPerPage = 150;

export function describeEntry({ name, bytes }: Entry): string {
  return `${quote(name)} ${bytes === undefined ? '(not a plain file)' : `(${count(bytes, 'byte')})`}`;
}

export function listFiles(call: Call, { offset = 0 }: { offset?: number }): Reply {
  const folder = folderOf(call);
  const entries = folder.list();
  const next = offset + entriesPerPage;
  const more = entries.length > next ? [`${entries.length - next} more: pass offset ${next}.`] : [];
  const heading = `${count(entries.length, 'file')} in ${quote(folder.path)}`;
  return observed([heading, ...entries.slice(offset, next).map(describeEntry), ...more].join('\n'));
}

export function putFile(
  call: Call,
  args: { name: string; text?: string; base64?: string; replace?: boolean },
): Reply {
  const { name, text, base64, replace } = args;
  const data = text === undefined ? Buffer.from(base64 ?? '', 'base64') : Buffer.from(text);
  const path = folderOf(call).put(name, data, { replace });
  return applied(call, `put ${describeEntry({ name, bytes: data.length })}`, `It is at ${quote(path)}.`);
}

/** The longest start of the bytes that is whole UTF-8 and fits a result when quoted. Nothing if they are no text. */
function textPage(data: Buffer, isLast: boolean): Buffer | undefined {
  const cuts = isLast ? [0] : [0, 1, 2, 3];
  const whole = cuts.map((cut) => data.subarray(0, data.length - cut)).find(isUtf8);
  if (!whole || whole.includes(0)) return undefined;
  const fits = quote(whole.toString()).length < limits.pageCharacters;
  return fits ? whole : textPage(whole.subarray(0, whole.length >> 1), false);
}

export async function getFile(
  call: Call,
  { name, offset = 0 }: { name: string; offset?: number },
): Promise<Reply> {
  const { data, bytes } = await folderOf(call).read(name, { offset, length: pageBytes });
  const text = textPage(data, offset + data.length >= bytes);
  const next = offset + (text ?? data).length;
  call.trace.summary = `get ${describeEntry({ name, bytes })}`;
  const lines = [
    describeEntry({ name, bytes }),
    text ? `text ${quote(text.toString())}` : `base64 ${data.toString('base64')}`,
    next < bytes && `${count(bytes - next, 'more byte')}: pass offset ${next}.`,
  ];
  return observed(lines.filter(Boolean).join('\n'));
}
