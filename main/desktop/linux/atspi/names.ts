import { steadyName } from '../../steady-name.ts';
import { accessible, text } from './calls.ts';
import { unanswered } from './dbus/call.ts';
import type { Element } from './element.ts';
import { collections, controls, fields, ranges, wordsOf } from './roles.ts';
import { plain } from './text.ts';

const labelledBy = 2;

export function tidy(name: string): string {
  return plain(name).trim();
}

async function labelOf(element: Element): Promise<string> {
  const relations = (await element.askIfAble(accessible.relations)) ?? [];
  const label = await element.follow(relations.find(([type]) => type === labelledBy)?.[1][0]);
  return label ? tidy(await label.name()) : '';
}

/** A GTK cell that draws several things, such as an icon and a text, holds a cell for each. */
export async function partsOf(cell: Element): Promise<string> {
  const names = await Promise.all((await cell.children()).map(async (part) => tidy(await part.name())));
  return [...new Set(names)].filter(Boolean).join(' ');
}

/** The labels inside a GTK control that does not take its name from them. */
async function labelsWithin(element: Element, depth = 6): Promise<string> {
  if ((await element.kind()) === 'label') return tidy(await element.name());
  if (depth === 0) return '';
  const names = await Promise.all((await element.children()).map((child) => labelsWithin(child, depth - 1)));
  return names.filter(Boolean).join(' ');
}

/** LibreOffice names the toolbar's item that holds a control or, in its sidebar, the toolbar of that one item. */
async function nameInToolbar(item: Element): Promise<string> {
  const parent = await item.parent();
  const kind = await parent?.kind();
  if (!parent || kind === 'frame' || kind === 'dialog') return '';
  if (kind !== 'tool bar') return nameInToolbar(parent);
  return tidy((await item.name()) || ((await parent.childCount()) === 1 ? await parent.name() : ''));
}

async function ownName(element: Element, role: string): Promise<string> {
  // Between the runs of a sentence in a page, the spaces are part of the text.
  if (role === 'text' && element.app.isWeb) return plain(await wordsOf(element));
  const name = await element.name();
  if (element.app.family !== 'gtk4' || role === 'text') return tidy(name);
  // GTK 4 names whatever has no name after its class.
  const isClass = /^(Gtk|Adw)[A-Z]\w+$|^Tab( list)?$/.test(name) || (await element.kind()) === 'filler';
  return isClass ? '' : tidy(name);
}

/** `value` is needed because GTK and Qt name a combo box after its chosen option. */
export async function nameOf(
  element: Element,
  role: string,
  value: Promise<{ value?: string }>,
): Promise<string> {
  const { family, isWeb } = element.app;
  const own = await ownName(element, role);
  if (isWeb) return (await element.kind()) === 'label' ? '' : steadyName(role, own);
  if (role === 'combobox') return own && own !== (await value).value ? own : labelOf(element);
  if (role === 'tablist' && family === 'qt') return '';
  // GTK 4 leaves the mnemonic's mark in, and says the label twice.
  if (family === 'gtk4' && controls.has(role) && own.includes('_'))
    return (await labelOf(element)) || (await labelsWithin(element)) || own;
  if (own) return own;
  if (element.app.isOffice && (role === 'button' || role === 'textbox'))
    return (await labelOf(element)) || ((await nameInToolbar(element).catch(unanswered)) ?? '');
  if (role === 'cell' && family === 'gtk' && (await element.childCount()) > 0) return partsOf(element);
  const isNamedByContent =
    role === 'option' || (family === 'gtk4' && ['button', 'tab', 'menuitem', 'listitem'].includes(role));
  if (isNamedByContent) return labelsWithin(element);
  if (['text', 'cell', 'heading', 'listitem'].includes(role) && (await element.can('Text'))) {
    return tidy((await element.askIfAble(text.whole)) ?? '');
  }
  const isLabelled = fields.has(role) || ranges.has(role) || collections.has(role);
  const mayBeLabelled = isLabelled || ['button', 'checkbox', 'radio', 'switch'].includes(role);
  return mayBeLabelled && role !== 'scrollbar' ? labelOf(element) : '';
}
