/** The part of the `x11` package that the driver uses. Field names are the package's. */
declare module 'x11' {
  import type { Socket } from 'node:net';

  /** Returning true marks an error as handled. */
  export type Reply<T> = (error: Error | null | undefined, value: T) => boolean;

  export interface Property {
    type: number;
    data: Buffer;
  }

  export interface Geometry {
    width: number;
    height: number;
    borderWidth: number;
  }

  export interface Attributes {
    mapState: number;
    overrideRedirect: number;
  }

  export interface SelectionRequest {
    name: 'SelectionRequest';
    time: number;
    requestor: number;
    selection: number;
    target: number;
    property: number;
  }

  export interface RawEvent {
    name: `XIRaw${'KeyPress' | 'KeyRelease' | 'ButtonPress' | 'ButtonRelease' | 'Motion'}`;
    seq: number;
    /** The keycode or the button. */
    detail: number;
    deviceId: number;
  }

  export type XEvent =
    | SelectionRequest
    | { name: 'SelectionClear'; time: number }
    | { name: 'SelectionNotify'; requestor: number; target: number; property: number }
    | { name: 'PropertyNotify'; wid: number; atom: number; time: number; state: number }
    | { name: 'ClientMessage'; wid: number; message_type: number; data: number[] }
    | { name: 'ConfigureNotify'; wid: number; width: number; height: number }
    | { name: 'CreateNotify'; wid: number; overrideRedirect: boolean }
    | { name: 'MapNotify' | 'UnmapNotify' | 'DestroyNotify' | 'ReparentNotify'; wid: number }
    | { name: 'DamageNotify'; damage: number; area: { x: number; y: number; w: number; h: number } }
    | RawEvent;

  export interface InputDevice {
    deviceId: number;
    /** A master pointer's keyboard. */
    attachment: number;
    name: string;
  }

  export interface Extension {
    majorOpcode: number;
  }

  export interface Extensions {
    composite: Extension & {
      RedirectWindow(window: number, update: number): void;
      NameWindowPixmap(window: number, pixmap: number): void;
    };
    damage: Extension & {
      Create(damage: number, drawable: number, level: number): void;
      Destroy(damage: number): void;
      Subtract(damage: number, repair: number, parts: number): void;
    };
    fixes: Extension;
    randr: Extension;
    shape: Extension;
    res: Extension & {
      QueryClientIds(specs: { client: number; mask: number }[], reply: Reply<{ value: number[] }[]>): void;
    };
    xinput: Extension & {
      XIQueryDevice(device: number, reply: Reply<InputDevice[]>): void;
      XISelectEvents(window: number, masks: { deviceId: number; mask: string[] }): void;
    };
    xkb: Extension & {
      GetState(keyboard: number, reply: Reply<{ lockedMods: number; lockedGroup: number }>): void;
      // prettier-ignore
      LatchLockState(keyboard: number, affectedLocks: number, locks: number, locksGroup: boolean, group: number,
        affectedLatches: number, latches: number, latchesGroup: boolean, latchedGroup: number): void;
    };
    xtest: Extension & {
      FakeInput(type: number, detail: number, delay: number, root: number, x: number, y: number): void;
    };
  }

  export interface Client {
    stream?: Socket;
    atoms: Record<string, number>;
    atom_names: Record<number, string>;
    seq_num: number;
    replies: Record<number, [(body: Buffer, detail: number) => Buffer, Reply<Buffer>]>;
    pack_stream: { put(request: Buffer): void; submit(expectsReply: boolean): void };

    on(name: 'event', listener: (event: XEvent) => void): void;
    on(name: 'error', listener: (error: Error) => void): void;
    require<Name extends keyof Extensions>(name: Name, reply: Reply<Extensions[Name]>): void;
    AllocID(): number;
    ReleaseID(id: number): void;
    GrabServer(): void;
    UngrabServer(): void;
    NoOperation(): void;

    // prettier-ignore
    CreateWindow(id: number, parent: number, x: number, y: number, width: number, height: number,
      border: number, depth: number, kind: number, visual: number, values: Record<string, number>): void;
    ChangeWindowAttributes(window: number, values: { eventMask: number }): void;
    ConfigureWindow(window: number, values: Record<string, number>): void;
    MapWindow(window: number): void;
    DestroyWindow(window: number): void;
    GetWindowAttributes(window: number, reply: Reply<Attributes>): void;
    GetGeometry(drawable: number, reply: Reply<Geometry>): void;
    QueryTree(window: number, reply: Reply<{ parent: number; children: number[] }>): void;
    // prettier-ignore
    TranslateCoordinates(from: number, to: number, x: number, y: number,
      reply: Reply<{ child: number; destX: number; destY: number }>): void;

    InternAtom(onlyIfExists: boolean, name: string, reply: Reply<number>): void;
    GetAtomName(atom: number, reply: Reply<string>): void;
    // prettier-ignore
    GetProperty(remove: number, window: number, name: number, type: number, offset: number, words: number,
      reply: Reply<Property>): void;
    // prettier-ignore
    ChangeProperty(mode: number, window: number, name: number, type: number, format: 8 | 32,
      data: Buffer | number[]): void;

    DeleteProperty(window: number, name: number): void;

    SetSelectionOwner(owner: number, selection: number, time: number): void;
    GetSelectionOwner(selection: number, reply: Reply<number>): void;
    ConvertSelection(to: number, selection: number, target: number, property: number, time: number): void;
    SendEvent(to: number, propagate: number, mask: number, event: Record<string, number | string>): void;
    // prettier-ignore
    SendClientMessage(to: number, about: number, type: number, format: 8 | 32, data: number[],
      mask?: number): void;

    QueryExtension(name: string, reply: Reply<{ present: number }>): void;
    GetInputFocus(reply: Reply<{ focus: number }>): void;
    QueryPointer(window: number, reply: Reply<{ rootX: number; rootY: number; keyMask: number }>): void;
    GetPointerMapping(reply: Reply<number[]>): void;
    GetKeyboardMapping(first: number, count: number, reply: Reply<number[][]>): void;
    GetModifierMapping(reply: Reply<number[][]>): void;

    CreatePixmap(id: number, drawable: number, depth: number, width: number, height: number): void;
    CreateGC(id: number, drawable: number, values: { foreground: number }): void;
    PolyPoint(mode: number, drawable: number, context: number, points: number[]): void;
    // prettier-ignore
    CreateCursor(id: number, source: number, mask: number, foreground: object, background: object,
      x: number, y: number): void;
    FreePixmap(pixmap: number): void;
    // prettier-ignore
    GetImage(format: number, drawable: number, x: number, y: number, width: number, height: number,
      planes: number, reply: Reply<{ depth: number; data: Buffer<ArrayBuffer> }>): void;
  }

  export interface Display {
    client: Client;
    screen: { root: number }[];
    /** The bits of an id that do not tell which client made it. */
    resource_mask: number;
    min_keycode: number;
    max_keycode: number;
  }

  interface Options {
    display: string;
    auth: { name: string; data: string };
    shm: boolean;
    bufferRequests: boolean;
  }

  const x11: {
    createClient(options: Options, ready: (error: Error | undefined, display: Display) => void): Client;
    parseDisplay(name: string): { displayNum: string; screenNum: string | number };
    eventMask: Record<
      'PropertyChange' | 'StructureNotify' | 'SubstructureNotify' | 'SubstructureRedirect',
      number
    >;
    keySyms: Record<string, { code: number; description?: string | null } | undefined>;
  };
  export default x11;
}
