import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { limits } from '../../main/base/limits.ts';
import { flatten } from '../../main/base/trees.ts';
import type { RawNode } from '../../main/desktop/tree.ts';
import { changeList, setBaseline } from '../../main/observe/outline/change-list.ts';
import { diff } from '../../main/observe/outline/diff.ts';
import { listing, type ListingOptions } from '../../main/observe/outline/listing.ts';
import { outlineOf } from '../../main/observe/outline/outline.ts';
import { describe as lineOf } from '../../main/observe/outline/render.ts';
import { textPage } from '../../main/observe/tree/text.ts';
import { Session } from '../../main/session/session.ts';
import { forest, hostileText, node, snapshotOf } from './trees.ts';

async function read(nodes: RawNode[], options?: ListingOptions, session = new Session('test')) {
  const state = session.states.add(snapshotOf(...nodes), options?.query);
  return (await listing(session, state, options)).split('\n').slice(1);
}

const at = (x: number, y: number) => ({ frame: { x, y, width: 10, height: 10 } });

describe('a window as text', () => {
  test('drops wrappers, repeats and empty nodes', async () => {
    const save = node('button', '', {}, node('img'), node('text', 'Save'));
    const field = [node('text', 'Name:'), node('textbox', 'Name', { value: 'Sam' })];
    expect(
      await read([
        node('generic', '', {}, save, node('separator'), node('text', ' ')),
        node('group', '', {}, ...field),
      ]),
    ).toEqual(['[1] button "Save"', '[2] textbox "Name" value="Sam"']);
  });

  test('puts native widgets in reading order', async () => {
    const keys = [
      node('button', '2', at(20, 21)),
      node('button', '7', at(0, 0)),
      node('button', '1', at(0, 22)),
    ];
    expect(await read(keys)).toEqual(['[1] button "7"', '[2] button "1"', '[3] button "2"']);
  });

  test('reads a row as one line, and counts the rows that are out of view', async () => {
    const cells = ['Pear', '3', 'Plum', '5'].map((name, n) =>
      node('cell', name, { cell: { row: n >> 1, column: n % 2 } }),
    );
    expect(
      await read([
        node('table', '', { rows: { first: 1, last: 2, total: 667 } }, ...cells),
        node('generic', '', { omitted: 4 }),
      ]),
    ).toEqual([
      '[1] table, rows 1-2 of 667',
      ' [2] row "Pear | 3"',
      ' [3] row "Plum | 5"',
      '4 more out of view: use query or scroll.',
    ]);
  });

  test('keeps the place of an empty cell between others, and drops an empty row', async () => {
    const row = (...names: string[]) => node('row', '', {}, ...names.map((name) => node('cell', name)));
    expect(await read([row('', 'Refund', '', '500', ''), row('', '')])).toEqual([
      '[1] row "Refund |  | 500"',
    ]);
  });

  test("never shows a password field's value, or what is inside it", async () => {
    const field = node('textbox', 'PIN', { states: ['password'], value: '1234' }, node('text', '1234'));
    expect(await read([field])).toEqual(['[1] textbox "PIN" password']);
  });

  test('keeps every control exactly once', async () => {
    await fc.assert(
      fc.property(forest, (nodes) => {
        const controls = (all: RawNode[]) =>
          all.filter(({ role }) => ['button', 'checkbox', 'textbox', 'link'].includes(role));
        const shown = flatten(outlineOf(snapshotOf(...nodes)).items).map((item) => item.node);
        expect(controls(shown)).toEqual(controls(flatten(nodes)));
      }),
    );
  });

  test('lets no screen text start a line, and gives each line its own index', async () => {
    await fc.assert(
      fc.asyncProperty(forest, async (nodes) => {
        const lines = (await read(nodes)).flatMap((line) => line.split(/[\r\u2028\u2029\u0085]/));
        expect(lines.map((line) => Number(/^ *\[(\d+)\] [a-z]+/.exec(line)?.[1]))).toEqual(
          lines.map((_, n) => n + 1),
        );
        expect(lines).toHaveLength(flatten(outlineOf(snapshotOf(...nodes)).items).length);
      }),
    );
  });

  test('gives a button that is alone in a toolbar of its name one line', async () => {
    expect(await read([node('toolbar', 'Styles', {}, node('button', 'Styles'))])).toEqual([
      '[1] button "Styles"',
    ]);
  });

  test('lets other work run while it reads a very long page', async () => {
    const row = (n: number) => node('row', '', {}, node('cell', `${n}`), node('cell', 'paid'));
    const rows = Array.from({ length: 1_000 }, (_, n) => row(n));
    let hasRun = false;
    setImmediate(() => (hasRun = true));
    const lines = await read([node('document', 'Long', {}, node('table', '', {}, ...rows))]);
    expect(hasRun).toBe(true);
    expect(lines.slice(2)).toEqual(rows.map((_, n) => `  [${n + 3}] row "${n} | paid"`));
  });

  test('pages a huge window within the limit, losing no line', async () => {
    const session = new Session('test');
    const state = session.states.add(
      snapshotOf(...Array.from({ length: 900 }, (_, n) => node('button', `${n} ${'x'.repeat(200)}`))),
    );
    const names: number[] = [];
    for (let offset: number | undefined = 0; offset !== undefined;) {
      const text = await listing(session, state, { offset });
      expect(text.length).toBeLessThan(limits.resultCharacters);
      names.push(...[...text.matchAll(/button "(\d+)/g)].map((match) => Number(match[1])));
      offset = Number(/offset (\d+)\.$/.exec(text)?.[1]) || undefined;
    }
    expect(names).toEqual(Array.from({ length: 900 }, (_, n) => n));
  });
});

describe('changes', () => {
  const linesOf = (nodes: RawNode[]) =>
    new Map(
      flatten(outlineOf(snapshotOf(...nodes)).items).map((item) => [
        item.node.handle,
        lineOf({ ...item, states: item.states.filter((state) => state !== 'focused') }),
      ]),
    );

  /** The same elements, with some removed and some renamed. */
  const edit = (nodes: RawNode[], dice: Iterator<number>): RawNode[] =>
    nodes.flatMap((one) => {
      const roll = dice.next().value ?? 9;
      return roll === 0
        ? []
        : { ...one, name: roll === 1 ? `${one.name}!` : one.name, children: edit(one.children, dice) };
    });

  test('applied to what the client had, they give what is there now', async () => {
    await fc.assert(
      fc.property(forest, forest, fc.array(fc.nat(5), { maxLength: 60 }), (before, added, dice) => {
        const after = [...edit(before, dice.values()), ...added];
        const [known, now] = [linesOf(before), linesOf(after)];
        for (const { sign, row, focusOnly } of diff(snapshotOf(...before), snapshotOf(...after))) {
          const { handle } = row.item.node;
          expect(known.has(handle)).toBe(sign !== '+');
          if (!focusOnly) expect(known.get(handle)).not.toBe(now.get(handle));
          if (sign === '-') known.delete(handle);
          else known.set(handle, now.get(handle)!);
        }
        expect(known).toEqual(now);
      }),
    );
  });

  test('keep the indices, and name a removed dialog without its content', async () => {
    const session = new Session('test');
    const [box, dialog] = [node('checkbox', 'Wrap'), node('alertdialog', 'Sure?', {}, node('button', 'Yes'))];
    await read([box, dialog], {}, session);
    setBaseline(session, snapshotOf(box, dialog));

    expect(changeList(session, snapshotOf({ ...box, states: ['checked'] }, node('status', 'Saved')))).toEqual(
      ['~ [1] checkbox "Wrap" checked', '+ [4] status "Saved"', '- [2] alertdialog "Sure?"'],
    );
  });
});

test('the pages of a long text join up to exactly that text', async () => {
  await fc.assert(
    fc.property(hostileText, fc.nat(12_000), (piece, times) => {
      const whole = piece.repeat(times);
      let joined = '';
      for (let more = true; more;) {
        const page = textPage(whole, joined.length);
        expect(page.length).toBeLessThan(limits.resultCharacters);
        joined += JSON.parse(page.split('\n')[0]!);
        more = page.includes('\n');
      }
      expect(joined === whole).toBe(true);
    }),
    { numRuns: 30 },
  );
});
