import x11 from 'x11';
import { Connection } from '../../main/desktop/linux/x11/connection.ts';

const personTitle = 'The person at work';

/** The person's own window: maximized, plain blue, and recording each key, button and focus event. */
export async function openPersonWindow(env: NodeJS.ProcessEnv) {
  const x = await Connection.open(env);
  const client: any = x.client;
  const masks: any = x11.eventMask;
  const id: number = client.AllocID();
  const eventMask =
    masks.KeyPress | masks.KeyRelease | masks.ButtonPress | masks.ButtonRelease | masks.FocusChange;
  client.CreateWindow(id, x.root, 0, 0, 600, 400, 0, 0, 1, 0, { eventMask, backgroundPixel: 0x3465a4 });
  const set = async (name: string, type: string, data: string | number[]) =>
    client.ChangeProperty(0, id, await x.atom(name), await x.atom(type), Array.isArray(data) ? 32 : 8, data);
  const maximized = ['_NET_WM_STATE_MAXIMIZED_VERT', '_NET_WM_STATE_MAXIMIZED_HORZ'];
  await set('WM_NAME', 'STRING', personTitle);
  await set('WM_CLASS', 'STRING', 'person\0Person\0');
  await set('_NET_WM_STATE', 'ATOM', await Promise.all(maximized.map((name) => x.atom(name))));
  client.MapWindow(id);

  const received: string[] = [];
  x.events.subscribe((event: any) => {
    if (event.wid !== id) return;
    if (/^(Key|Button)/.test(event.name)) received.push(`${event.name} ${event.keycode}`);
    if (event.name.startsWith('Focus'))
      received.push(`${event.name} ${['normal', 'grab', 'ungrab', 'while grabbed'][event.mode]}`);
  });
  await x.sync();

  return {
    id,
    /** What has arrived since `forget`, such as "KeyPress 38" or "FocusOut grab". */
    async events() {
      await x.sync();
      return [...received];
    },
    async forget() {
      await x.sync();
      received.length = 0;
    },
    /** Whether some app holds the keyboard, so that the person's keys would go astray. */
    async isKeyboardGrabbed() {
      const seen = received.length;
      const status = await x.ask((_, reply) => client.GrabKeyboard(id, 0, 0, 1, 1, reply));
      client.UngrabKeyboard(0);
      await x.sync();
      received.length = seen;
      return status !== 0;
    },
    close: () => x.close(),
  };
}

export type PersonWindow = Awaited<ReturnType<typeof openPersonWindow>>;
