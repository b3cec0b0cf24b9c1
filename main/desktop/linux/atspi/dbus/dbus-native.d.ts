// The lower layers of dbus-native, which it exports without types.

declare module 'dbus-native/lib/address.js' {
  export function connectToAddress(address: string): import('node:net').Socket;
}

declare module 'dbus-native/lib/handshake.js' {
  export default function handshake(
    socket: import('node:net').Socket,
    options: { authMethods: string[] },
    done: (error: Error | null) => void,
  ): void;
}

declare module 'dbus-native/lib/message.js' {
  export function marshall(message: import('dbus-native').Message): Buffer;
}

declare module 'dbus-native/lib/signature.js' {
  export default function parseSignature(signature: string): import('dbus-native').SignatureNode[];
}

declare module 'dbus-native/lib/dbus-buffer.js' {
  export default class DBusBuffer {
    constructor(buffer: Buffer, start: number, options: undefined, byteOrder: number | undefined);
    readonly buffer: Buffer;
    pos: number;
    readVariant(): unknown;
    readInt32(): number;
    readTree(type: import('dbus-native').SignatureNode): unknown;
  }
}
