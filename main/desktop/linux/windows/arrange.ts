import { isDeepStrictEqual } from 'node:util';
import x11 from 'x11';
import type { Rect } from '../../../base/geometry.ts';
import { poll } from '../../../base/waiting.ts';
import type { WindowChange } from '../../scene.ts';
import type { Connection } from '../x11/connection.ts';
import { readAtoms, readNumbers } from '../x11/properties.ts';
import { activeWindow, attributesOf, isViewable, outlineOf, topLevelOf } from '../x11/queries.ts';
import { everyWorkspace, frameOf } from './describe.ts';

/** Window managers obey a pager as they obey the person, but second-guess an app. */
const fromPager = 2;
const iconic = 3;
const below = 1;
const siblingAndStackMode = 0x60;
const staticGravity = 10;
const allFourSides = 0xf00;
const placeAndSize: (keyof Rect)[][] = [
  ['x', 'y'],
  ['width', 'height'],
];
const maximized = ['_NET_WM_STATE_MAXIMIZED_VERT', '_NET_WM_STATE_MAXIMIZED_HORZ'];
/** A window manager may decline, so the caller looks at the scene for what came of a request. */
const obeyMs = 1_000;

async function request(x: Connection, window: number, name: string, data: number[]): Promise<void> {
  x.client.SendClientMessage(x.root, window, await x.atom(name), 32, data);
  await x.sync();
}

export async function lowerBeneath(x: Connection, window: number, sibling: number): Promise<void> {
  const [supported, restack] = await Promise.all([
    readNumbers(x, x.root, '_NET_SUPPORTED'),
    x.atom('_NET_RESTACK_WINDOW'),
  ]);
  if (supported.includes(restack))
    return request(x, window, '_NET_RESTACK_WINDOW', [fromPager, sibling, below]);
  // xfwm4 knows only the ICCCM's way, in which an app asks for its own window.
  const event = {
    name: 'ConfigureRequest',
    parent: x.root,
    wid: window,
    sibling,
    stackMode: below,
    mask: siblingAndStackMode,
  };
  x.client.SendEvent(x.root, 0, x11.eventMask.SubstructureRedirect | x11.eventMask.SubstructureNotify, event);
  await x.sync();
}

async function setMaximized(x: Connection, window: number, on: boolean): Promise<void> {
  const isDone = async (): Promise<boolean> => {
    const states = await readAtoms(x, window, '_NET_WM_STATE');
    return maximized.every((state) => states.includes(state) === on);
  };
  if (await isDone()) return;
  const before = await outlineOf(x, window);
  const atoms = await Promise.all(maximized.map((state) => x.atom(state)));
  await request(x, window, '_NET_WM_STATE', [Number(on), ...atoms, fromPager]);
  await poll(async () => (await isDone()) && !isDeepStrictEqual(await outlineOf(x, window), before), obeyMs);
}

async function setFrame(x: Connection, window: number, wanted: Rect): Promise<void> {
  await setMaximized(x, window, false);
  const [outline, frame] = await Promise.all([outlineOf(x, window), frameOf(x, window)]);
  const differs = (rect: Rect, sides: (keyof Rect)[]): boolean =>
    sides.some((side) => Math.round(rect[side]) !== frame[side]);
  const toChange = placeAndSize.filter((sides) => differs(wanted, sides));
  if (toChange.length === 0) return;
  const withShadow = placeAndSize
    .flat()
    .map((side) => Math.round(wanted[side]) + outline[side] - frame[side]);
  const flags = staticGravity | allFourSides | (fromPager << 12);
  await request(x, window, '_NET_MOVERESIZE_WINDOW', [flags, ...withShadow]);
  // The size and the place change apart, and either may stop short of what was asked.
  let last = frame;
  await poll(async () => {
    const [previous, now] = [last, (last = await frameOf(x, window))];
    return toChange.every((sides) => differs(now, sides)) && isDeepStrictEqual(now, previous);
  }, obeyMs);
}

async function activate(x: Connection, window: number): Promise<void> {
  await request(x, window, '_NET_ACTIVE_WINDOW', [fromPager, await x.time()]);
  await poll(async () => {
    const stacking = await readNumbers(x, x.root, '_NET_CLIENT_LIST_STACKING');
    return stacking.includes(window) && (await activeWindow(x)) === window;
  }, obeyMs);
}

async function isMinimized(x: Connection, window: number): Promise<boolean> {
  return (await readAtoms(x, window, '_NET_WM_STATE')).includes('_NET_WM_STATE_HIDDEN');
}

async function isShown(x: Connection, window: number): Promise<boolean> {
  return !(await isMinimized(x, window)) && isViewable(await attributesOf(x, window));
}

/** Openbox flies a window away to minimize it. Until its frame is off the screen, it is not at its own place. */
async function letLand(x: Connection, window: number): Promise<void> {
  const frame = await topLevelOf(x, window);
  if (frame !== window) await poll(async () => !isViewable(await attributesOf(x, frame)), obeyMs);
}

async function minimize(x: Connection, window: number): Promise<void> {
  await request(x, window, 'WM_CHANGE_STATE', [iconic]);
  if (await poll(() => isMinimized(x, window), obeyMs)) await letLand(x, window);
}

/** Window managers focus what they un-minimize, so the person's window gets the focus back afterwards. */
async function restore(x: Connection, window: number): Promise<void> {
  if (await isShown(x, window)) return;
  await letLand(x, window);
  const [person, home, [workspace = 0], [ownWorkspace]] = await Promise.all([
    activeWindow(x),
    outlineOf(x, window),
    readNumbers(x, x.root, '_NET_CURRENT_DESKTOP'),
    readNumbers(x, window, '_NET_WM_DESKTOP'),
  ]);
  if (ownWorkspace !== everyWorkspace) await request(x, window, '_NET_WM_DESKTOP', [workspace, fromPager]);
  if (await isMinimized(x, window)) await activate(x, window);
  await poll(() => isShown(x, window), obeyMs);
  if (person && person !== window) await activate(x, person);
  // Some window managers fly the window back to its place.
  await poll(async () => isDeepStrictEqual(await outlineOf(x, window), home), obeyMs);
}

export async function arrange(x: Connection, window: number, change: WindowChange): Promise<void> {
  await attributesOf(x, window);
  switch (change.type) {
    case 'frame':
      return setFrame(x, window, change.frame);
    case 'maximize':
      return setMaximized(x, window, true);
    case 'restore':
      return restore(x, window);
    case 'activate':
      return activate(x, window);
    case 'close':
      return request(x, window, '_NET_CLOSE_WINDOW', [await x.time(), fromPager]);
    case 'minimize':
      return minimize(x, window);
  }
}
