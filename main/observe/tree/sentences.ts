// Styled words and links split a sentence into runs, each a node of its own.
import type { RawNode } from '../../desktop/tree.ts';
import { identityOf } from './roles.ts';

export function flowsInto(parent: RawNode, run: RawNode, next: RawNode): boolean {
  return parent.role === 'paragraph' || /\s$/.test(run.name) || /^[\s.,;:!?)]/.test(next.name);
}

/** Markup around some words of a paragraph, such as a subscript or a span with an id. */
export function isSpan(parent: RawNode, node: RawNode): boolean {
  const wrapsText = ({ role, name, actions, children }: RawNode): boolean =>
    role === 'generic' &&
    !name &&
    !actions.includes('press') &&
    children.length > 0 &&
    children.every((child) => child.role === 'text' || wrapsText(child));
  return parent.role === 'paragraph' && wrapsText(node);
}

function textOfRun(run: RawNode): string {
  return run.role === 'generic' ? run.children.map(textOfRun).join('') : identityOf(run);
}

export function textOfRuns(runs: RawNode[]): string {
  return runs.map(textOfRun).join('').trim();
}

/** The runs of each sentence that the node's children share between them. */
export function sentencesIn(parent: RawNode): RawNode[][] {
  const sentences: RawNode[][] = [];
  let last: RawNode | undefined;
  for (const child of parent.children) {
    const run = child.role === 'text' || child.role === 'link' || isSpan(parent, child) ? child : undefined;
    if (last && run && flowsInto(parent, last, run)) sentences.at(-1)?.push(run);
    else if (run) sentences.push([run]);
    last = run;
  }
  return sentences.filter((runs) => runs.length > 1 && runs.some(({ role }) => role !== 'link'));
}

/** The children that follow the run before them without a space, as "42" follows "$". */
export function unspacedRuns(parent: RawNode): RawNode[] {
  return sentencesIn(parent).flatMap((runs) => {
    const texts = runs.map(textOfRun);
    return runs.filter((_, at) => /\S$/.test(texts[at - 1] ?? '') && /^\S/.test(texts[at] ?? ''));
  });
}
