import { z } from 'zod';
import { type Call, Ignored, method, property, setProperty } from './dbus/call.ts';

export const registry = 'org.a11y.atspi.Registry';
export const rootPath = '/org/a11y/atspi/accessible/root';
export const nullPath = '/org/a11y/atspi/null';

/** A bus name and an object path. */
export const Reference = z.tuple([z.string(), z.string()]);
export type Reference = z.infer<typeof Reference>;

const Text = z.string();
const Count = z.number();
const Accepted = z.boolean();
const Attributes = z.record(Text, Text);

const About = z.object({
  Name: Text,
  Description: Text,
  ChildCount: Count,
  AccessibleId: Text.optional(),
  Attributes: Attributes.optional(),
});
export type About = z.infer<typeof About>;

export const interfacePrefix = 'org.a11y.atspi.';

function call<T>(name: string, answer: z.ZodType<T>, signature = '', ...body: unknown[]): Call<T> {
  return method(interfacePrefix + name, answer, signature, ...body);
}

function read<T>(owner: string, name: string, answer: z.ZodType<T>): Call<T> {
  return property(interfacePrefix + owner, name, answer);
}

/** A call that takes only integers, and is encoded once for all of them. */
function withIntegers<T>(
  name: string,
  answer: z.ZodType<T>,
  count: number,
): (...integers: number[]) => Call<T> {
  const blank = call(name, answer, 'i'.repeat(count), ...Array.from({ length: count }, () => 0));
  return (...integers) => ({ ...blank, integers });
}

const [onScreen, inWindow] = [0, 1];
const Extents = z.tuple([Count, Count, Count, Count]);
const anywhere = 6;

export const application = {
  toolkitName: read('Application', 'ToolkitName', Text),
  toolkitVersion: read('Application', 'Version', Text),
  directAddress: call('Application.GetApplicationBusAddress', Text),
  registerEvent: (event: string, app: string) =>
    call('Registry.RegisterEvent', Ignored, 'sass', event, [], app),
};

export const accessible = {
  kind: call('Accessible.GetRole', Count),
  flags: call('Accessible.GetState', z.array(Count)),
  interfaces: call('Accessible.GetInterfaces', z.array(Text)),
  /** Crashes Qt apps. */
  about: method('org.freedesktop.DBus.Properties.GetAll', About, 's', `${interfacePrefix}Accessible`),
  name: read('Accessible', 'Name', Text),
  description: read('Accessible', 'Description', Text),
  id: read('Accessible', 'AccessibleId', Text),
  childCount: read('Accessible', 'ChildCount', Count),
  parent: read('Accessible', 'Parent', Reference),
  children: call('Accessible.GetChildren', z.array(Reference)),
  childAt: withIntegers('Accessible.GetChildAtIndex', Reference, 1),
  index: call('Accessible.GetIndexInParent', Count),
  attributes: call('Accessible.GetAttributes', Attributes),
  relations: call('Accessible.GetRelationSet', z.array(z.tuple([Count, z.array(Reference)]))),
};

export const component = {
  extents: call('Component.GetExtents', Extents, 'u', onScreen),
  extentsInWindow: call('Component.GetExtents', Extents, 'u', inWindow),
  containsInWindow: (x: number, y: number) =>
    call('Component.Contains', Accepted, 'iiu', Math.floor(x), Math.floor(y), inWindow),
  childAtPoint: (x: number, y: number) =>
    call('Component.GetAccessibleAtPoint', Reference, 'iiu', Math.floor(x), Math.floor(y), onScreen),
  grabFocus: call('Component.GrabFocus', Accepted),
  scrollIntoView: call('Component.ScrollTo', Accepted, 'u', anywhere),
};

export const action = {
  count: read('Action', 'NActions', Count),
  /** Not translated, unlike the names that GetActions gives. */
  names: Array.from({ length: 10 }, (_, index) => call('Action.GetName', Text, 'i', index)),
  keyBinding: call('Action.GetKeyBinding', Text, 'i', 0),
  perform: (index: number) => call('Action.DoAction', Accepted, 'i', index),
};

export const text = {
  length: read('Text', 'CharacterCount', Count),
  /** Empty in GTK 4. */
  whole: call('Text.GetText', Text, 'ii', 0, -1),
  upTo: (end: number) => call('Text.GetText', Text, 'ii', 0, end),
  caret: read('Text', 'CaretOffset', Count),
  selectionCount: call('Text.GetNSelections', Count),
  selection: {
    ...call('Text.GetSelection', Count, 'i', 0),
    decode: (reply) => z.tuple([Count, Count]).parse([reply.value(), reply.value()]),
  } satisfies Call<[number, number]>,
  moveCaret: (offset: number) => call('Text.SetCaretOffset', Accepted, 'i', offset),
  addSelection: (start: number, end: number) => call('Text.AddSelection', Accepted, 'ii', start, end),
  setSelection: (start: number, end: number) => call('Text.SetSelection', Accepted, 'iii', 0, start, end),
  replace: (content: string) => call('EditableText.SetTextContents', Accepted, 's', content),
  insert: (offset: number, content: string, length: number) =>
    call('EditableText.InsertText', Accepted, 'isi', offset, content, length),
  delete: (start: number, end: number) => call('EditableText.DeleteText', Accepted, 'ii', start, end),
};

export const value = {
  current: read('Value', 'CurrentValue', Count),
  minimum: read('Value', 'MinimumValue', Count),
  maximum: read('Value', 'MaximumValue', Count),
  set: (number: number) => setProperty(`${interfacePrefix}Value`, 'CurrentValue', 'd', number),
};

export const selection = {
  count: read('Selection', 'NSelectedChildren', Count),
  first: call('Selection.GetSelectedChild', Reference, 'i', 0),
  add: (index: number) => call('Selection.SelectChild', Accepted, 'i', index),
  clear: call('Selection.ClearSelection', Accepted),
};

export const table = {
  rowCount: read('Table', 'NRows', Count),
  columnCount: read('Table', 'NColumns', Count),
  cellAt: withIntegers('Table.GetAccessibleAt', Reference, 2),
  rowOf: (index: number) => call('Table.GetRowAtIndex', Count, 'i', index),
  columnOf: (index: number) => call('Table.GetColumnAtIndex', Count, 'i', index),
  columnHeader: (column: number) => call('Table.GetColumnHeader', Reference, 'i', column),
  selectedRows: call('Table.GetSelectedRows', z.array(Count)),
  unselectRow: (row: number) => call('Table.RemoveRowSelection', Accepted, 'i', row),
  selectRow: (row: number) => call('Table.AddRowSelection', Accepted, 'i', row),
};
