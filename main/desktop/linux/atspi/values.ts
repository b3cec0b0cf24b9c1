import { startOf } from '../../../base/quote.ts';
import { type RawNode, valueLimit } from '../../tree.ts';
import { selection, text, value } from './calls.ts';
import type { Element } from './element.ts';
import { fields, ranges } from './roles.ts';
import { embedded, passageOf, plain } from './text.ts';

type Value = Pick<RawNode, 'value' | 'valueLength' | 'range'>;

function cut(content: string, length = content.length): Value {
  if (length <= valueLimit && content.length <= valueLimit) return { value: content };
  return { value: startOf(content, valueLimit), valueLength: length };
}

async function textValue(element: Element): Promise<Value> {
  if (!(await element.can('Text'))) return {};
  if (element.isSheetCell) return cut(await element.ask(text.whole));
  const length = await element.ask(text.length);
  if (length === 0) return { value: '' };
  const content = await element.ask(text.upTo(Math.min(length, valueLimit)));
  if (content.includes(embedded) && element.app.isWeb) return cut((await passageOf(element)).text);
  return cut(plain(content), length > valueLimit ? length : undefined);
}

/** LibreOffice gives a number to every button, and its own scroll bars move without scrolling. */
export async function takesNumbers(element: Element): Promise<boolean> {
  const kind = await element.kind();
  if (kind === 'progress bar' || kind === 'level bar' || !(await element.can('Value'))) return false;
  if (!element.app.isOffice) return true;
  return kind === 'scroll bar' ? !(await element.can('Action')) : kind === 'slider' || kind === 'spin button';
}

async function numberValue(element: Element): Promise<Value> {
  if (!(await element.can('Value'))) return {};
  const questions = [value.current, value.minimum, value.maximum];
  const [current, min, max] = await Promise.all(questions.map((question) => element.askIfAble(question)));
  if (current === undefined) return {};
  const isSettable = (await takesNumbers(element)) && min !== undefined && max !== undefined;
  // Browsers keep these numbers in single precision.
  const tidy = (number: number): number =>
    Number.isInteger(number) ? number : Number(number.toPrecision(7));
  return { value: String(tidy(current)), ...(isSettable && { range: { min: tidy(min), max: tidy(max) } }) };
}

/** The button of a GTK 4 drop-down holds a label for no choice, then one for the choice. */
async function lastLabelIn(element: Element | undefined): Promise<Value> {
  if (!element) return {};
  if ((await element.kind()) === 'label') return { value: await element.name() };
  const values = await Promise.all((await element.children()).map(lastLabelIn));
  return values.findLast(({ value: label }) => label) ?? {};
}

async function optionsIn(parent: Element): Promise<Element[]> {
  const options = (await parent.children()).map(async (child) =>
    (await child.kind()) === 'menu item' ? child : optionsIn(child),
  );
  return (await Promise.all(options)).flat();
}

/**
 * GTK keeps the choice on the combo box, browsers on its list, and Qt gives it as the name. Chromium leaves an
 * earlier choice in another group selected too, and then only the combo box's own position tells.
 */
async function chosenOption(element: Element): Promise<Value> {
  const { family, isWeb } = element.app;
  if (family === 'qt') return { value: await element.name() };
  if ((await element.flags()).has('editable')) return textValue(element);
  if (family === 'gtk4' && !(await element.can('Selection'))) return lastLabelIn(await element.childAt(0));
  const owner = isWeb ? await element.childAt(0) : element;
  if (!owner || !(await owner.can('Selection'))) return {};
  const { posinset, setsize } = family === 'chromium' ? await element.attributes() : {};
  const hasGroups = posinset !== undefined && Number(setsize) > (await owner.childCount());
  const option = hasGroups
    ? (await optionsIn(owner))[Number(posinset) - 1]
    : await owner.follow(await owner.askIfAble(selection.first));
  return option ? { value: await option.name() } : {};
}

export async function valueOf(element: Element, role: string): Promise<Value> {
  const [kind, flags] = await Promise.all([element.kind(), element.flags()]);
  if (kind === 'password text') return {};
  if (role === 'combobox') return chosenOption(element);
  const isWritable = role === 'paragraph' && !element.app.isWeb && flags.has('editable');
  const hasText = fields.has(role) || isWritable || element.isSheetCell;
  if (!ranges.has(role)) return hasText ? textValue(element) : {};
  const [number, written] = await Promise.all([numberValue(element), hasText && textValue(element)]);
  return written && written.value ? { ...number, ...written } : number;
}
