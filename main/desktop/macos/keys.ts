import { Failure } from '../../base/failure.ts';
import type { Modifier, NamedKey } from '../input.ts';
import type { Layout, Snapshot } from './protocol.ts';

// prettier-ignore
const codes: Record<NamedKey, number> = {
  control: 59, alt: 58, shift: 56, meta: 55,
  return: 36, tab: 48, space: 49, escape: 53, backspace: 51, forward_delete: 117, insert: 114, caps_lock: 57,
  menu: 110, left: 123, right: 124, up: 126, down: 125, home: 115, end: 119, page_up: 116, page_down: 121,
  f1: 122, f2: 120, f3: 99, f4: 118, f5: 96, f6: 97, f7: 98, f8: 100, f9: 101, f10: 109,
  f11: 103, f12: 111, f13: 105, f14: 107, f15: 113, f16: 106, f17: 64, f18: 79, f19: 80, f20: 90,
  kp_0: 82, kp_1: 83, kp_2: 84, kp_3: 85, kp_4: 86, kp_5: 87, kp_6: 88, kp_7: 89, kp_8: 91, kp_9: 92,
  kp_add: 69, kp_subtract: 78, kp_multiply: 67, kp_divide: 75, kp_decimal: 65, kp_equal: 81, kp_enter: 76,
};
const codesByName = new Map(Object.entries(codes));
const namesByCode = new Map([...codesByName].map(([name, code]) => [code, name]));

const modifierFlags: Record<Modifier, number> = {
  shift: 0x20000,
  control: 0x40000,
  alt: 0x80000,
  meta: 0x100000,
};
const keypadFlag = 0x200000;
const functionFlag = 0x800000;

export function flagsOf(modifiers: Modifier[]): number {
  return modifiers.reduce((flags, modifier) => flags | modifierFlags[modifier], 0);
}

export function isNamedKey(key: string): boolean {
  return codesByName.has(key);
}

export interface Stroke {
  code: number;
  flags: number;
  /** For a character that no key of the layout types. */
  text?: string;
}

/** The flags that a real keyboard sets for the key. Apps match shortcuts against them. */
function ownFlags(name: string): number {
  if (name.startsWith('kp_')) return keypadFlag;
  if (/^(left|right|up|down)$/.test(name)) return keypadFlag | functionFlag;
  return /^(f\d+|home|end|page_\w+|forward_delete|insert)$/.test(name) ? functionFlag : 0;
}

function findIn(layout: Layout, character: string, withCommand: boolean): Stroke | undefined {
  // Some layouts move their letters while Command is held.
  const levels: [string[], Modifier[]][] = [
    [withCommand ? layout.command : layout.plain, []],
    [layout.shift, ['shift']],
    [layout.option, ['alt']],
    [layout.shiftOption, ['shift', 'alt']],
  ];
  for (const [characters, modifiers] of levels) {
    const code = characters.findIndex((typed, index) => typed === character && !namesByCode.has(index));
    if (code !== -1) return { code, flags: flagsOf(modifiers) };
  }
  return undefined;
}

/** `layouts` holds the one in use, then the Latin one that shortcuts fall back on. */
export function strokeOf(key: string, modifiers: Modifier[], layouts: Layout[]): Stroke {
  const held = flagsOf(modifiers);
  const code = codesByName.get(key);
  if (code !== undefined) return { code, flags: held | ownFlags(key) };

  const isShortcut = modifiers.some((modifier) => modifier !== 'shift');
  for (const layout of isShortcut ? layouts : layouts.slice(0, 1)) {
    const stroke = findIn(layout, key, modifiers.includes('meta'));
    if (stroke) return { code: stroke.code, flags: held | stroke.flags };
  }
  if (!isShortcut) return { code: 0, flags: held, text: held ? key.toUpperCase() : key };
  throw new Failure(
    'invalid_arguments',
    `No key of the keyboard layout in use types ${JSON.stringify(key)}, so it cannot be part of a shortcut.`,
  );
}

/** What AppKit stores for a menu shortcut whose key is no character. */
const menuCharacters = new Map([
  ['\b', 'backspace'],
  ['\x7f', 'backspace'],
  ['\r', 'return'],
  ['\t', 'tab'],
  ['\x1b', 'escape'],
  [' ', 'space'],
  ['\uf700', 'up'],
  ['\uf701', 'down'],
  ['\uf702', 'left'],
  ['\uf703', 'right'],
]);

/** A menu item's chord, in `press_key` syntax. */
export function shortcutOf({ texts, numbers }: Snapshot): string | undefined {
  const character = texts.AXMenuItemCmdChar ?? '';
  const key =
    namesByCode.get(numbers.AXMenuItemCmdVirtualKey ?? -1) ??
    menuCharacters.get(character) ??
    character.toLowerCase();
  const bits = numbers.AXMenuItemCmdModifiers ?? 0;
  // Bit 16 stands for the Globe key, which `press_key` cannot hold.
  if (!key || bits & 16) return undefined;
  const modifiers = [!(bits & 8) && 'cmd', bits & 4 && 'ctrl', bits & 2 && 'alt', bits & 1 && 'shift'];
  return [...modifiers.filter(Boolean), key].join('+');
}
