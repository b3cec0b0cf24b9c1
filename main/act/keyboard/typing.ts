import { Failure } from '../../base/failure.ts';
import { count, quoteCut } from '../../base/quote.ts';
import type { ElementText } from '../../desktop/tree.ts';
import type { Element } from '../../observe/tree/element.ts';
import { is, isTextField } from '../../observe/tree/roles.ts';
import { isTerminal } from '../../safety/sensitive-apps.ts';
import { keyWindowOf } from '../focus/key-window.ts';
import type { Done } from '../pipeline/pipeline.ts';
import { firstRoute, noQuietRoute, routeFor } from '../pipeline/routes.ts';
import type { Effect } from '../pipeline/settle.ts';
import type { Channel, Stage } from '../pipeline/stage.ts';
import { aim, announce, hasTarget, type TargetArgs } from '../pipeline/target.ts';
import { cannotFocus, focusedElement, giveFocus, innerField, textOf } from '../widgets/field.ts';
import { menuItemFor, pressMenuItem } from '../widgets/menu.ts';
import { parseChord } from './keys.ts';

export interface TypeArgs extends TargetArgs {
  text: string;
  replace?: boolean;
  submit?: boolean;
  key_method?: string;
}

/** Short runs, so that a stop lands between them. A run keeps its combining marks. */
const runs = /\n|\t|[^\n\t]{1,32}\p{M}{0,32}/gu;
const keysOfRuns: Record<string, string> = { '\n': 'return', '\t': 'tab' };

/** With one kind of line break. A NUL would fail only after the selection had been erased for it. */
export function typable(text: string): string {
  if (text.includes('\0'))
    throw new Failure(
      'invalid_arguments',
      'The text holds a NUL character, which no app takes. Leave it out.',
    );
  return text.replace(/\r\n?/g, '\n');
}

export async function typeText(stage: Stage, args: TypeArgs): Promise<Done> {
  const { replace = false, submit = false, key_method: method } = args;
  const text = typable(args.text);
  const route = routeFor(stage, 'text', method);
  const target = hasTarget(args) ? await aim(stage, args) : undefined;
  const window = target?.window ?? keyWindowOf(stage.call.session, stage.place);
  const element = target
    ? target.element && (await innerField(stage, target.element))
    : await focusedElement(stage, window);
  const field = element && isTextField(element.node) && !element.node.cell ? element : undefined;
  if (field && is(field.node, 'readonly')) throw new Failure('element_disabled', 'That field is read-only.');
  const summary = announceText(stage, 'type', text, element, target && `into ${target.label}`);

  // A line break or a tab is a key to a one-line field, and can be text only to a larger one.
  const writable =
    field &&
    method !== 'global' &&
    stage.traits.textWrites &&
    (is(field.node, 'multiline') || !/[\n\t]/.test(text));
  const confirms = field?.node.actions.includes('confirm') === true;
  if (!route && !writable) throw noQuietRoute(stage, 'text');
  if (!route && submit && !confirms) throw noQuietRoute(stage, 'keys');
  const focused = !target || (await giveFocus(stage, { ...target, element }, method));
  const channel = route && focused ? { window, route } : undefined;
  if (target && !channel && (!writable || (submit && !confirms))) throw cannotFocus(stage, target);

  const before = field && (await textOf(stage, field));
  const byKeys = async (keys: Channel): Promise<void> => {
    if (replace && !element?.node.cell) await selectAll(stage, keys);
    await postText(stage, keys, text, replace);
  };
  if (text || replace) {
    await firstRoute(
      [
        writable && (() => stage.perform(field, { type: replace ? 'set_text' : 'insert_text', text })),
        channel && (() => byKeys(channel)),
      ],
      () => noQuietRoute(stage, 'text'),
    );
  }
  if (submit && channel) await stage.post(channel, (hands) => hands.tap('return'));
  else if (submit && field) await stage.perform(field, { type: 'invoke', action: 'confirm' });

  const staysInField =
    !submit &&
    field &&
    (is(field.node, 'multiline') ? writable || !text.includes('\t') : !/[\n\t]/.test(text));
  const selected = before?.selection && before.text.slice(before.selection.start, before.selection.end);
  const holdsIt = (now: string): boolean =>
    replace ? now === text : (now !== before?.text || selected === text) && now.includes(text);
  return {
    summary,
    subject: element,
    ...(staysInField && before ? checkText(stage, field, before, holdsIt) : {}),
  };
}

/** The receipt and the log give the length of typed text. The log has the text only on opt-in, and never a password. */
export function announceText(
  stage: Stage,
  verb: string,
  text: string,
  into: Element | undefined,
  where = '',
): string {
  // A terminal may be asking for a password.
  // After a tab, or a line break that is a key, the rest may be going into a password field.
  const secret =
    !into ||
    isTerminal(stage.place.app) ||
    !isTextField(into.node) ||
    is(into.node, 'password') ||
    (is(into.node, 'multiline') ? /\t/ : /[\t\n]/).test(text);
  const summary = `${verb} ${count(Array.from(text).length, 'character')} ${where}`.trim();
  const logsText = stage.call.host.settings.current.logTypedText && !secret;
  return announce(stage, summary, logsText ? `${summary}: ${quoteCut(text, 2_000)}` : summary);
}

export async function selectAll(stage: Stage, channel: Channel): Promise<void> {
  const { platform } = stage.place.desk.desktop;
  const onMac = platform === 'macos' || (platform === 'page' && process.platform === 'darwin');
  const chord = parseChord(onMac ? 'cmd+a' : 'ctrl+a', platform);
  if (stage.traits.postedShortcuts || channel.route === 'global') {
    return stage.post(channel, (hands) => [
      ...hands.press([...chord.modifiers, chord.key]),
      ...hands.release(),
    ]);
  }
  const field = await focusedElement(stage, channel.window);
  const end = field && (await textOf(stage, field))?.text.length;
  if (field && end !== undefined) return stage.perform(field, { type: 'select_text', start: 0, end });
  // A password's length is not known, and typing without a selection would add to it.
  const item = await menuItemFor(stage, chord);
  if (item && !is(item.node, 'disabled')) return pressMenuItem(stage, item);
  throw new Failure(
    'background_unavailable',
    'The text there cannot be selected in the background, so it cannot be replaced.',
  );
}

/** Types the text as key events. With `clears`, no text means erasing the selection. */
export async function postText(stage: Stage, channel: Channel, text: string, clears = false): Promise<void> {
  if (!text && clears) await stage.post(channel, (hands) => hands.tap('backspace'));
  let typed = 0;
  for (const [run] of text.matchAll(runs)) {
    const key = keysOfRuns[run];
    await stage.post(channel, (hands) =>
      typeof key === 'string' ? hands.tap(key) : [{ type: 'text', text: run }],
    );
    if (Math.floor((typed + run.length) / 1_000) > Math.floor(typed / 1_000))
      stage.call.progress(`Typed ${typed + run.length} of ${text.length} characters`);
    typed += run.length;
  }
}

/** Judges a write by the text that the app reports afterwards. */
export function checkText(
  stage: Stage,
  field: Element,
  before: ElementText,
  holdsIt: (now: string) => boolean,
): Pick<Done, 'verify' | 'note'> {
  let effect: Effect | undefined;
  const verify = async (): Promise<Effect | undefined> => {
    const now = (await textOf(stage, field))?.text;
    if (now !== undefined)
      effect = holdsIt(now) ? 'applied' : now === before.text ? 'not-applied' : 'unknown';
    return effect;
  };
  const notes = {
    applied: undefined,
    'not-applied': 'The field is unchanged.',
    unknown: 'The field changed, but not to exactly that text.',
  };
  return { verify, note: () => effect && notes[effect] };
}
