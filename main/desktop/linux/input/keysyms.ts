import x11 from 'x11';
import { Failure } from '../../../base/failure.ts';

const unicodeBase = 0x1000000;

/** The named keys whose X name is not their own with capitals, as `Page_Up` and `KP_Add` are. */
const xNames: Record<string, string> = {
  control: 'Control_L',
  alt: 'Alt_L',
  shift: 'Shift_L',
  meta: 'Super_L',
  space: 'space',
  backspace: 'BackSpace',
  forward_delete: 'Delete',
};

export function keysymOfCharacter(character: string): number {
  const code = character.codePointAt(0) ?? 0;
  return code < 0x100 ? code : unicodeBase + code;
}

/** For a named key or a single character. */
export function keysymOfKey(key: string): number {
  if (/^.$/su.test(key)) return keysymOfCharacter(key);
  const name = xNames[key] ?? key.replace(/^kp|(?<=^|_)./g, (letters) => letters.toUpperCase());
  const keysym = x11.keySyms[`XK_${name}`]?.code;
  if (keysym === undefined) throw new Failure('invalid_arguments', `X11 has no key named "${key}".`);
  return keysym;
}
