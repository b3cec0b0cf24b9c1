import dbus from 'dbus-native';
import { vi } from 'vitest';
import { patiently } from './wire.ts';

export interface MenuItem {
  id: number;
  label: string;
  enabled: boolean;
  checked: boolean;
  items: MenuItem[];
}

function menuItem([id, properties, children]): MenuItem {
  const items = children.map(menuItem).filter(({ label }) => label);
  // An underscore marks a shortcut, unless it is doubled.
  const label = (properties.label ?? '').replace(/_(.)/g, '$1');
  return { id, label, enabled: properties.enabled ?? true, checked: properties['toggle-state'] === 1, items };
}

/** The desktop shell's side of a tray icon and of notifications, spoken over D-Bus as KDE and GNOME do. */
export async function startShell(env: NodeJS.ProcessEnv) {
  const bus: any = dbus.sessionBus({ busAddress: env.DBUS_SESSION_BUS_ADDRESS });
  bus.connection.on('error', () => {});
  const notifications: { title: string; body: string }[] = [];
  let icon: { destination: string; path: string } | undefined;

  async function serve(path: string, definition: Parameters<typeof dbus.defineInterface>[0]) {
    const { impl, descriptor } = dbus.defineInterface(definition);
    bus.exportInterface(impl, path, descriptor);
    await bus.requestName(definition.name, 0);
  }
  await serve('/StatusNotifierWatcher', {
    name: 'org.kde.StatusNotifierWatcher',
    properties: { IsStatusNotifierHostRegistered: { type: 'b', value: true } },
    methods: {
      RegisterStatusNotifierItem: {
        in: { service: 's' },
        handler({ service }, { sender }) {
          icon = { destination: sender!, path: /\/.*/.exec(service)?.[0] ?? '/StatusNotifierItem' };
        },
      },
    },
  });
  await serve('/org/freedesktop/Notifications', {
    name: 'org.freedesktop.Notifications',
    methods: {
      GetCapabilities: { out: { capabilities: 'as' }, handler: () => ['body'] },
      GetServerInformation: {
        out: { name: 's', vendor: 's', version: 's', specification: 's' },
        handler: () => ({ name: 'test', vendor: 'test', version: '1', specification: '1.2' }),
      },
      Notify: {
        in: {
          app: 's',
          replaces: 'u',
          icon: 's',
          title: 's',
          body: 's',
          actions: 'as',
          hints: 'a{sv}',
          ms: 'i',
        },
        out: { id: 'u' },
        handler: ({ title, body }) => notifications.push({ title, body }),
      },
    },
  });

  const property = async (name: string) =>
    bus.invoke({
      ...(await vi.waitUntil(() => icon, patiently)),
      interface: 'org.freedesktop.DBus.Properties',
      member: 'Get',
      signature: 'ss',
      body: ['org.kde.StatusNotifierItem', name],
    });
  const menuAddress = async () => {
    const path = await property('Menu');
    return { ...icon, path, interface: 'com.canonical.dbusmenu' };
  };

  async function menu(): Promise<MenuItem[]> {
    const request = { member: 'GetLayout', signature: 'iias', body: [0, -1, []] };
    const [, root] = await bus.invoke({ ...(await menuAddress()), ...request });
    return menuItem(root).items;
  }

  /** Waits for an item, given the start of each label on the way to it. */
  function item(...path: string[]) {
    return vi.waitFor(async () => {
      let found = { items: await menu() } as MenuItem;
      for (const start of path) {
        const next = found.items.find(({ label }) => label.startsWith(start));
        if (!next)
          throw new Error(`No "${start}" in ${JSON.stringify(found.items.map(({ label }) => label))}`);
        found = next;
      }
      return found;
    }, patiently);
  }

  /** Finds an item now and gives the click, so that the click alone can be timed. */
  async function aimAt(...path: string[]) {
    const { id } = await item(...path);
    const click = { member: 'Event', signature: 'isvu', body: [id, 'clicked', ['i', 0], 0] };
    const message = { ...(await menuAddress()), ...click };
    return async (): Promise<void> => bus.invoke(message);
  }

  /** Looks again if the menu was rebuilt between the look and the click. */
  async function choose(...path: string[]): Promise<void> {
    const click = await aimAt(...path);
    return click().catch((error) =>
      error.message.includes('in Event') ? choose(...path) : Promise.reject(error),
    );
  }

  return {
    notifications,
    menu,
    item,
    aimAt,
    choose,
    /** What the icon says of itself, such as "Offhand: Ready". */
    tooltip: async (): Promise<string> => (await property('ToolTip'))[2],
    close: () => bus.connection.end(),
  };
}

export type Shell = Awaited<ReturnType<typeof startShell>>;
