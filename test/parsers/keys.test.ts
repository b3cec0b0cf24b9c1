import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseChord } from '../../main/act/keyboard/keys.ts';
import { isFailure } from '../../main/base/failure.ts';
import { Modifier, namedKeys } from '../../main/desktop/input.ts';
import { atLeast } from '../support/seed.ts';

test.each([
  ['Return', [], 'return'],
  ['ctrl+S', ['control'], 's'],
  [' Cmd + Shift + z ', ['meta', 'shift'], 'z'],
  ['super+win+option+KeyA', ['meta', 'alt'], 'a'],
  ['delete', [], 'backspace'],
  ['BackSpace', [], 'backspace'],
  ['del', [], 'forward_delete'],
  ['forwarddelete', [], 'forward_delete'],
  ['Page_Down', [], 'page_down'],
  ['Prior', [], 'page_up'],
  ['KP_Enter', [], 'kp_enter'],
  ['Numpad7', [], 'kp_7'],
  ['alt+ArrowLeft', ['alt'], 'left'],
  ['ctrl+plus', ['control'], '+'],
  ['ctrl++', ['control'], '+'],
  ['+', [], '+'],
  ['_', [], '_'],
  ['cmd+comma', ['meta'], ','],
  ['shift', [], 'shift'],
  ['ctrl+Shift_L', ['control'], 'shift'],
  [' ', [], 'space'],
  ['É', [], 'é'],
  ['😀', [], '😀'],
])('reads %j', (source, modifiers, key) => {
  expect(parseChord(source, 'linux')).toEqual({ modifiers, key });
});

test('mod is Command on macOS and Control elsewhere', () => {
  expect(parseChord('mod+a', 'macos').modifiers).toEqual(['meta']);
  expect(parseChord('mod+a', 'linux').modifiers).toEqual(['control']);
});

test.each(['', 'hello', 'ctrl+', 'a+b', 'f99', 'ctrl+a ctrl+c', 'constructor', '\u0007'])(
  'refuses %j',
  (source) => {
    expect(() => parseChord(source, 'linux')).toThrow(expect.objectContaining({ code: 'invalid_arguments' }));
  },
);

test('any chord survives being written out, in either letter case', async () => {
  const keys = fc.constantFrom(...namedKeys.slice(4), ...'az09+-_,é'.split(''));
  await fc.assert(
    fc.property(fc.shuffledSubarray(Modifier.options), keys, fc.boolean(), (modifiers, key, upper) => {
      const source = [...modifiers, key].join('+');
      expect(parseChord(upper ? source.toUpperCase() : source, 'linux')).toEqual({ modifiers, key });
    }),
  );
});

test('any text gives a named key, one character or a refusal', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary', maxLength: 3 }), (source) => {
      let key: string;
      try {
        ({ key } = parseChord(source, 'macos'));
      } catch (error) {
        return isFailure(error, 'invalid_arguments');
      }
      return /^.$/su.test(key) || namedKeys.some((name) => name === key);
    }),
    atLeast(2000),
  );
});
