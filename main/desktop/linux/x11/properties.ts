import type { Property } from 'x11';
import { type Connection, ignoreRefusal } from './connection.ts';

const anyType = 0;
const wholeValue = 0x1fffffff;
const latin1Type = 31;

/** What a PropertyNotify event tells. */
export const propertyState = { written: 0, deleted: 1 };

/** A property that is not set has type 0 and no data. */
export async function readProperty(x: Connection, window: number, name: string): Promise<Property> {
  const atom = await x.atom(name);
  return x.ask((client, reply) => client.GetProperty(0, window, atom, anyType, 0, wholeValue, reply));
}

export function numbersIn({ data }: Property): number[] {
  return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
}

export function textIn({ type, data }: Property): string {
  return data.toString(type === latin1Type ? 'latin1' : 'utf8');
}

export async function readNumbers(x: Connection, window: number, name: string): Promise<number[]> {
  return numbersIn(await readProperty(x, window, name));
}

/** Reads and deletes in one step. */
export async function takeNumbers(x: Connection, window: number, atom: number): Promise<number[]> {
  return numbersIn(
    await x.ask((client, reply) => client.GetProperty(1, window, atom, anyType, 0, wholeValue, reply)),
  );
}

export async function readText(x: Connection, window: number, name: string): Promise<string> {
  return textIn(await readProperty(x, window, name));
}

export async function readAtoms(x: Connection, window: number, name: string): Promise<string[]> {
  const atoms = await readNumbers(x, window, name);
  return Promise.all(atoms.filter(Boolean).map((atom) => x.atomName(atom)));
}

/** Undefined while none runs. */
export async function windowManagerName(x: Connection): Promise<string | undefined> {
  const [window] = await readNumbers(x, x.root, '_NET_SUPPORTING_WM_CHECK');
  return window ? readText(x, window, '_NET_WM_NAME').catch(ignoreRefusal) : undefined;
}

export async function selectionOwner(x: Connection, name: string): Promise<number> {
  const selection = await x.atom(name);
  return x.ask((client, reply) => client.GetSelectionOwner(selection, reply));
}

export async function hasCompositor(x: Connection): Promise<boolean> {
  return (await selectionOwner(x, '_NET_WM_CM_S0')) !== 0;
}
