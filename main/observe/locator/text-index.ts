import { createContext, Script } from 'node:vm';
import { Failure } from '../../base/failure.ts';
import type { RawNode } from '../../desktop/tree.ts';
import { unspacedRuns } from '../tree/sentences.ts';
import type { TextPattern } from './syntax.ts';

/** A displayed node. Its descendants are the entries after `position` and before `end`. */
export interface Entry {
  node: RawNode;
  parent: Entry | undefined;
  position: number;
  end: number;
  /** Where its content lies in the index's text. */
  from: number;
  to: number;
}

export interface TextTests {
  matches(text: string | undefined): boolean;
  /** Ask in document order: the search for a substring goes on from where it stopped. */
  contentMatches(entry: Entry): boolean;
}

const regexBudgetMs = 500;
const runWork = new Script('work()');
const workContext = createContext();

/** The `vm` module's timeout is the only thing that can interrupt a regular expression. */
function withinBudget(pattern: RegExp, work: () => void): void {
  try {
    runWork.runInContext(Object.assign(workContext, { work }), { timeout: regexBudgetMs });
  } catch {
    throw new Failure(
      'invalid_arguments',
      `${pattern} takes too long to match. Simplify it, or use a string.`,
    );
  } finally {
    Object.assign(workContext, { work: undefined });
  }
}

function normalize(text: string): string {
  return text
    .replace(/[\u200b\u00ad\ufffc]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Lower case of the same length, whatever stands around a letter, so that offsets hold in both. */
function fold(text: string): string {
  return text.replaceAll('İ', 'I').toLowerCase().replaceAll('ς', 'σ');
}

function ownText({ name, value }: RawNode): string {
  return normalize(value === undefined || value === name ? name : `${name} ${value}`);
}

/** A tree in document order, with all its text in one string, so that no node's content is built twice. */
export class LocatorIndex {
  readonly entries: Entry[] = [];
  readonly #text: string;
  /** The text while it is built: each node's own, and a space after it. */
  readonly #pieces: string[] = [];
  #length = 0;

  constructor(roots: RawNode[]) {
    const pending: ({ node: RawNode; parent?: Entry } | { finished: Entry })[] = roots
      .map((node) => ({ node }))
      .reverse();
    const unspaced = new Set<RawNode>();
    for (let next = pending.pop(); next; next = pending.pop()) {
      if ('finished' in next) this.#finish(next.finished);
      else if (!next.node.states.includes('hidden')) {
        const { node, parent } = next;
        if (parent && this.#length > parent.from && unspaced.has(node))
          this.#length -= this.#pieces.pop()?.length ?? 0;
        for (const run of unspacedRuns(node)) unspaced.add(run);
        const entry = { node, parent, position: this.entries.length, end: 0, from: this.#length, to: 0 };
        this.entries.push(entry);
        pending.push({ finished: entry });
        for (const child of node.children.toReversed()) pending.push({ node: child, parent: entry });
      }
    }
    this.#text = this.#pieces.join('');
  }

  /** The entries that `accepts` takes, given tests for the pattern. */
  select(pattern: TextPattern, accepts: (entry: Entry, tests: TextTests) => boolean): Entry[] {
    let selected: Entry[] = [];
    const tests = this.#testsFor(pattern);
    const work = (): void => void (selected = this.entries.filter((entry) => accepts(entry, tests)));
    if (pattern instanceof RegExp) withinBudget(pattern, work);
    else work();
    return selected;
  }

  /** A name usually repeats the children's text, so it counts as content only where they have none. */
  #finish(entry: Entry): void {
    const own = this.#length === entry.from ? ownText(entry.node) : '';
    if (own) this.#append(own);
    if (this.#length > 0 && this.#pieces.at(-1) !== ' ') this.#append(' ');
    entry.end = this.entries.length;
    entry.to = Math.max(entry.from, this.#length - 1);
  }

  #append(piece: string): void {
    this.#pieces.push(piece);
    this.#length += piece.length;
  }

  #testsFor(pattern: TextPattern): TextTests {
    if (pattern instanceof RegExp) return this.#testsFrom((text) => pattern.test(text));
    const wanted = normalize(pattern.text);
    if (pattern.exact) return this.#testsFrom((text) => text === wanted);

    const needle = fold(wanted);
    const haystack = fold(this.#text);
    let found = haystack.indexOf(needle);
    return {
      ...this.#testsFrom((text) => fold(text).includes(needle)),
      contentMatches({ from, to }) {
        if (found !== -1 && found < from) found = haystack.indexOf(needle, from);
        return found !== -1 && found + needle.length <= to;
      },
    };
  }

  #testsFrom(test: (text: string) => boolean): TextTests {
    return {
      matches: (text) => text !== undefined && test(normalize(text)),
      contentMatches: ({ from, to }) => test(this.#text.slice(from, to)),
    };
  }
}
