import * as fc from 'fast-check';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parseJsonc, setJsonc } from '../../main/base/jsonc.ts';
import { parseToml, setToml } from '../../main/clients/toml.ts';

const name = fc.string({ unit: 'grapheme', maxLength: 6 }).filter((key) => key !== '__proto__');
const leaf = fc.oneof(fc.string({ unit: 'grapheme' }), fc.integer(), fc.boolean(), fc.array(fc.string()));
const table = (value: fc.Arbitrary<unknown>) =>
  fc.dictionary(name, value, { maxKeys: 3, noNullPrototype: true });
const servers = table(table(leaf));

/** Every character of the original is still there, in order. */
function onlyAdds(before: string, after: string) {
  let position = 0;
  return before.split('').every((character) => (position = after.indexOf(character, position) + 1) > 0);
}

describe('a JSON edit', () => {
  test('only adds to any document', async () => {
    await fc.assert(
      fc.property(servers, leaf, fc.constantFrom('', '\t', '    '), (others, value, indent) => {
        const before = JSON.stringify({ servers: others, last: 1 }, undefined, indent);
        const after = setJsonc(before, ['servers', 'offhand', 'args'], value);
        expect(JSON.parse(after)).toEqual({ servers: { ...others, offhand: { args: value } }, last: 1 });
        expect(onlyAdds(before, after)).toBe(true);
      }),
    );
  });

  test.for([
    ['{\n  "a": [1,2] // one, two\n}', '{\n  "a": [1,2], // one, two\n  "b": 2\n}'],
    ['{\r\n\t"a": 1,\r\n}\r\n', '{\r\n\t"a": 1,\r\n\t"b": 2\r\n}\r\n'],
    ['{ /* none */ }', '{ /* none */ \n  "b": 2\n}'],
    ['// nothing yet', '// nothing yet\n{\n  "b": 2\n}\n'],
    ['\uFEFF{"b": 0, "b": 1}', '\uFEFF{"b": 0, "b": 2}'],
  ])('keeps the look of %j', ([before, after]) => {
    expect(setJsonc(before!, ['b'], 2)).toBe(after);
    expect(parseJsonc(after!)).toHaveProperty('b', 2);
  });
});

describe('a TOML edit', () => {
  test('only adds to any document', async () => {
    await fc.assert(
      fc.property(servers, leaf, (others, value) => {
        const before = stringify({ servers: others });
        const after = setToml(setToml(before, ['servers', 'offhand', 'args'], value), ['notify'], value);
        expect(parseToml(after)).toEqual({ servers: { ...others, offhand: { args: value } }, notify: value });
        expect(onlyAdds(before, after)).toBe(true);
      }),
    );
  });

  test.for([
    ['[s.o]\nk = [\n  "#", # one\n] # why\nz = 1\n', '[s.o]\nk = 2 # why\nz = 1\n'],
    ['[s."o"]\r\na = 1\r\n\r\n# next\r\n[t]\r\n', '[s."o"]\r\na = 1\r\nk = 2\r\n\r\n# next\r\n[t]\r\n'],
    ['p = """\n[s.o]\nk = 1\n"""', 'p = """\n[s.o]\nk = 1\n"""\n\n[s.o]\nk = 2\n'],
    ['[s]\no.a = 1\n', '[s]\no.a = 1\no.k = 2\n'],
    ['s = { x = { a = 1 } }\n', 's = { x = { a = 1 }, o = { k = 2 } }\n'],
    ['\uFEFFbig = 9007199254740993\n', '\uFEFFbig = 9007199254740993\n\n[s.o]\nk = 2\n'],
  ])('finds its place in %j', ([before, after]) => {
    expect(setToml(before!, ['s', 'o', 'k'], 2)).toBe(after);
  });
});
