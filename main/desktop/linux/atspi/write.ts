import type { TextRange } from '../../tree.ts';
import { text, value } from './calls.ts';
import type { Element } from './element.ts';
import { continuing, send, unable } from './send.ts';
import { passageOf, selectionOf } from './text.ts';
import { takesNumbers } from './values.ts';

const writing = 'write to this';

async function requireEditable(element: Element): Promise<void> {
  const [flags, isWritable] = await Promise.all([element.flags(), element.can('EditableText')]);
  // Firefox says yes to a write, and drops it.
  if (!isWritable || !flags.has('editable') || flags.has('readonly') || element.app.family === 'gecko')
    throw unable(writing);
}

export async function setText(element: Element, content: string): Promise<void> {
  await requireEditable(element);
  await send(element, text.replace(content), writing);
}

export async function setNumber(element: Element, number: number): Promise<void> {
  const what = 'set a number here';
  if (!(await takesNumbers(element))) throw unable(what);
  await send(element, value.set(number), what);
}

export async function insertText(element: Element, content: string): Promise<void> {
  await requireEditable(element);
  const [range, before] = await Promise.all([selectionOf(element), element.ask(text.length)]);
  const { start, end } = range ?? { start: before, end: before };
  // ATK takes the length in bytes, and Qt in UTF-16 units.
  const length = element.app.family === 'qt' ? content.length : Buffer.byteLength(content);
  const insert = (): Promise<void> => send(element, text.insert(start, content, length), writing);
  if (end > start) await send(element, text.delete(start, end), writing);
  await (end > start ? continuing(insert) : insert());
  await continuing(async () => {
    const added = (await element.ask(text.length)) - before + (end - start);
    if ((await element.ask(text.caret)) !== start + added)
      await element.app.change(element.path, text.moveCaret(start + added));
  });
}

export async function selectText(element: Element, range: TextRange): Promise<void> {
  const what = 'select that text';
  if ((await element.kind()) === 'password text' || !(await element.can('Text'))) throw unable(what);
  const [passage, count] = await Promise.all([passageOf(element), element.ask(text.selectionCount)]);
  const [start, end] = [passage.fromUtf16(range.start), passage.fromUtf16(range.end)];
  if (start === undefined || end === undefined) throw unable(what);
  if (start === end) return send(element, text.moveCaret(start), what);
  await send(element, count > 0 ? text.setSelection(start, end) : text.addSelection(start, end), what);
}
