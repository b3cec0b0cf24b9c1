import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isFailure } from '../../main/base/failure.ts';
import type { RawNode } from '../../main/desktop/tree.ts';
import { matchLocator, needlessFor } from '../../main/observe/locator/match.ts';
import { parseLocator } from '../../main/observe/locator/syntax.ts';
import { atLeast } from '../support/seed.ts';

function node(role: string, name = '', more: Partial<RawNode> = {}): RawNode {
  return { handle: `${role}:${name}`, role, name, states: [], actions: [], children: [], ...more };
}

function row(customer: string, more: Partial<RawNode> = {}): RawNode {
  const cell = node('cell', '', { handle: `cell ${customer}`, children: [node('text', customer)] });
  const edit = node('button', 'Edit', { handle: `edit ${customer}`, children: [node('text', 'Edit')] });
  return node('row', '', { handle: `row ${customer}`, children: [cell, edit], ...more });
}

const form = node('window', 'Orders', {
  children: [
    node('text', 'Search'),
    node('searchbox', 'Search', { placeholder: 'Name or number' }),
    node('button', 'Search'),
    node('button', 'Save', { description: 'Write to disk', testId: 'save' }),
    node('button', 'Save  As…', { states: ['disabled'] }),
    node('checkbox', 'Wrap', { states: ['checked'] }),
    node('checkbox', 'Bold'),
    node('option', 'Red'),
    node('menu', 'File', { states: ['hidden'], children: [node('button', 'Save all')] }),
    node('table', '', { children: [row('Ada'), row('Bo'), row('Cy', { states: ['offscreen'] })] }),
  ],
});

function find(source: string, root = form): string[] {
  return matchLocator(parseLocator(source), [root]).map(({ handle }) => handle);
}

const refusal = expect.objectContaining({ code: 'invalid_arguments' });

describe('matching', () => {
  test('a control with no name and no text goes by its tooltip', () => {
    const icon = node('button', '', { description: 'Match case' });
    expect(find(`getByRole('button', { name: 'match' })`, icon)).toEqual([icon.handle]);
    expect(find(`getByRole('button', { name: 'disk' })`)).toEqual([]);
  });

  test.each([
    [`getByRole('dialog').getByRole('button', { name: 'OK' }).first()`, false],
    [`getByRole('cell', { name: 'A1' })`, true],
    [`getByText('Total')`, true],
    [`getByRole('dialog').filter({ hasText: 'Total' })`, true],
  ])('whether %s needs the cells of a grid is %s', (source, needsCells) => {
    expect(!needlessFor(parseLocator(source))?.includes('cells')).toBe(needsCells);
  });

  test.each([
    [`getByRole('button', { name: 'save' })`, ['button:Save', 'button:Save  As…']],
    [`page.getByRole("button", { "name": \`Save\`, exact: true });`, ['button:Save']],
    [`getByRole('button', { name: 'Save As…', exact: true })`, ['button:Save  As…']],
    [`getByRole('button', { name: /^s.*e$/gi })`, ['button:Save']],
    [`getByRole('button', { name: 'Save', disabled: false })`, ['button:Save']],
    [`getByRole('checkbox', { checked: true })`, ['checkbox:Wrap']],
    [`getByRole('textbox')`, ['searchbox:Search']],
    [`getByRole('listitem')`, ['option:Red']],
    [`getByRole('row', { name: 'Bo Edit', exact: true })`, ['row Bo']],
    [`getByRole('row', { name: 'cy' }).getByRole('button')`, ['edit Cy']],
    [`getByText('Ada')`, ['cell Ada']],
    [`getByText('Ada Edit')`, ['row Ada']],
    [`getByText('Wrap')`, ['checkbox:Wrap']],
    [`getByText('Save all')`, []],
    [`getByText('Edit').nth(1)`, ['edit Bo']],
    [`getByText('Edit').nth(-2)`, ['edit Bo']],
    [`getByText('Edit').nth(3)`, []],
    [`getByText('Edit').nth(-4)`, []],
    [`getByLabel('Search')`, ['searchbox:Search']],
    [`getByLabel('Save', { exact: true })`, ['button:Save']],
    [`getByPlaceholder('number')`, ['searchbox:Search']],
    [`getByTitle('disk')`, ['button:Save']],
    [`getByTestId('save')`, ['button:Save']],
    [`getByTestId('sav')`, []],
    [`getByRole('row').filter({ hasText: 'edit', hasNotText: /Ada|Cy/ })`, ['row Bo']],
    [`getByRole('row').filter({ has: page.getByText('Bo') })`, ['row Bo']],
    [`getByRole('row').filter({ hasNot: getByText('Bo'), visible: true })`, ['row Ada']],
    [`getByRole('row').filter({ has: getByRole('table').getByText('Bo') })`, []],
    [`getByRole('button').and(getByTitle('disk'))`, ['button:Save']],
    [`getByRole('row').last().or(getByRole('checkbox').first())`, ['checkbox:Wrap', 'row Cy']],
  ])('%s', (source, handles) => {
    expect(find(source)).toEqual(handles);
  });

  test('runs of a sentence read as it is shown, while neighbours outside one stay apart', () => {
    const texts = (...names: string[]) => ({ children: names.map((name) => node('text', name)) });
    const sentence = node('paragraph', '', texts('Pay $', '42', ' ', 'now', '.'));
    const root = node('group', '', { children: [sentence, node('generic', '', texts('7', '8'))] });
    expect(find(`getByText('Pay $42 now.', { exact: true })`, root)).toEqual([sentence.handle]);
    expect(find(`getByText('42')`, root)).toEqual(['text:42']);
    expect(find(`getByText('78')`, root)).toEqual([]);
  });

  test('a regular expression that would run for years is refused', () => {
    const root = node('text', `${'a'.repeat(80)}!`);
    expect(() => find('getByText(/^(a+)+$/)', root)).toThrow(refusal);
    expect(find('getByText(/^a+!$/)', root)).toHaveLength(1);
  });

  test('a tree of 60,000 nodes is searched, however wide or deep', () => {
    const wide = node('table', '', { children: Array.from({ length: 12_000 }, (_, at) => row(`C${at}.`)) });
    expect(find(`getByRole('row').filter({ has: getByText('c11999.') }).getByRole('button')`, wide)).toEqual([
      'edit C11999.',
    ]);
    let deep = node('button', 'Bottom');
    for (let depth = 0; depth < 30_000; depth++)
      deep = node('group', '', { children: [node('text', 'filler'), deep] });
    expect(find(`getByRole('group').filter({ hasText: 'bottom' }).getByText('bottom')`, deep)).toEqual([
      'button:Bottom',
    ]);
  });

  const { tree } = fc.letrec<{ tree: RawNode }>((tie) => ({
    tree: fc
      .tuple(
        fc.constantFrom('group', 'list', 'button'),
        fc.constantFrom('', 'one', 'Two', 'one two'),
        fc.oneof({ maxDepth: 4 }, fc.constant([]), fc.array(tie('tree'), { maxLength: 4 })),
      )
      .map(([role, name, children]) => node(role, name, { children })),
  }));
  const below = (root: RawNode): RawNode[] => root.children.flatMap((child) => [child, ...below(child)]);

  test('chains and filters agree with a plain walk of any tree', async () => {
    await fc.assert(
      fc.property(tree, (root) => {
        const all = [root, ...below(root)];
        const positions = (nodes: RawNode[]) => nodes.map((each) => all.indexOf(each));
        const found = (source: string) => positions(matchLocator(parseLocator(source), [root]));
        const lists = all.filter(({ role }) => role === 'list');
        const isButton = ({ role }: RawNode) => role === 'button';
        expect(found(`getByRole('list').getByRole('button')`)).toEqual(
          positions(all.filter((each) => isButton(each) && lists.some((list) => below(list).includes(each)))),
        );
        expect(found(`getByRole('list').filter({ has: getByRole('button') })`)).toEqual(
          positions(lists.filter((list) => below(list).some(isButton))),
        );
        expect(found(`getByRole('list').filter({ hasText: 'TWO' })`)).toEqual(
          positions(lists.filter((list) => [list, ...below(list)].some(({ name }) => /two/i.test(name)))),
        );
      }),
    );
  });
});

describe('syntax', () => {
  test.each([
    '',
    '#save',
    'button.primary',
    '//button[@id="save"]',
    `locator('css=button')`,
    `page.locator('button').first()`,
    'first()',
    `getByRole('button').click()`,
    `getByRole('button', { colour: 'red' })`,
    `getByRole('button').nth('1')`,
    `getByRole('row').filter({ has: 'Ada' })`,
    `getByText(process.exit(1))`,
    'getByText(`${1}`)',
    `getByText('a'); getByText('b')`,
    `getByText('a')['first']()`,
    `getByText(${'('.repeat(900)}`,
  ])('refuses %j and shows what works', (source) => {
    expect(() => parseLocator(source)).toThrow(refusal);
    expect(() => parseLocator(source)).toThrow(`getByRole('button', { name: 'Save' })`);
  });

  test('any quoted text is found again', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), (text) => {
        const name = `<${text}>`;
        expect(find(`getByText(${JSON.stringify(name)})`, node('text', name))).toHaveLength(1);
      }),
    );
  });

  test('any jumble of its tokens is parsed or refused', async () => {
    const token = fc.constantFrom(
      ...`getByRole( getByText( .filter( .nth( .or( ) ) { } has: 'a' /a/ -1 , page.`.split(' '),
    );
    await fc.assert(
      fc.property(fc.array(token), (tokens) => {
        try {
          return parseLocator(tokens.join('')).steps.length > 0;
        } catch (error) {
          return isFailure(error, 'invalid_arguments');
        }
      }),
      atLeast(2000),
    );
  });
});
