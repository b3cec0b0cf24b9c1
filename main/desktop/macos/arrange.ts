import { Failure } from '../../base/failure.ts';
import type { Rect } from '../../base/geometry.ts';
import type { Window, WindowChange } from '../scene.ts';
import { act } from './actions.ts';
import { makeKeySteps } from './focus-records.ts';
import type { Helper } from './helper.ts';
import type { PageTrees } from './page-trees.ts';
import type { NewValue, Target } from './protocol.ts';
import type { Scenes } from './scenes.ts';

interface Parts {
  helper: Helper;
  scenes: Scenes;
  pages: PageTrees;
}

async function elementOf({ scenes }: Parts, window: Window): Promise<Target> {
  const fact = await scenes.factOf(window);
  if (fact) return { pid: window.pid, handle: fact.element.handle };
  throw new Failure('unsupported', 'The app does not let this window be moved, minimized or closed.');
}

async function write(parts: Parts, window: Window, name: string, value: NewValue): Promise<void> {
  await parts.helper.call('set', { target: await elementOf(parts, window), name, value });
}

function setFrame(parts: Parts, window: Window, { x, y, width, height }: Rect): Promise<void> {
  return parts.pages.withoutAnimation(window.pid, async () => {
    await write(parts, window, 'AXPosition', { point: { x, y } });
    if (width === window.frame.width && height === window.frame.height) return;
    await write(parts, window, 'AXSize', { size: { width, height } });
    // At its old size, macOS may have kept it from going all the way.
    await write(parts, window, 'AXPosition', { point: { x, y } });
  });
}

async function close(parts: Parts, window: Window): Promise<void> {
  const target = await elementOf(parts, window);
  const { links } = await parts.helper.call('get', { target, names: ['AXCloseButton', 'AXCancelButton'] });
  const handle = links.AXCloseButton ?? links.AXCancelButton;
  if (handle === undefined)
    throw new Failure('unsupported', 'The window has no close button. Use one of its own buttons.');
  await act(parts.helper, { ...target, handle }, 'AXPress');
}

async function activate(parts: Parts, window: Window): Promise<void> {
  const { id, pid } = window;
  const makeKey = makeKeySteps(id).map((step) => ({ ...step, evenInFront: true }));
  await parts.helper.call('post', { pid, steps: [{ front: id, waitMs: 0 }, ...makeKey] });
  // It has the keyboard by now. An app that cannot also raise it has still been activated.
  await elementOf(parts, window)
    .then((target) => parts.helper.call('act', { target, action: 'AXRaise' }))
    .catch(() => {});
}

async function restore(parts: Parts, window: Window): Promise<void> {
  if (window.visibility === 'shown') return;
  // macOS lets nobody move another app's window between Spaces or onto the stage, short of going to it.
  if (window.visibility === 'other_space' || window.visibility === 'thumbnail')
    return activate(parts, window);
  await parts.helper.call('set', { target: { pid: window.pid }, name: 'AXHidden', value: { flag: false } });
  if (window.visibility === 'minimized') await write(parts, window, 'AXMinimized', { flag: false });
}

export async function arrange(parts: Parts, window: Window, change: WindowChange): Promise<void> {
  await parts.helper.require('accessibility');
  switch (change.type) {
    case 'frame':
      return setFrame(parts, window, change.frame);
    // The green button would open a full-screen Space and take the person there.
    case 'maximize':
      return setFrame(parts, window, await parts.scenes.usableArea(window));
    case 'minimize':
      return write(parts, window, 'AXMinimized', { flag: true });
    case 'close':
      return close(parts, window);
    case 'restore':
      return restore(parts, window);
    case 'activate':
      return activate(parts, window);
  }
}
