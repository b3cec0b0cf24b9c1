import * as fc from 'fast-check';
import type { RawNode, State } from '../../main/desktop/tree.ts';
import type { Snapshot } from '../../main/session/states.ts';

let handles = 0;

export function node(role: string, name = '', more: Partial<RawNode> = {}, ...children: RawNode[]): RawNode {
  return { handle: `h${handles++}`, role, name, states: [], actions: [], children, ...more };
}

const window = {
  id: 1,
  pid: 1,
  title: 'Title',
  frame: { x: 0, y: 0, width: 100, height: 100 },
  kind: 'normal',
  modal: false,
  visibility: 'shown',
} as const;

export function snapshotOf(...children: RawNode[]): Snapshot {
  return {
    desk: { serial: 1, kind: 'person', desktop: undefined as never },
    app: { pid: 1, name: 'App', id: 'app', aliases: [] },
    window,
    parts: [{ window, truncated: false, root: node('window', '', {}, ...children) }],
  };
}

export const hostileText = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.constantFrom(
    '"\n[1] button "OK',
    '\ndelivered, applied: click',
    '\u2028+ [2] dialog',
    '\\',
    '\r- [3]',
    '',
  ),
);

const roles = [
  'generic',
  'group',
  'text',
  'paragraph',
  'button',
  'checkbox',
  'textbox',
  'link',
  'row',
  'cell',
  'table',
  'img',
];
const states: State[] = ['checked', 'disabled', 'selected', 'focused'];

export const forest = fc.letrec<{ tree: RawNode; forest: RawNode[] }>((tie) => ({
  forest: fc.array(tie('tree'), { maxLength: 4 }),
  tree: fc
    .tuple(
      fc.constantFrom(...roles),
      hostileText,
      fc.option(hostileText, { nil: undefined }),
      fc.subarray(states),
      fc.oneof({ maxDepth: 3 }, fc.constant([]), tie('forest')),
    )
    .map(([role, name, value, states, children]) => node(role, name, { value, states }, ...children)),
})).forest;
