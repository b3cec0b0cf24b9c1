import { z } from 'zod';
import type { Application } from './application.ts';
import { interfacePrefix, Reference } from './calls.ts';
import { type Call, method, unanswered } from './dbus/call.ts';
import { Element, type Facts } from './element.ts';
import { controls, roleOf } from './roles.ts';
import { Flags, kinds } from './vocabulary.ts';

/** What an app told of all its elements at once, by path. It serves the one read that asked for it. */
export type Snapshot = Map<string, Facts>;

const Text = z.string();
const Count = z.number();
const Item = z.tuple([
  Reference,
  z.unknown(),
  Reference,
  Count,
  Count,
  z.array(Text),
  Text,
  Count,
  Text,
  z.array(Count),
]);

const getItems: Call<Snapshot> = {
  method: { interface: `${interfacePrefix}Cache`, member: 'GetItems' },
  // A page of 10,000 rows takes a browser seconds.
  patienceMs: 15_000,
  async decode(reply) {
    const snapshot: Snapshot = new Map();
    const families = new Map<string, Reference[]>();
    const childrenOf = (path: string): Reference[] =>
      families.get(path) ?? families.set(path, []).get(path) ?? [];
    const sharedInterfaces = new Map<string, string[]>();
    await reply.forEach((item) => {
      const parsed = Item.safeParse(item);
      if (!parsed.success) return;
      const [self, , [, parent], index, ChildCount, interfaces, Name, kind, Description, flags] = parsed.data;
      const key = interfaces.join();
      if (!sharedInterfaces.has(key)) sharedInterfaces.set(key, interfaces);
      if (index >= 0) childrenOf(parent)[index] = self;
      snapshot.set(self[1], {
        kind: kinds[kind] ?? 'unknown',
        flags: new Flags(flags),
        interfaces: sharedInterfaces.get(key),
        // The count is negative where the app would rather not list the children.
        about: ChildCount < 0 ? undefined : { Name, Description, ChildCount },
        children: ChildCount > 0 ? childrenOf(self[1]) : undefined,
      });
    });
    return snapshot;
  },
};

/** A control or a row is quicker to ask about than the whole app is. */
export async function holdsLittle(element: Element): Promise<boolean> {
  const role = await roleOf(element, { parentRole: 'generic', inCombo: false });
  return controls.has(role) || ['row', 'cell', 'listitem', 'heading'].includes(role);
}

/** Qt answers with nothing, and GTK 4 with only what has been asked about. */
export async function takeSnapshot(app: Application): Promise<Snapshot | undefined> {
  if (app.family === 'qt' || app.family === 'gtk4') return undefined;
  return app.ask('/org/a11y/atspi/cache', getItems).catch(unanswered);
}

const Subtree = z.array(z.tuple([Reference, z.object({ Name: Text, ChildCount: Count })]));
const anything = [[0, 0], 1, [], 1, [0, 0, 0, 0], 1, [], 1, false];
const getTree = method(`${interfacePrefix}Collection.GetTree`, Subtree, '(aiia{ss}iaiiasib)as', anything, [
  'Name',
  'ChildCount',
]);
const inert = Flags.of('visible', 'enabled');

/**
 * A row far down a page, with the names and the shape of all that is in it from one call. The app's own list of
 * its elements misses what a page added while it loaded.
 */
export async function withSubtree(row: Element): Promise<Element> {
  const items = row.isKnown ? undefined : await row.askIfAble(getTree);
  if (!items) return row;
  const snapshot: Snapshot = new Map();
  const openSlots: Reference[][] = [];
  const kindsInOrder = await Promise.all(items.map(([[, path]]) => new Element(row.app, path).kind()));
  // The items come in reading order.
  for (const [index, [reference, { Name, ChildCount }]] of items.entries()) {
    const kind = kindsInOrder[index];
    const children: Reference[] = [];
    openSlots.pop()?.push(reference);
    for (let slot = 0; slot < Math.min(ChildCount, items.length); slot++) openSlots.push(children);
    const flags = kind === 'static' || kind === 'table cell' ? inert : undefined;
    snapshot.set(reference[1], { kind, flags, children, about: { Name, Description: '', ChildCount } });
  }
  // The app counts the children that it leaves out, and then the rest would hang under the wrong parents.
  return openSlots.length > 0 ? row : new Element(row.app, row.path, snapshot);
}
