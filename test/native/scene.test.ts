import { describe, expect } from 'vitest';
import type { Window } from './mac/app.ts';
import { button, rect } from './mac/element.ts';
import { openForm } from './mac/form.ts';
import { standInTest as test, startMac } from './mac/session.ts';

const frame = rect(100, 100, 600, 400);

describe('the scene', () => {
  test("has the person's window, and the displays with the primary one first", async () => {
    const { mac, desktop } = await startMac();
    mac.addApp('Menu extra').accessory = true;
    expect(await desktop.scene()).toEqual({
      apps: [{ pid: mac.front.pid, name: 'Mail', id: 'com.example.mail', aliases: [] }],
      windows: [expect.objectContaining({ id: mac.person.id, title: 'Inbox', visibility: 'shown' })],
      displays: [
        { id: 1, name: 'Built-in', frame: rect(0, 0, 1440, 900), scale: 2 },
        { id: 2, name: 'Studio', frame: rect(-1600, -100, 1600, 1000), scale: 1 },
      ],
      activeWindow: mac.person.id,
      locked: false,
    });
    mac.locked = true;
    expect((await desktop.scene()).locked).toBe(true);
  });

  test.for([
    ['minimized', (window: Window) => (window.element.attributes.AXMinimized = true)],
    ['hidden', (window: Window) => (window.app.hidden = true)],
    ['other_space', (window: Window) => (window.spaces = [2])],
    ['thumbnail', (window: Window) => (window.serverFrame = rect(10, 300, 150, 100))],
  ] as const)('tells a window that is %s, and leaves it so', async ([visibility, change]) => {
    const { mac, listed } = await startMac();
    const window = mac.addApp('Notes').open('Notes', frame);
    await listed(window);
    change(window);
    await expect.poll(() => listed(window)).toMatchObject({ title: 'Notes', visibility });
    expect(mac.axCalls.filter(({ call }) => ['set', 'perform'].includes(call))).toEqual([]);
  });

  test("leaves out what is put away, transparent, a tooltip, the Dock or Offhand's cursor", async () => {
    const { mac, desktop } = await startMac();
    const app = mac.addApp('Notes');
    Object.assign(app.open('Closed', frame), { orderedOut: true, listed: false });
    app.open('Clear', frame).alpha = 0;
    app.open('Tip', frame).layer = 103;
    Object.assign(mac.addApp('Dock'), { id: 'com.apple.dock', accessory: true }).open('Dock', frame);
    const offhand = mac.addApp('Offhand', process.pid);
    offhand.open('Cursor', rect(0, 0, 126, 126)).layer = 1000;
    offhand.open('Prompt', rect(0, 0, 340, 200)).layer = 1000;
    // A password manager's floating panel must be there, or it could not be masked.
    Object.assign(mac.addApp('Vault'), { accessory: true }).open('Quick access', frame).layer = 3;
    expect((await desktop.scene()).windows.map(({ title }) => title)).toEqual([
      'Inbox',
      'Quick access',
      'Prompt',
    ]);
  });

  test('lists a sheet as a modal dialog of its window, with a tree of its own', async () => {
    const { mac, listed, nodes } = await startMac();
    const form = openForm(mac);
    const attributes = { AXRole: 'AXSheet', AXIdentifier: 'save-panel' };
    const sheet = form.app.open('', rect(150, 110, 300, 200), attributes, form.window.element);
    sheet.element.add(button('Replace', rect(300, 270, 80, 24)));
    await expect
      .poll(() => listed(sheet))
      .toMatchObject({ kind: 'dialog', modal: true, owner: form.window.id });
    expect((await nodes(sheet)).map(({ role }) => role)).toEqual(['dialog', 'button']);
    expect((await nodes(form.window)).map(({ name }) => name)).not.toContain('Replace');
  });

  test("a Save panel takes no posted input, and its service's window is not listed", async () => {
    const { mac, desktop, listed } = await startMac();
    const form = openForm(mac);
    const other = form.app.open('Other', frame);
    const attributes = { AXRole: 'AXSheet', AXIdentifier: 'save-panel' };
    const sheet = form.app.open('', rect(150, 110, 300, 200), attributes, form.window.element);
    const service = mac.addApp('Open and Save Panel Service');
    Object.assign(service, { id: 'com.apple.appkit.xpc.openAndSavePanelService', accessory: true });
    service.open('Save', sheet.frame);

    const takesKeys = async (window: Window) =>
      (await desktop.traits(await listed(window))).posted.includes('keys');
    await expect
      .poll(() => Promise.all([sheet, form.window, other].map(takesKeys)))
      .toEqual([false, false, true]);
    expect((await desktop.scene()).apps.map(({ name }) => name)).toEqual(['Mail', 'Forms']);
    sheet.close();
    await expect.poll(() => takesKeys(form.window)).toBe(true);
  });

  test('says why a window on another Space has no tree', async () => {
    const { mac, desktop, listed } = await startMac();
    const window = Object.assign(mac.addApp('Notes').open('Notes', frame), { spaces: [2] });
    const tree = await desktop.readTree(await listed(window), { scope: 'visible', maxNodes: 100 });
    expect(tree).toEqual({ problem: expect.stringContaining('another Space'), truncated: false });
  });

  test('is announced when a window opens, and when a watched one moves', async () => {
    const { mac, desktop, listed } = await startMac();
    const { window, app } = openForm(mac);
    const watched = await listed(window);
    const heard: string[] = [];
    desktop.events.subscribe(({ type }) => heard.push(type));
    mac.addApp('Notes').open('Notes', frame);
    await expect.poll(() => heard).toContain('scene');

    await desktop.watch(watched);
    heard.length = 0;
    app.notify('AXWindowMoved', window.element);
    await expect.poll(() => heard).toContain('scene');
  });

  test('an app that has quit leaves its window unavailable, not frozen', async () => {
    const { mac, desktop, listed } = await startMac();
    const form = openForm(mac);
    const window = await listed(form.window);
    form.app.quit();
    await expect(desktop.readTree(window, { scope: 'menus', maxNodes: 100 })).rejects.toMatchObject({
      code: 'window_unavailable',
      message: expect.stringContaining('Apple event error -10005: cgWindowNotFound'),
    });
  });
});

describe('arranging', () => {
  test('moving, maximizing, minimizing, restoring and closing activate nothing', async () => {
    const { mac, desktop, listed } = await startMac();
    const window = mac.addApp('Notes').open('Notes', frame);
    const after = async (change: any) => {
      await desktop.arrange(await listed(window), change);
      return listed(window);
    };
    const elsewhere = rect(-900, -50, 500, 300);
    expect((await after({ type: 'maximize' })).frame).toEqual(rect(0, 25, 1440, 805));
    expect((await after({ type: 'frame', frame: elsewhere })).frame).toEqual(elsewhere);
    expect((await after({ type: 'maximize' })).frame).toEqual(rect(-1600, -75, 1600, 975));
    expect((await after({ type: 'minimize' })).visibility).toBe('minimized');
    window.app.hidden = true;
    expect((await after({ type: 'restore' })).visibility).toBe('shown');
    await desktop.arrange(await listed(window), { type: 'close' });
    expect([mac.windows, mac.disturbances]).toEqual([[mac.person], []]);
  });

  test('activating gives the real focus, and can give it back', async () => {
    const { mac, desktop, listed } = await startMac();
    for (const window of [mac.addApp('Notes').open('Notes', frame), mac.person]) {
      await desktop.arrange(await listed(window), { type: 'activate' });
      expect((await desktop.scene()).activeWindow).toBe(window.id);
      expect(mac.windows[0]).toBe(window);
    }
  });
});

describe('apps', () => {
  test('installed ones are found, and one opens its documents without activating', async () => {
    const { mac, desktop } = await startMac();
    const info = '<key>CFBundleName</key><string>Code</string>';
    const path = mac.install('Tools/Visual Code', 'com.example.code', { info });
    const code = { name: 'Visual Code', id: 'com.example.code', aliases: ['Code'] };
    mac.installed.set('md', path);
    expect(await desktop.installedApps()).toEqual([code]);
    expect(await desktop.handlerFor('/tmp/read me.md')).toEqual(code);
    expect(await desktop.handlerFor('gopher://example.com')).toBeUndefined();

    const request = { args: ['--flag'], documents: ['/tmp/a #1.md'], newInstance: true };
    const { pid } = await desktop.launch({ app: code.id, ...request });
    expect(pid).toBe(mac.apps.at(-1)!.pid);
    expect(mac.opened).toMatchObject([
      {
        path,
        args: ['--flag'],
        urls: ['file:///tmp/a%20%231.md'],
        newInstance: true,
        addsToRecentItems: false,
      },
    ]);
    expect(mac.disturbances).toEqual([]);
    for (const app of ['com.example.missing', '/no/such/program']) {
      await expect(desktop.launch({ app, ...request })).rejects.toMatchObject({
        code: 'app_not_found',
        maybeSent: false,
      });
    }
  });

  test("a program outside any bundle starts without Offhand's grants, or not at all", async () => {
    const sleep = { app: '/bin/sleep', args: ['30'], documents: [], newInstance: false };
    const { mac, desktop } = await startMac();
    const { pid } = await desktop.launch(sleep);
    const ancestry = await desktop.ancestry(pid).finally(() => process.kill(pid));
    expect([mac.disclaimed, ancestry.slice(0, 2)]).toEqual([1, [mac.helpers[0], process.pid]]);
    // It heeds the signal, which the helper ignores, and leaves no zombie.
    await expect.poll(() => desktop.ancestry(pid)).toEqual([]);

    const future = await startMac();
    future.mac.missingSymbols = ['responsibility_spawnattrs_setdisclaim'];
    await expect(future.desktop.launch(sleep)).rejects.toMatchObject({
      code: 'unsupported',
      maybeSent: false,
    });
  });
});

test('the clipboard carries text and images, and never what a password manager has marked', async () => {
  const { mac, desktop } = await startMac();
  const content = { text: 'café 😀', png: new Uint8Array([137, 80, 0, 255]) };
  await desktop.writeClipboard(content);
  expect(mac.pasteboard.get('public.utf8-plain-text')!.toString()).toBe(content.text);
  expect(await desktop.readClipboard()).toEqual(content);

  mac.pasteboard.set('org.nspasteboard.ConcealedType', Buffer.alloc(0));
  expect(await desktop.readClipboard()).toEqual({ concealed: true });
  mac.pasteboard = new Map([['public.tiff', Buffer.from('photo')]]);
  expect(Buffer.from((await desktop.readClipboard()).png!).toString()).toBe('photo as png');
});
