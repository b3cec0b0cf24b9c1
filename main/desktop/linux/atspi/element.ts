import { Failure } from '../../../base/failure.ts';
import type { Rect } from '../../../base/geometry.ts';
import type { Application, Memory } from './application.ts';
import {
  type About,
  accessible,
  component,
  interfacePrefix,
  nullPath,
  type Reference,
  rootPath,
} from './calls.ts';
import { type Call, unanswered } from './dbus/call.ts';
import { Flags, type Kind, kinds } from './vocabulary.ts';

/** What needs no asking, because it came with something else. */
export interface Facts {
  kind?: Kind;
  flags?: Flags;
  interfaces?: string[];
  about?: About;
  extents?: Rect;
  /** May have holes. */
  children?: Reference[];
  /** Stands in for the path, where the app makes a new object each time that it is asked. */
  identity?: string;
}

type Ability = 'Action' | 'Component' | 'EditableText' | 'Image' | 'Selection' | 'Table' | 'Text' | 'Value';

export function staleElement(): Failure {
  return new Failure('stale_element', 'That element is gone. Read the window again.');
}

/** GTK puts what it does not draw at the lowest integer, and Firefox gives a size of -1. */
function toRect([x, y, width, height]: [number, number, number, number]): Rect | undefined {
  return width < 0 || height < 0 || Math.min(x, y) < -(2 ** 30) ? undefined : { x, y, width, height };
}

/** An accessible object as one request sees it: each question goes to the app at most once. */
export class Element {
  readonly app: Application;
  readonly path: string;
  readonly facts: Facts;
  readonly #snapshot?: Map<string, Facts>;
  #kind?: Promise<Kind>;
  #flags?: Promise<Flags>;
  #about?: Promise<About>;
  #extents?: Promise<Rect | undefined>;
  #children?: Promise<Element[]>;

  constructor(app: Application, path: string, snapshot?: Map<string, Facts>, facts?: Facts) {
    this.app = app;
    this.path = path;
    this.#snapshot = snapshot;
    this.facts = facts ?? snapshot?.get(path) ?? {};
  }

  get handle(): string {
    return `${this.app.bus.id} ${this.app.name} ${this.facts.identity ?? this.path}`;
  }

  get isSheetCell(): boolean {
    return this.facts.identity !== undefined;
  }

  /** A snapshot has told of it. */
  get isKnown(): boolean {
    return this.facts.flags !== undefined;
  }

  get memory(): Memory {
    return this.app.memoryOf(this.path);
  }

  /** The same object, with nothing yet asked of it. */
  afresh(): Element {
    return new Element(this.app, this.path);
  }

  ask<T>(call: Call<T>): Promise<T> {
    return this.app.ask(this.path, call);
  }

  askIfAble<T>(call: Call<T>): Promise<T | undefined> {
    return this.ask(call).catch(unanswered);
  }

  kind(): Promise<Kind> {
    return (this.#kind ??= this.#readKind());
  }

  /** Rejects with `stale_element` when the element is gone. */
  flags(): Promise<Flags> {
    return (this.#flags ??= this.#readFlags());
  }

  about(): Promise<About> {
    return (this.#about ??= this.#readAbout());
  }

  /** Cheaper than `about`. */
  async name(): Promise<string> {
    return (this.facts.about ?? (await this.#about))?.Name ?? this.ask(accessible.name);
  }

  async attributes(): Promise<Record<string, string>> {
    return (await this.about()).Attributes ?? (await this.askIfAble(accessible.attributes)) ?? {};
  }

  async can(ability: Ability): Promise<boolean> {
    const known = this.facts.interfaces ?? (this.memory.interfaces ??= await this.ask(accessible.interfaces));
    return known.includes(interfacePrefix + ability);
  }

  /** In the toolkit's own coordinates. */
  extents(): Promise<Rect | undefined> {
    const known = this.facts.extents;
    const question = this.app.family === 'gtk4' ? component.extentsInWindow : component.extents;
    return (this.#extents ??= known ? Promise.resolve(known) : this.ask(question).then(toRect, unanswered));
  }

  async childCount(): Promise<number> {
    return (this.facts.about ?? (await this.#about))?.ChildCount ?? this.ask(accessible.childCount);
  }

  /** Never for a table that manages its own cells: a spreadsheet claims two billion. */
  children(): Promise<Element[]> {
    return (this.#children ??= this.#readChildren());
  }

  /** The children, if a snapshot has told of them all and they are this app's own. */
  knownChildren(): Element[] | undefined {
    const references = this.#knownReferences();
    if (!references?.every(([name]) => name === this.app.name)) return undefined;
    return references.map(([, path]) => new Element(this.app, path, this.#snapshot));
  }

  async childAt(index: number): Promise<Element | undefined> {
    return this.#adopt(this.facts.children?.[index] ?? (await this.askIfAble(accessible.childAt(index))));
  }

  /** Missing for a top-level window. Rejects for an element that has been taken out of its window. */
  async parent(): Promise<Element | undefined> {
    const remembered = this.app.isOffice && !this.isSheetCell ? this.memory.parent : undefined;
    const reference: Reference | undefined = remembered
      ? [this.app.name, remembered]
      : await this.askIfAble(accessible.parent);
    if (reference?.[1] === rootPath) return undefined;
    const parent = await this.follow(reference);
    if (!parent) throw staleElement();
    return parent;
  }

  /** The element that an answer refers to. Embedded web views belong to another process. */
  async follow(reference: Reference | undefined, facts?: Facts): Promise<Element | undefined> {
    if (!reference || reference[1] === nullPath) return undefined;
    const [name, path] = reference;
    if (name === this.app.name) return new Element(this.app, path, this.#snapshot, facts);
    const embedded = await this.app.bus.application(name).catch(() => undefined);
    return embedded && new Element(embedded, path);
  }

  async #adopt(reference: Reference | undefined): Promise<Element | undefined> {
    const child = await this.follow(reference);
    if (child?.app.isOffice) child.memory.parent = this.path;
    return child;
  }

  async #readKind(): Promise<Kind> {
    const known = this.facts.kind ?? this.memory.kind;
    if (known) return known;
    const kind = kinds[await this.ask(accessible.kind)] ?? 'unknown';
    // A field turns into a password field and back, and a GTK menu item into a menu.
    if (!['text', 'entry', 'password text', 'menu item'].includes(kind)) this.memory.kind = kind;
    return kind;
  }

  async #readFlags(): Promise<Flags> {
    const words = this.facts.flags ? undefined : await this.askIfAble(accessible.flags);
    const flags = words ? new Flags(words) : this.facts.flags;
    if (!flags || flags.has('defunct')) throw staleElement();
    return flags;
  }

  async #readAbout(): Promise<About> {
    if (this.facts.about) return this.facts.about;
    if (this.app.family !== 'qt') return this.ask(accessible.about);
    const [Name, Description, ChildCount] = await Promise.all([
      this.ask(accessible.name),
      this.ask(accessible.description),
      this.ask(accessible.childCount),
    ]);
    return { Name, Description, ChildCount };
  }

  #knownReferences(): Reference[] | undefined {
    const known = this.facts.children?.filter(Boolean) ?? [];
    return known.length === this.facts.about?.ChildCount ? known : undefined;
  }

  async #readChildren(): Promise<Element[]> {
    const references = this.#knownReferences() ?? (await this.ask(accessible.children));
    const children = await Promise.all(references.map((reference) => this.#adopt(reference)));
    return children.filter((child) => child !== undefined);
  }
}
