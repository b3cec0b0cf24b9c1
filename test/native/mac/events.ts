import { contains, translate, type Point } from '../../../main/base/geometry.ts';
import type { Window } from './app.ts';
import type { Mac } from './mac.ts';

// prettier-ignore
const eventTypes: Record<number, string> = {
  1: 'leftDown', 2: 'leftUp', 3: 'rightDown', 4: 'rightUp', 5: 'moved', 6: 'leftDragged', 7: 'rightDragged',
  10: 'keyDown', 11: 'keyUp', 22: 'wheel', 25: 'otherDown', 26: 'otherUp', 27: 'otherDragged',
};

/** A Quartz event or a focus record, as it was posted. */
export interface Posted {
  type: string;
  channel: 'postToPid' | 'SkyLight' | 'cghidEventTap' | 'record';
  pid?: number;
  flags?: number;
  location?: Point;
  windowLocation?: Point;
  fields?: Record<number, number>;
  key?: number;
  text?: string;
  wheel?: object;
  window?: number;
  bytes?: Buffer;
}

function click(window: Window | undefined, point: Point) {
  const element = window?.element.at(point);
  if (element?.setters.AXFocused) element.setters.AXFocused(true);
  else element?.actions.AXPress?.();
}

function type(mac: Mac, event: Posted) {
  const app = event.pid ? mac.apps.find(({ pid }) => pid === event.pid) : mac.front;
  const window = app === mac.front ? app.windows[0] : app?.believesActive ? app.keyWindow : undefined;
  const isShortcut = event.flags! & 0x140000;
  const text = event.text ?? mac.layouts[0]![event.flags! & 0x20000 ? 2 : 0]?.[event.key!];
  if (text && !isShortcut) window?.firstResponder?.setters.AXSelectedText?.(text);
}

export function postEvent(mac: Mac, raw: any) {
  const event: Posted = { ...raw, type: eventTypes[raw.type] };
  mac.posted.push(event);
  if (event.type === 'keyDown') type(mac, event);
  if (event.channel === 'cghidEventTap') {
    mac.disturbances.push('used the real input');
    mac.tap(raw);
    if (event.key !== undefined) return;
    mac.pointer = event.location!;
    const under = mac.windows.find(({ onScreen, frame }) => onScreen && contains(frame, mac.pointer));
    if (event.type === 'leftUp') click(under, mac.pointer);
  } else if (event.type === 'leftUp') {
    // An app goes by the window's number and the point within it.
    const window = mac.windows.find(({ id, app }) => id === event.fields![51] && app.pid === event.pid);
    if (window && event.windowLocation) click(window, translate(event.windowLocation, window.frame));
  }
}

export function postRecord(mac: Mac, { pid, bytes: encoded }: any) {
  const bytes = Buffer.from(encoded, 'base64');
  const activation = bytes[0x8a] === 1 ? 'activate' : 'deactivate';
  const kind = { 0x0d: activation, 1: 'makeKey1', 2: 'makeKey2' }[bytes[0x08]!]!;
  const window = bytes.readUInt32LE(0x3c);
  mac.posted.push({ type: kind, channel: 'record', pid, window, bytes });
  const app = mac.apps.find((running) => running.pid === pid)!;
  if (app === mac.person.app) mac.disturbances.push(`told the person's app to ${kind}`);
  if (kind === 'makeKey2') app.keyWindow = app.windows.find(({ id }) => id === window);
  else if (kind !== 'makeKey1') app.believesActive = kind === 'activate';
}

function level(characters: string) {
  // The key codes of an ANSI keyboard's four rows.
  // prettier-ignore
  const codes = [
    18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 12, 13, 14, 15, 17, 16, 32, 34, 31, 35,
    0, 1, 2, 3, 5, 4, 38, 40, 37, 41, 6, 7, 8, 9, 11, 45, 46, 43, 47, 44,
  ];
  const keypad = { 67: '*', 69: '+', 75: '/', 83: '1', 84: '2', 49: ' ' };
  return { ...keypad, ...Object.fromEntries(codes.map((code, index) => [code, characters[index]])) };
}

/** What each key code types, by Carbon's modifier bits: 1 for Command, 2 for Shift. */
function layout(plain: string, shift: string, command = plain): Record<number, Record<number, string>> {
  return { 0: level(plain), 1: level(command), 2: level(shift) };
}

const qwerty = '1234567890qwertyuiopasdfghjkl;zxcvbnm,./';
export const layouts = {
  us: layout(qwerty, '!@#$%^&*()QWERTYUIOPASDFGHJKL:ZXCVBNM<>?'),
  french: layout('&é"\'(§è!çàazertyuiopqsdfghjklmwxcvbn,;:=', '1234567890AZERTYUIOPQSDFGHJKLMWXCVBN?./+'),
  russian: layout(
    '1234567890йцукенгшщзфывапролджячсмитьбю/',
    '!"№%:,.;()ЙЦУКЕНГШЩЗФЫВАПРОЛДЖЯЧСМИТЬБЮ?',
    qwerty,
  ),
};
