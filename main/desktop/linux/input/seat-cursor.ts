import { type Connection, ignoreRefusal, words } from '../x11/connection.ts';
import { fake } from './player.ts';

const requests = { getCursorImage: 4, hideCursor: 29, showCursor: 30 };
const relative = 1;

/** The number of the cursor that the connection's own pointer has now. */
export async function cursorSerial(x: Connection): Promise<number | undefined> {
  const { majorOpcode } = await x.extension('fixes');
  const image = await x.askRaw(majorOpcode, requests.getCursorImage, words()).catch(ignoreRefusal);
  return image?.readUInt32LE(12);
}

/**
 * Makes the connection's own pointer show no cursor. The server redraws a spare seat's cursor only when that
 * seat moves, so one that an app lent it, as menus do, would outlive the app's use of it. Drawing it then
 * crashes the server.
 */
export async function dropCursor(x: Connection): Promise<void> {
  const [{ majorOpcode }, xtest] = await Promise.all([x.extension('fixes'), x.extension('xtest')]);
  x.sendRaw(majorOpcode, requests.hideCursor, words(x.root));
  xtest.FakeInput(fake.motion, relative, 0, 0, 0, 0);
  x.sendRaw(majorOpcode, requests.showCursor, words(x.root));
}
