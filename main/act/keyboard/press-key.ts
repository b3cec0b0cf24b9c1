import { Failure } from '../../base/failure.ts';
import { plain } from '../../base/quote.ts';
import type { Element } from '../../observe/tree/element.ts';
import { is } from '../../observe/tree/roles.ts';
import { keyWindowOf } from '../focus/key-window.ts';
import type { Done } from '../pipeline/pipeline.ts';
import { noQuietRoute, routeFor } from '../pipeline/routes.ts';
import type { Stage } from '../pipeline/stage.ts';
import { aim, announce, hasTarget, type TargetArgs } from '../pipeline/target.ts';
import { cannotFocus, giveFocus } from '../widgets/field.ts';
import { menuItemFor, pressMenuItem } from '../widgets/menu.ts';
import { parseChord } from './keys.ts';

export interface PressArgs extends TargetArgs {
  key: string;
  repeat?: number;
  hold_ms?: number;
  key_method?: string;
}

export async function pressKey(stage: Stage, args: PressArgs): Promise<Done> {
  const { repeat = 1, hold_ms = 0, key_method: method } = args;
  const { call, place, traits } = stage;
  const chord = parseChord(args.key, place.desk.desktop.platform);
  const keys = [...new Set([...chord.modifiers, chord.key])];
  const target = hasTarget(args) ? await aim(stage, args) : undefined;
  const words = (key: string): string =>
    ['press', key, repeat > 1 && `${repeat} times`, target && `in ${target.label}`].filter(Boolean).join(' ');
  // Text can be typed one key at a time, too.
  const typesText =
    Array.from(chord.key).length === 1 && chord.modifiers.every((modifier) => modifier === 'shift');
  const summary = announce(
    stage,
    words(plain(keys.join('+'))),
    typesText ? words('a character key') : undefined,
  );

  const route = routeFor(stage, 'keys', method);
  const byMenu =
    route !== 'global' &&
    !typesText &&
    (!route || (!traits.postedShortcuts && chord.modifiers.includes('meta')));
  const item = byMenu ? await menuItemFor(stage, chord) : undefined;
  const confirmable = !route && keys.join() === 'return' ? confirmableOf(target?.element) : undefined;
  if (!route && !item && !confirmable) throw noQuietRoute(stage, 'keys');
  if (item && is(item.node, 'disabled'))
    throw new Failure('element_disabled', 'The menu item for that shortcut is disabled.');
  if (target && !confirmable && !(await giveFocus(stage, target, method))) throw cannotFocus(stage, target);

  const window = target?.window ?? keyWindowOf(call.session, stage.place);
  for (let done = 0; done < repeat; done++) {
    if (item) await pressMenuItem(stage, item);
    else if (confirmable) await stage.perform(confirmable, { type: 'invoke', action: 'confirm' });
    else if (route && hold_ms === 0)
      await stage.post({ window, route }, (hands) => [...hands.press(keys), ...hands.release()]);
    else if (route) {
      await stage.post({ window, route }, (hands) => hands.press(keys));
      await stage.pause(hold_ms);
      await stage.post({ window, route }, (hands) => hands.release());
    }
  }
  return { summary, subject: target?.element, movesFocus: chord.key === 'tab' || !typesText };
}

function confirmableOf(element: Element | undefined): Element | undefined {
  return element?.node.actions.includes('confirm') ? element : undefined;
}
