import { describe, expect, onTestFinished, vi } from 'vitest';
import { HelperProcess } from '../../main/desktop/macos/helper-process.ts';
import { flatten, only } from '../support/nodes.ts';
import { AXFailure, axError } from './mac/accessibility.ts';
import { Element, button, label, menuItem, rect, textField } from './mac/element.ts';
import { openBrowser, openForm } from './mac/form.ts';
import type { Mac } from './mac/mac.ts';
import { standInTest as test, startMac } from './mac/session.ts';

const press = { type: 'invoke', action: 'press' } as const;
const never = () => new Promise(() => {});
const made = (mac: Mac, call: string) => mac.axCalls.filter((one) => one.call === call);

describe('reading', () => {
  test('a part whose process has ended does not cost the rest of the window', async () => {
    const { mac, desktop, listed } = await startMac();
    const form = openForm(mac);
    form.list.attributes.AXRole = () => {
      throw new AXFailure(axError.cannotComplete);
    };
    const { root, truncated } = await desktop.readTree(await listed(form.window), {
      scope: 'visible',
      maxNodes: 100,
    });
    expect([truncated, flatten(root).map(({ name }) => name)]).toEqual([
      true,
      expect.arrayContaining(['Done']),
    ]);
  });

  test('a window of 1,000 nodes costs one request, and at most two calls for each node', async () => {
    const { mac, desktop, listed } = await startMac();
    const big = mac.addApp('Big').open('Big', rect(0, 0, 1000, 800));
    const place = rect(10, 40, 80, 20);
    const controls = Array.from({ length: 249 }, (_, index) => {
      const caption = label(`Label ${index}`, place);
      const field = textField({ AXTitleUIElement: caption }, place);
      return new Element('AXGroup', {}, place).add(caption, field, button(`Button ${index}`, place));
    });
    big.element.add(new Element('AXScrollArea', {}, big.frame).add(...controls, label('End', place)));
    const window = await listed(big);
    await desktop.readTree(window, { scope: 'visible', maxNodes: 1 });

    mac.axCalls.length = 0;
    const requests = vi.spyOn(HelperProcess.prototype, 'call');
    onTestFinished(() => requests.mockRestore());
    const nodes = flatten((await desktop.readTree(window, { scope: 'visible', maxNodes: 5_000 })).root);
    expect(nodes).toHaveLength(1_000);
    expect(requests.mock.calls.map(([method]) => method)).toEqual(['tree']);
    const perElement = Map.groupBy(mac.axCalls, ({ element }) => element);
    expect(Math.max(...[...perElement.values()].map(({ length }) => length))).toBe(2);
    expect(mac.axCalls.length).toBeLessThanOrEqual(2_000);
  });

  test("a table's rows out of view are counted and never listed, and a password is never asked for", async () => {
    const { mac, desktop, listed, nodes, find } = await startMac();
    const form = openForm(mac);
    form.list.actions.AXScrollDownByPage!();
    expect(only(await nodes(form.window), 'table', '').rows).toEqual({ first: 11, last: 20, total: 50 });
    const { handle } = await find(form.window, 'textbox', 'Secret');
    await desktop.lineage(await listed(form.window), handle);
    await desktop.readText(await listed(form.window), handle).catch(() => {});

    const asked = (element: Element) =>
      made(mac, 'get').flatMap((call) => (call.element === element ? call.names : []));
    expect(asked(form.list.children[0]!)).not.toContain('AXChildren');
    expect(asked(form.secret)).not.toContain('AXValue');
  });

  test('roles, states and actions arrive under their shared names', async () => {
    const { mac, nodes } = await startMac();
    const window = mac.addApp('Notes').open('Notes', rect(0, 0, 400, 400));
    const at = (role: string, attributes: object) => new Element(role, attributes, rect(10, 40, 50, 20));
    window.element.add(
      at('AXRadioButton', { AXSubrole: 'AXTabButton', AXTitle: 'General', AXValue: 1 }),
      at('AXCheckBox', { AXTitle: 'All', AXValue: 2, AXEnabled: false }),
      at('AXPopUpButton', {
        AXDescription: 'Size',
        AXValue: 'Large',
        AXHelp: 'Paper size',
        AXIdentifier: 'size',
      }),
      at('AXDisclosureTriangle', { AXDescription: 'More', AXValue: 0, AXIdentifier: '_NS:9' }),
      at('AXGroup', { AXEnabled: false }).on('AXShowMenu', never).on('Name:Mark as Read\nTarget:0x0', never),
    );
    expect(await nodes(window)).toMatchObject([
      { role: 'window', name: 'Notes', actions: [] },
      { role: 'button', name: 'Close' },
      { role: 'tab', name: 'General', states: ['selected', 'selectable'], value: undefined },
      { role: 'checkbox', states: ['mixed', 'disabled'] },
      { role: 'combobox', name: 'Size', value: 'Large', description: 'Paper size', testId: 'size' },
      { role: 'button', states: ['collapsed'], actions: ['press', 'expand'], testId: undefined },
      { role: 'generic', states: [], actions: ['mark_as_read'] },
    ]);
  });

  test('the menu bar is read closed, with its shortcuts and without the Apple menu', async () => {
    const { mac, nodes } = await startMac();
    const items = (await nodes(openForm(mac).window, 'menus')).filter(({ role }) => role === 'menuitem');
    expect(items.map(({ name, shortcut, states }) => [name, shortcut, states.join()])).toEqual([
      ['File', undefined, ''],
      ['Save As…', 'cmd+shift+s', 'hidden'],
      ['Revert', undefined, 'disabled,hidden'],
      ['Delete', 'cmd+backspace', 'hidden'],
      ['Export', undefined, 'hidden'],
      ['PDF', 'ctrl+f5', 'hidden'],
      ['View', undefined, ''],
      ['Ruler', undefined, 'checked,hidden'],
    ]);
    expect(made(mac, 'perform')).toEqual([]);
  });

  test('an open menu is a popup with a tree of its own', async () => {
    const { mac, listed, nodes } = await startMac();
    const form = openForm(mac);
    const popup = form.app.open('', rect(300, 300, 120, 40), { AXRole: 'AXMenu' }, form.save);
    popup.layer = 101;
    popup.element.add(Object.assign(menuItem('Copy'), { frame: popup.frame }));
    await expect.poll(() => listed(popup)).toMatchObject({ kind: 'popup', owner: form.window.id });
    expect((await nodes(popup)).map(({ role, name }) => `${role} ${name}`)).toEqual([
      'menu ',
      'menuitem Copy',
    ]);
    expect((await nodes(form.window)).map(({ name }) => name)).not.toContain('Copy');
  });

  test('a hit test stays in the named window when another of its app lies on top', async () => {
    const { mac, desktop, listed, find } = await startMac();
    const form = openForm(mac);
    openForm(mac, { x: 100, y: 80 }, form.app);
    const { handle } = await find(form.window, 'button', 'Save');
    expect(await desktop.hitTest(await listed(form.window), { x: 210, y: 130 })).toBe(handle);
  });

  test('a read asks no app but the target', async () => {
    const { mac, nodes } = await startMac();
    const form = openForm(mac);
    await nodes(form.window);
    mac.axCalls.length = 0;
    await nodes(form.window);
    expect(new Set(mac.axCalls.map(({ element }) => element.app))).toEqual(new Set([form.app]));
  });
});

describe('Chromium', () => {
  test.for([
    ['Electron', ['AXManualAccessibility']],
    ['Chrome', ['AXManualAccessibility', 'AXEnhancedUserInterface']],
  ] as const)('%s is woken once, and what is scrolled away is left out', async ([kind, switches]) => {
    const { mac, nodes } = await startMac();
    const { window } = openBrowser(mac, kind);
    for (const _ of [1, 2]) {
      expect((await nodes(window)).map(({ name }) => name)).toEqual([
        'Shop',
        'Close',
        'Shop',
        'Buy',
        'Search',
      ]);
    }
    expect(made(mac, 'set').flatMap(({ names }) => names)).toEqual(switches);
  });

  test('only a page in plain sight is kept from hearing that it is covered, and all is put back on leaving', async () => {
    const { mac, desktop, nodes } = await startMac();
    const [covered, open] = [openBrowser(mac, 'Electron'), openBrowser(mac, 'Chrome')];
    for (const { window } of [covered, open]) await nodes(window);
    expect([covered.window.reportsOcclusion, open.window.reportsOcclusion]).toEqual([true, false]);
    await desktop.close();
    expect(open.window.reportsOcclusion).toBe(true);
    expect(open.app.element.attributes.AXEnhancedUserInterface).toBe(false);
  });
});

test.for([
  ['Pages', 'com.apple.Pages', {}, { toolkit: 'AppKit', textWrites: true, postedShortcuts: false }],
  [
    'Slack',
    'com.example.chat',
    { frameworks: ['Electron Framework.framework'] },
    { posted: ['move', 'keys', 'text'] },
  ],
  ['Maps', 'com.apple.Maps', { info: '<key>UIDeviceFamily</key><array/>' }, { toolkit: 'Mac Catalyst' }],
  ['Terminal', 'com.apple.Terminal', {}, { textWrites: false }],
  ['Blender', 'org.blenderfoundation.blender', {}, { posted: [], skyClick: false }],
] as const)("%s gets its family's routes", async ([name, id, contents, expected]) => {
  const { mac, desktop, listed } = await startMac();
  const app = Object.assign(mac.addApp(name), { id, bundlePath: mac.install(name, id, contents as object) });
  expect(await desktop.traits(await listed(app.open(name, rect(0, 0, 300, 300))))).toMatchObject(expected);
});

describe('acting', () => {
  async function pressSave(behaviour: (form: ReturnType<typeof openForm>) => unknown) {
    const { mac, desktop, listed, find } = await startMac();
    const form = openForm(mac);
    form.save.on('AXPress', () => behaviour(form));
    const { handle } = await find(form.window, 'button', 'Save');
    const failure = await desktop.perform(await listed(form.window), handle, press).catch((error) => error);
    expect(made(mac, 'perform')).toHaveLength(1);
    expect([mac.posted, mac.disturbances]).toEqual([[], []]);
    return failure;
  }

  test('an action that times out may have happened, and is not tried again', async () => {
    expect(await pressSave(never)).toMatchObject({ code: 'app_not_responding', maybeSent: true });
  });

  test('an action that blocks in a modal dialog has been taken', async () => {
    const failure = await pressSave(({ app }) => {
      app.open('Sure?', rect(150, 200, 300, 120), { AXModal: true });
      return never();
    });
    expect(failure).toBeUndefined();
  });

  test.for([
    [axError.actionUnsupported, false],
    [axError.attributeUnsupported, true],
  ] as const)('after error %i, whether it may have been sent is %s', async ([code, maybeSent]) => {
    expect(await pressSave(() => Promise.reject(new AXFailure(code)))).toMatchObject({ maybeSent });
  });

  test('a menu item is pressed without opening its menu, and a disabled one is refused', async () => {
    const { mac, desktop, listed, nodes } = await startMac();
    const form = openForm(mac);
    const [window, items] = [await listed(form.window), await nodes(form.window, 'menus')];
    const choose = (name: string) => desktop.perform(window, only(items, 'menuitem', name).handle, press);
    await choose('PDF');
    await expect(choose('Revert')).rejects.toMatchObject({ code: 'element_disabled', maybeSent: false });
    expect(form.state.chosen).toEqual(['PDF']);
    expect(made(mac, 'perform')).toHaveLength(1);
  });

  test('a frozen app is reported with nothing sent, and holds up no other', async () => {
    const { mac, desktop, listed, find } = await startMac();
    const [frozen, lively] = [openForm(mac), openForm(mac)];
    const [window, { handle }] = [await listed(frozen.window), await find(frozen.window, 'button', 'Save')];
    const other = await listed(lively.window);
    // It stays silent for as long as the test lasts, and more callers wait on it than a pool has threads.
    frozen.app.frozen = true;
    const [caller] = mac.callers.values();
    expect(caller!.timeoutMs).toBe(2_500);
    const refusal = desktop.perform(window, handle, press);
    await expect(refusal).rejects.toMatchObject({ code: 'app_not_responding', maybeSent: false });

    caller!.timeoutMs = 600_000;
    let ended = 0;
    for (let count = 0; count < 80; count++) desktop.lineage(window, handle).catch(() => ended++);
    frozen.app.open('New', rect(0, 0, 200, 200));
    expect((await desktop.scene()).windows.map(({ title }) => title)).toContain('New');
    await desktop.perform(other, (await find(lively.window, 'button', 'Save')).handle, press);
    expect([lively.state.presses, ended]).toEqual([1, 0]);
  });
});
