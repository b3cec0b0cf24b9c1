import { Failure } from '../../base/failure.ts';
import { quoteCut } from '../../base/quote.ts';
import type { RawNode } from '../../desktop/tree.ts';
import { dateParts } from '../../observe/tree/date-parts.ts';
import { inspect, type Element } from '../../observe/tree/element.ts';
import {
  cellRoles,
  identityOf,
  is,
  isTextField,
  menuItemRoles,
  nearestWith,
  rowRoles,
  toggleRoles,
} from '../../observe/tree/roles.ts';
import { readTree } from '../../observe/tree/snapshot.ts';
import { endLoan } from '../focus/focus-loan.ts';
import { announceText, checkText, postText, selectAll, typable } from '../keyboard/typing.ts';
import type { Done } from '../pipeline/pipeline.ts';
import { firstRoute, noQuietRoute, requireRoute, routeFor } from '../pipeline/routes.ts';
import type { Effect } from '../pipeline/settle.ts';
import type { Stage } from '../pipeline/stage.ts';
import { aimAtElement, announce, type Target, type TargetArgs } from '../pipeline/target.ts';
import { sendClick } from '../pointer/click.ts';
import { openAndChoose } from './choice-list.ts';
import { chooseEnabled, labelled } from './choices.ts';
import { setDate } from './date-field.ts';
import { cannotFocus, giveFocus, innerField, textOf } from './field.ts';

type Control = Target & { element: Element };

const chooserRoles = new Set(['combobox', 'listbox', 'list', 'tablist', 'radiogroup', 'tree', 'menu']);
const choiceRoles = new Set([...menuItemRoles, ...rowRoles, ...cellRoles, 'tab', 'radio']);
const truths: Record<string, boolean> = {
  true: true,
  on: true,
  yes: true,
  checked: true,
  1: true,
  false: false,
  off: false,
  no: false,
  unchecked: false,
  0: false,
};

/** Gives a control a value in the way that suits its kind, and asks the app afterwards whether it has it. */
export async function setValue(stage: Stage, args: TargetArgs & { value: string }): Promise<Done> {
  const value = typable(args.value);
  const control = await aimAtElement(stage, args);
  const { node, window } = control.element;
  if (is(node, 'readonly') && !chooserRoles.has(node.role))
    throw new Failure('element_disabled', `${control.label} is read-only.`);
  if (toggleRoles.has(node.role) || node.role === 'button') return setToggle(stage, control, value);
  if (node.range) return setNumber(stage, control, value, node.range);
  if (node.cell && !isTextField(node) && node.actions.includes('press'))
    return setToggle(stage, control, value);
  if (node.cell) return setCell(stage, control, value);

  const whole =
    isTextField(node) && node.role !== 'combobox' && is(node, 'multiline')
      ? node
      : ((await readTree(stage.place, window, 'all', node.handle)).root ?? node);
  const parts = dateParts(whole);
  if (parts) return setDate(stage, control, parts, value);
  const field = await innerField(stage, control.element);
  const choices = chooserRoles.has(node.role) ? nearestWith(choiceRoles, whole) : [];
  if (isTextField(field.node) && labelled(choices, value).length === 0)
    return setText(stage, { ...control, element: field }, value);
  if (chooserRoles.has(node.role)) return setChoice(stage, control, choices, value);
  throw new Failure('unsupported', `${control.label} holds no value. Use click, or type_text.`);
}

function verdict(
  stage: Stage,
  { window }: Element,
  node: RawNode,
  holds: (now: RawNode) => boolean,
): () => Promise<Effect> {
  return async () =>
    holds((await inspect(stage.place, window, node.handle)).node) ? 'applied' : 'not-applied';
}

async function setToggle(stage: Stage, control: Control, value: string): Promise<Done> {
  const { element, label } = control;
  const wanted = truths[value.trim().toLowerCase()];
  if (typeof wanted !== 'boolean')
    throw new Failure('invalid_arguments', `${label} takes "true" or "false".`);
  if (
    element.node.role === 'button' &&
    !is(element.node, 'pressed') &&
    !is(element.node, 'checked') &&
    !is(element.node, 'checkable')
  ) {
    throw new Failure('unsupported', `${label} holds no value. Use click.`);
  }
  const holds = (node: RawNode): boolean =>
    !is(node, 'mixed') && (is(node, 'checked') || is(node, 'pressed')) === wanted;
  const summary = announce(stage, `set ${label} to ${wanted}`);
  if (holds(element.node)) return { summary };
  if (!wanted && element.node.role.endsWith('radio'))
    throw new Failure('unsupported', 'A radio button is cleared by choosing another.');
  await sendClick(stage, control);
  return { summary, verify: verdict(stage, element, element.node, holds) };
}

async function setNumber(
  stage: Stage,
  control: Control,
  text: string,
  { min, max }: { min: number; max: number },
): Promise<Done> {
  const { element, label } = control;
  const value = text.trim() === '' ? NaN : Number(text);
  if (!Number.isFinite(value) || (max > min && (value < min || value > max))) {
    throw new Failure(
      'invalid_arguments',
      `${label} takes a number${max > min ? ` from ${min} to ${max}` : ''}.`,
    );
  }
  const summary = announce(stage, `set ${label} to ${value}`, `set ${label}`);
  await stage.perform(element, { type: 'set_number', value });
  const holds = (node: RawNode): boolean =>
    Math.abs(Number.parseFloat(node.value ?? '') - value) <= 1e-4 * Math.max(1, Math.abs(value));
  const verify = async (): Promise<Effect> => {
    const { node } = await inspect(stage.place, element.window, element.node.handle);
    return holds(node) ? 'applied' : node.value === element.node.value ? 'not-applied' : 'unknown';
  };
  return { summary, verify };
}

async function setChoice(stage: Stage, control: Control, choices: RawNode[], value: string): Promise<Done> {
  const { element, label } = control;
  const isCombo = element.node.role === 'combobox';
  const choice = isCombo && choices.length === 0 ? undefined : chooseEnabled(choices, value, label);
  let name = choice ? identityOf(choice).trim() : value;
  const summary = announce(stage, `set ${label} to ${quoteCut(name, 80)}`);
  const holds = (node: RawNode): boolean =>
    isCombo ? (node.value ?? node.name).trim() === name : is(node, 'selected') || is(node, 'checked');
  const witness = isCombo || !choice ? element.node : choice;
  if (holds(witness)) return { summary };
  const option = choice && { window: element.window, node: choice };
  await firstRoute(
    [
      option && (() => stage.perform(option, { type: 'select' })),
      option?.node.actions.includes('press') &&
        (() => stage.perform(option, { type: 'invoke', action: 'press' })),
      isCombo && (async () => void (name = await openAndChoose(stage, control, name))),
    ],
    () =>
      new Failure(
        'background_unavailable',
        `${label} cannot be set directly. Click it, then click the entry.`,
      ),
  );
  return { summary, verify: verdict(stage, element, witness, holds) };
}

async function setText(stage: Stage, control: Control, text: string): Promise<Done> {
  const { element, window, label } = control;
  const summary = announceText(stage, 'set', text, element, `in ${label}`);
  if (!is(element.node, 'multiline') && text.includes('\n'))
    throw new Failure(
      'invalid_arguments',
      `${label} holds one line. Use type_text with submit to press Return.`,
    );
  const route = routeFor(stage, 'text');
  if (!route && !stage.traits.textWrites) throw noQuietRoute(stage, 'text');
  if (!stage.traits.textWrites && text.includes('\t'))
    throw new Failure('unsupported', `A tab would move the focus out of ${label}. Use spaces.`);
  const focused = await giveFocus(stage, control);
  const before = await textOf(stage, element);
  const byKeys = async (): Promise<void> => {
    if (!route || !focused) throw cannotFocus(stage, control);
    await selectAll(stage, { window, route });
    await postText(stage, { window, route }, text, true);
  };
  await firstRoute(
    [stage.traits.textWrites && (() => stage.perform(element, { type: 'set_text', text })), byKeys],
    () => noQuietRoute(stage, 'text'),
  );
  // Many fields hand their text to the app only as they lose the focus.
  await endLoan(stage.place.desk, window.pid);
  if (!before)
    return {
      summary,
      subject: element,
      verify: () => 'unknown',
      note: () => 'Its text cannot be read back.',
    };
  if (focused)
    return { summary, subject: element, ...checkText(stage, element, before, (now) => now === text) };
  const note = (): string =>
    'The text was written, but the field could not be focused, so an app that waits for it to lose the focus has not taken it.';
  return { summary, subject: element, verify: () => 'unknown', note };
}

/** Typed and entered, because that is what makes a sheet take a number or a formula for one. */
async function setCell(stage: Stage, control: Control, value: string): Promise<Done> {
  const { element, window, label } = control;
  if (!isTextField(element.node))
    throw new Failure('unsupported', `${label} cannot be edited directly. Double-click it, then type.`);
  if (/[\n\t]/.test(value))
    throw new Failure(
      'invalid_arguments',
      'A cell takes one line. type_text fills several, with tabs and line breaks between them.',
    );
  const summary = announceText(stage, 'set', value, element, `in ${label}`);
  const channel = { window, route: requireRoute(stage, 'text') };
  if (!(await giveFocus(stage, control))) throw cannotFocus(stage, control);
  if (value === '') await stage.post(channel, (hands) => hands.tap('forward_delete'));
  else {
    await postText(stage, channel, value);
    // Delete drops whatever the sheet has offered to complete the entry with.
    await stage.post(channel, (hands) => [...hands.tap('forward_delete'), ...hands.tap('return')]);
  }
  const verify = async (): Promise<Effect> => {
    const now = (await inspect(stage.place, window, element.node.handle)).node.value ?? '';
    const computed = /^[=+-]|^[\d.,]+$/.test(value) && now !== (element.node.value ?? '');
    return now === value || computed ? 'applied' : 'unknown';
  };
  return { summary, verify };
}
