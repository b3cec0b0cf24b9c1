import type { RawNode, State, TreeRequest } from '../../desktop/tree.ts';
import { dateParts } from '../tree/date-parts.ts';
import type { Locator, Query, RoleStates, Step, TextPattern } from './syntax.ts';
import { LocatorIndex, type Entry } from './text-index.ts';

/** Roles that a query for another role finds too, since toolkits disagree about them. */
const alsoMatches = new Map([
  ['listitem', 'option'],
  ['textbox', 'searchbox'],
  ['cell', 'gridcell'],
  ['img', 'image'],
  ['image', 'img'],
]);

// prettier-ignore
const namedByContent = new Set([
  'button', 'cell', 'checkbox', 'columnheader', 'gridcell', 'heading', 'link', 'listitem', 'menuitem',
  'menuitemcheckbox', 'menuitemradio', 'option', 'radio', 'row', 'rowheader', 'switch', 'tab', 'tooltip', 'treeitem',
]);
// prettier-ignore
const fields = new Set([
  'checkbox', 'combobox', 'listbox', 'meter', 'progressbar', 'radio', 'searchbox', 'slider', 'spinbutton',
  'switch', 'textbox',
]);
const neverCells = new Set([...fields, 'button', 'dialog', 'link', 'menuitem', 'tab']);
const neverLabelled = new Set(['text', 'label', 'caption', 'heading', 'paragraph', 'document', 'window']);
const properties = { placeholder: 'placeholder', title: 'description', test_id: 'testId' } as const;
const roleStates = ['checked', 'disabled', 'selected', 'expanded', 'pressed'] as const satisfies State[];

/** A date field is one field, though each of its parts repeats its label. */
function fieldsAmong(entries: Entry[]): Entry[] {
  const dates = entries.filter(({ node }) => dateParts(node));
  const inDate = ({ position }: Entry): boolean =>
    dates.some((date) => position > date.position && position < date.end);
  return entries.filter((entry) => dates.includes(entry) || (fields.has(entry.node.role) && !inDate(entry)));
}

function hasRole({ role, states }: RawNode, wanted: string, wantedStates: RoleStates): boolean {
  if (role !== wanted && role !== alsoMatches.get(wanted)) return false;
  return roleStates.every(
    (state) => (wantedStates[state] ?? states.includes(state)) === states.includes(state),
  );
}

/** How many of the entries, which are in document order, come before `position`. */
function countBefore(entries: Entry[], position: number): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((entries[middle]?.position ?? position) < position) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The candidates below any of the scopes, each once. */
function inside(candidates: Entry[], scopes: Entry[], { orSelf }: { orSelf: boolean }): Entry[] {
  let covered = 0;
  return scopes.flatMap(({ position, end }) => {
    if (end <= covered) return [];
    covered = end;
    return candidates.slice(
      countBefore(candidates, orSelf ? position : position + 1),
      countBefore(candidates, end),
    );
  });
}

function inOrder(entries: Entry[]): Entry[] {
  return [...new Set(entries)].sort((a, b) => a.position - b.position);
}

/** A run of text is no element: when it is all that a button or a cell says, that element is meant. */
function elementOf(entry: Entry): Entry {
  for (let at: Entry | undefined = entry; at?.from === entry.from && at.to === entry.to; at = at.parent) {
    if (namedByContent.has(at.node.role)) return at;
    if (at.node.role !== 'text' && at.node.role !== 'generic') break;
  }
  return entry;
}

class Matcher {
  readonly #index: LocatorIndex;
  /** Each step's matches in the whole tree, since `has` asks again for every candidate. */
  readonly #found = new Map<Step, Entry[]>();

  constructor(roots: RawNode[]) {
    this.#index = new LocatorIndex(roots);
  }

  run({ steps }: Locator, scope?: Entry): Entry[] {
    let current = scope && [scope];
    for (const step of steps) current = this.#apply(step, current, scope);
    return current ?? [];
  }

  #apply(step: Step, current: Entry[] | undefined, scope: Entry | undefined): Entry[] {
    const entries = current ?? this.#index.entries;
    switch (step.type) {
      case 'nth':
        return entries.slice(step.index, step.index + 1 || undefined);
      case 'or':
        return inOrder([...entries, ...this.run(step.locator, scope)]);
      case 'and': {
        const others = new Set(this.run(step.locator, scope));
        return entries.filter((entry) => others.has(entry));
      }
      case 'visible':
        return entries.filter(({ node }) => node.states.includes('offscreen') !== step.wanted);
      case 'has':
        return entries.filter((entry) => this.run(step.locator, entry).length > 0 === step.wanted);
      case 'has_text': {
        const hits = this.#once(step, () => this.#showing(step.pattern));
        return entries.filter(
          ({ position, end }) => countBefore(hits, end) > countBefore(hits, position) === step.wanted,
        );
      }
      default: {
        const all = this.#once(step, () => this.#query(step));
        const found = current ? inside(all, current, { orSelf: step.type === 'text' }) : all;
        // A "Search" button beside a "Search" field is named by its own text, not by a label.
        const labelled = step.type === 'label' ? fieldsAmong(found) : [];
        return labelled.length > 0 ? labelled : found;
      }
    }
  }

  #query(query: Query): Entry[] {
    const index = this.#index;
    switch (query.type) {
      case 'role': {
        const fits = ({ node }: Entry): boolean => hasRole(node, query.role, query.states);
        if (!query.name) return index.entries.filter(fits);
        return index.select(query.name, (entry, tests) => {
          const { name, role, description } = entry.node;
          if (!fits(entry)) return false;
          if (name) return tests.matches(name);
          const hasContent = namedByContent.has(role) && entry.to > entry.from;
          return hasContent ? tests.contentMatches(entry) : tests.matches(description ?? '');
        });
      }
      case 'text': {
        const hits = this.#showing(query.pattern);
        const smallest = hits.filter(({ end }, at) => (hits[at + 1]?.position ?? end) >= end);
        return inOrder(smallest.map(elementOf));
      }
      case 'label':
        return index.select(
          query.pattern,
          ({ node }, tests) => !neverLabelled.has(node.role) && tests.matches(node.name || undefined),
        );
      default: {
        const property = properties[query.type];
        return index.select(query.pattern, ({ node }, tests) => tests.matches(node[property]));
      }
    }
  }

  #showing(pattern: TextPattern): Entry[] {
    return this.#index.select(pattern, (entry, tests) => {
      const { name, value } = entry.node;
      return tests.contentMatches(entry) || tests.matches(name || undefined) || tests.matches(value);
    });
  }

  #once(step: Step, find: () => Entry[]): Entry[] {
    const found = this.#found.get(step) ?? find();
    this.#found.set(step, found);
    return found;
  }
}

/** The parts of a tree that cannot change what the locator finds. */
export function needlessFor({ steps }: Locator): TreeRequest['needless'] {
  const seeksControl = (step: Step): boolean =>
    step.type === 'nth' || (step.type === 'role' && neverCells.has(step.role));
  return steps.every(seeksControl) ? ['hidden', 'cells'] : ['hidden'];
}

/** Every node that the locator finds, in document order. Hidden nodes never match; off-screen ones do. */
export function matchLocator(locator: Locator, roots: RawNode[]): RawNode[] {
  return new Matcher(roots).run(locator).map(({ node }) => node);
}
