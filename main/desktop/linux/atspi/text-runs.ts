import type { RawNode } from '../../tree.ts';
import { text } from './calls.ts';
import type { Element } from './element.ts';
import { controls } from './roles.ts';
import { embedded, plain } from './text.ts';

const namedByText = new Set(['cell', 'columnheader', 'rowheader', 'heading', 'listitem']);

/**
 * Firefox has no elements for static text: it lies in the parent, between the marks of the children. This makes a
 * node of each run, under the index of the child that follows it.
 */
export async function textRuns(element: Element, parent: RawNode): Promise<Map<number, RawNode>> {
  const runs = new Map<number, RawNode>();
  if (element.app.family !== 'gecko' || controls.has(parent.role) || ['table', 'row'].includes(parent.role))
    return runs;
  const isSaid = parent.name && namedByText.has(parent.role) && (await element.childCount()) === 0;
  if (isSaid || !(await element.can('Text'))) return runs;
  const content = (await element.askIfAble(text.whole)) ?? '';
  const states = parent.states.filter((state) => state === 'offscreen' || state === 'hidden');
  for (const [index, run] of content.split(embedded).entries()) {
    // Within a paragraph, a run that is only a space keeps two words apart.
    if (!(parent.role === 'paragraph' ? run : run.trim())) continue;
    const node = {
      handle: `${parent.handle} run${index}`,
      role: 'text',
      name: plain(run),
      states: [...states],
    };
    runs.set(index, { ...node, ...(parent.frame && { frame: parent.frame }), actions: [], children: [] });
  }
  return runs;
}

export function isTextRun(handle: string): boolean {
  return / run\d+$/.test(handle);
}
