import { Failure } from '../../base/failure.ts';
import { Modifier, namedKeys, type NamedKey } from '../../desktop/input.ts';
import type { Desktop } from '../../desktop/port.ts';

export interface Chord {
  modifiers: Modifier[];
  /** A `NamedKey`, or the one character that the key types. */
  key: string;
}

/** What Codex, X11 and the DOM call each key. `delete` is the Mac's key, which erases backwards. */
const otherNames: Partial<Record<NamedKey, string>> = {
  control: 'ctrl ctl control_l control_r ControlLeft ControlRight ⌃',
  alt: 'option opt alt_l alt_r AltLeft AltRight ⌥',
  shift: 'shift_l shift_r ShiftLeft ShiftRight ⇧',
  meta: 'cmd command super win windows super_l super_r meta_l meta_r MetaLeft MetaRight ⌘',
  return: 'enter',
  space: 'spacebar',
  escape: 'esc',
  backspace: 'delete',
  forward_delete: 'del kp_delete',
  insert: 'ins kp_insert',
  menu: 'ContextMenu',
  left: 'ArrowLeft kp_left',
  right: 'ArrowRight kp_right',
  up: 'ArrowUp kp_up',
  down: 'ArrowDown kp_down',
  home: 'kp_home',
  end: 'kp_end',
  page_up: 'prior pgup kp_prior kp_page_up',
  page_down: 'next pgdn kp_next kp_page_down',
  kp_add: 'kp_plus',
  kp_subtract: 'kp_minus',
  kp_equal: 'kp_equals',
};

// prettier-ignore
const punctuation = {
  '+': 'plus', '-': 'minus hyphen', '=': 'equal equals', ',': 'comma', '.': 'period dot', '/': 'slash',
  '\\': 'backslash', ';': 'semicolon', ':': 'colon', "'": 'apostrophe quote', '"': 'quotedbl',
  '`': 'grave backquote backtick', '~': 'asciitilde tilde', '!': 'exclam', '?': 'question', '@': 'at',
  '#': 'numbersign', $: 'dollar', '%': 'percent', '^': 'asciicircum', '&': 'ampersand', '*': 'asterisk',
  _: 'underscore', '|': 'bar', '<': 'less', '>': 'greater', '(': 'parenleft', ')': 'parenright',
  '[': 'bracketleft', ']': 'bracketright', '{': 'braceleft', '}': 'braceright',
};

const whitespace = new Map<string, NamedKey>([
  [' ', 'space'],
  ['\t', 'tab'],
  ['\n', 'return'],
  ['\r', 'return'],
]);

/** `Page_Down`, `PageDown` and `page down` are one name. So are `Numpad1` and `KP_1`, and `KeyA` and `a`. */
function simplify(name: string): string {
  return name
    .toLowerCase()
    .replace(/[\s_]/g, '')
    .replace(/^numpad/, 'kp')
    .replace(/^(?:key(?=[a-z]$)|digit(?=\d$))/, '');
}

const keysByName = new Map([
  ...namedKeys.map((key) => [simplify(key), key] as const),
  ...Object.entries({ ...otherNames, ...punctuation }).flatMap(([key, names]) =>
    names.split(' ').map((name) => [simplify(name), key] as const),
  ),
]);

function isCharacter(text: string): boolean {
  return /^[^\p{Cc}\p{Cs}]$/u.test(text);
}

function keyOf(name: string, platform: Desktop['platform']): string | undefined {
  const simple = simplify(name);
  if (['mod', 'controlormeta', 'cmdorctrl'].includes(simple))
    return platform === 'macos' ? 'meta' : 'control';
  return whitespace.get(name) ?? keysByName.get(simple) ?? [simple, name.trim()].find(isCharacter);
}

function invalid(reason: string): Failure {
  return new Failure(
    'invalid_arguments',
    // Only the first line is logged, and what was given may be text that was meant to be typed.
    `That is no key or chord.\n${reason} Give one key, after any modifiers (ctrl, alt, shift, cmd) joined by "+": "Return", "ctrl+s", ` +
      '"shift+Tab", "Page_Down", "F5", "ctrl++". To enter text, use type_text.',
  );
}

/** Reads xdotool-style key syntax, in any letter case. */
export function parseChord(source: string, platform: Desktop['platform']): Chord {
  // A plus sign at the very end is the key itself.
  const keys = (source.trim() || source).split(/\+(?!$)/).map((name) => {
    const key = keyOf(name, platform);
    if (key === undefined) throw invalid(`There is no key called ${JSON.stringify(name.slice(0, 40))}.`);
    return key;
  });
  const key = keys.pop();
  const held = Modifier.array().safeParse(keys);
  if (key === undefined || !held.success) throw invalid('Only modifiers can come before the last key.');
  return { modifiers: [...new Set(held.data)].filter((modifier) => modifier !== key), key };
}
