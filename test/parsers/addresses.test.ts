import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isFailure } from '../../main/base/failure.ts';
import { isReadable, webAddress } from '../../main/desktop/page/addresses.ts';
import { atLeast } from '../support/seed.ts';

test.each([
  ['example.com/a?b', 'https://example.com/a?b'],
  ['example.com:8443', 'https://example.com:8443/'],
  ['localhost:3000', 'http://localhost:3000/'],
  [' 127.0.0.1/x ', 'http://127.0.0.1/x'],
  ['HTTP://Example.com', 'http://example.com/'],
  ['about:blank', 'about:blank'],
])('%j means %s', (input, url) => {
  expect(webAddress(input)).toBe(url);
});

test('however an address is spelled, it leads to the web or is refused', async () => {
  const part = fc.constantFrom(
    ...'file: FI\tLE: chrome: view-source: blob: about: http: data: // / \\ blank settings a.b @ # \n \0'.split(
      ' ',
    ),
    ' ',
  );
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 6 }), (parts) => {
      try {
        return /^(https?:\/\/|data:|about:blank$)/.test(webAddress(parts.join('')));
      } catch (error) {
        return isFailure(error, 'invalid_arguments', 'access_denied');
      }
    }),
    atLeast(5_000),
  );
});

test.each([
  ['https://example.com/', true, true],
  ['file:///opt/app/index.html', false, true],
  ['app://bundle/index.html', false, true],
  ['chrome://password-manager/passwords', false, false],
  ['chrome-extension://abc/popup.html', false, false],
  ['blob:chrome-extension://abc/1', false, false],
  ['devtools://devtools/bundled/inspector.html', false, false],
])('%s can be read in a throwaway browser: %s, in an attached app: %s', (url, own, attached) => {
  expect([isReadable(url, { attached: false }), isReadable(url, { attached: true })]).toEqual([
    own,
    attached,
  ]);
});
