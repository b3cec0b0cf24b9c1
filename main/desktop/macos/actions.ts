import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, isFailure } from '../../base/failure.ts';
import type { Window } from '../scene.ts';
import type { ElementAction } from '../tree.ts';
import type { Helper } from './helper.ts';
import type { NewValue, Target, WalkedNode } from './protocol.ts';
import { actionsOf, roleOf } from './roles.ts';
import type { Scenes } from './scenes.ts';
import { targetOf, type Trees } from './trees.ts';

const lookForDialogMs = 100;
/** AppKit can answer these with an error after carrying them out, so only the window can tell. */
const misreported = /^AX(Open|Scroll\w+ByPage)$/;

interface Parts {
  helper: Helper;
  trees: Trees;
  scenes: Scenes;
}

type Write = Exclude<ElementAction, { type: 'invoke' | 'scroll_into_view' }>;

function writeFor(action: Write): [name: string, value: NewValue] {
  switch (action.type) {
    case 'focus':
      return ['AXFocused', { flag: true }];
    case 'select':
      return ['AXSelected', { flag: true }];
    case 'set_number':
      return ['AXValue', { number: action.value }];
    case 'set_text':
      return ['AXValue', { text: action.text }];
    case 'insert_text':
      return ['AXSelectedText', { text: action.text }];
    case 'select_text':
      return ['AXSelectedTextRange', { span: { location: action.start, length: action.end - action.start } }];
  }
}

/** An action that opens a menu or a modal dialog is not answered until that closes. The new window answers for it. */
export async function act(helper: Helper, target: Target, action: string): Promise<void> {
  const ownWindows = async (): Promise<number[]> => {
    const { windows } = await helper.call('stack', undefined);
    return windows.filter(({ pid }) => pid === target.pid).map(({ id }) => id);
  };
  const before = await ownWindows();
  const answered = helper.call('act', { target, action }).then(() => true);
  while (!(await Promise.race([answered, sleep(lookForDialogMs, false)]))) {
    // Only the action's own outcome may end this, since only it knows that something was sent.
    const now = await ownWindows().catch(() => before);
    if (now.some((id) => !before.includes(id))) return;
  }
}

function nativeAction({ element, actions }: WalkedNode, name: string): string {
  const native = actionsOf(element, actions).get(name);
  if (!native) throw new Failure('unsupported', `The element has no action ${JSON.stringify(name)}.`);
  // macOS reports success for a disabled item.
  if (element.numbers.AXEnabled === 0 && native === 'AXPress' && roleOf(element) !== 'generic') {
    throw new Failure(
      'element_disabled',
      'It is disabled. Some menu items are while their app is in the background.',
    );
  }
  return native;
}

/** The menu bar serves the window that has the keyboard, which in the front app is the person's. */
async function checkMenuReach({ trees, scenes }: Parts, window: Window, handle: string): Promise<void> {
  const { windows, activeWindow } = await scenes.current();
  const active = windows.find(({ id }) => id === activeWindow);
  if (active?.pid !== window.pid || [active.id, active.owner].includes(window.id)) return;
  if ((await trees.lineage(window, handle)).at(-1)?.role !== 'menubar') return;
  throw new Failure(
    'background_unavailable',
    "The person is working in another window of this app, and its menus would act on that one. Use this window's own controls, or wait until they switch apps.",
  );
}

async function invoke(helper: Helper, target: Target, action: string): Promise<void> {
  await act(helper, target, action).catch((error: unknown) => {
    if (!(isFailure(error, 'unsupported') && error.maybeSent && misreported.test(action))) throw error;
  });
}

export async function perform(
  parts: Parts,
  window: Window,
  handle: string,
  action: ElementAction,
): Promise<void> {
  const { helper, trees } = parts;
  const target = targetOf(window, handle);
  // Also finds a frozen app while it is still certain that nothing was sent.
  const node = await trees.node(target);
  if (roleOf(node.element) === 'menuitem') await checkMenuReach(parts, window, handle);
  if (action.type === 'invoke') return invoke(helper, target, nativeAction(node, action.action));
  if (action.type === 'scroll_into_view') return act(helper, target, 'AXScrollToVisible');
  if (action.type === 'select' && ['tab', 'radio', 'menuitem'].includes(roleOf(node.element))) {
    return act(helper, target, nativeAction(node, 'press'));
  }
  const [name, value] = writeFor(action);
  await helper.call('set', { target, name, value });
}
