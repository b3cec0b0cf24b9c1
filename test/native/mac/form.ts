import type { Rect } from '../../../main/base/geometry.ts';
import { Element, button, label, menu, menuItem, rect, table, textField } from './element.ts';
import type { Mac } from './mac.ts';

/** The window of the driver contract, in an AppKit app with a few menus. It opens behind the person's. */
export function openForm(mac: Mac, { x = 100, y = 80, rows = 50 } = {}, app = mac.addApp('Forms')) {
  const window = app.open('Order form', rect(x, y, 400, 500));
  const row = (index: number, left = 100) => rect(x + left, y + 40 + 30 * index, 80, 24);
  const state = { presses: 0, chosen: [] as string[] };

  const save = button('Save', row(0), () => state.presses++);
  const vanish: Element = button('Vanish', row(1), () => vanish.remove());
  const subscribe = new Element('AXCheckBox', { AXTitle: 'Subscribe', AXValue: 0 }, row(2));
  subscribe.on('AXPress', () => subscribe.change('AXValue', 1 - subscribe.attributes.AXValue));
  const nameLabel = label('Name', row(3, 10));
  const name = textField({ AXTitleUIElement: nameLabel }, row(3));
  const secret = textField(
    { AXSubrole: 'AXSecureTextField', AXDescription: 'Secret', AXValue: 'hunter2' },
    row(4),
  );
  const volume = new Element(
    'AXSlider',
    { AXTitle: 'Volume', AXValue: 20, AXMinValue: 0, AXMaxValue: 100 },
    row(5),
  );
  volume.setters.AXValue = (value) => volume.change('AXValue', value);
  const list = table(rows, rect(x + 10, y + 230, 380, 200));
  const done = button('Done', row(14));
  window.element.add(save, vanish, subscribe, nameLabel, name, secret, volume, list, done);

  const item = (title: string, attributes = {}) =>
    menuItem(title, attributes, () => state.chosen.push(title));
  app.setMenus(
    menu('AXMenuBarItem', 'Apple', item('Shut Down…')),
    menu(
      'AXMenuBarItem',
      'File',
      item('Save As…', { AXMenuItemCmdChar: 'S', AXMenuItemCmdModifiers: 1 }),
      item('Revert', { AXEnabled: false }),
      item('', { AXEnabled: false }),
      item('Delete', { AXMenuItemCmdChar: '\b', AXMenuItemCmdModifiers: 0 }),
      menu(
        'AXMenuItem',
        'Export',
        item('PDF', { AXMenuItemCmdVirtualKey: 96, AXMenuItemCmdModifiers: 8 | 4 }),
      ),
    ),
    menu('AXMenuBarItem', 'View', item('Ruler', { AXMenuItemMarkChar: '✓' })),
  );
  return { app, window, state, save, subscribe, name, secret, volume, list };
}

/** A browser whose page has a tree only once it has been woken. Chrome knows one switch, and Electron both. */
export function openBrowser(mac: Mac, kind: 'Chrome' | 'Electron') {
  const app = mac.addApp(kind);
  app.bundlePath = mac.install(kind, app.id, { frameworks: [`${kind} Framework.framework`] });
  const window = app.open('Shop', rect(-1200, 0, 800, 600));
  const state = { presses: 0 };
  const search = textField({ AXDescription: 'Search' }, rect(-1100, 150, 200, 24));
  // It takes a written value and tells the page nothing.
  search.setters.AXValue = () => {};
  const page = new Element('AXWebArea', { AXTitle: 'Shop' }, rect(-1200, 80, 800, 520));
  page.add(
    button('Buy', rect(-1100, 100, 80, 24), () => state.presses++),
    search,
  );
  // What is scrolled away is squeezed against the edge.
  page.add(button('Footer', rect(-1100, 599, 80, 1)));

  let isOn = false;
  for (const name of ['AXEnhancedUserInterface', ...(kind === 'Electron' ? ['AXManualAccessibility'] : [])]) {
    app.element.setters[name] = (on) => (isOn = app.element.attributes[name] = Boolean(on));
  }
  app.element.attributes.AXRole = () => {
    if (isOn && !page.parent) window.element.add(page);
    return 'AXApplication';
  };
  return { app, window, state, search, page };
}

/** A list within a Chromium page: a plain group that squeezes its 20-point lines, and centres one on request. */
export function pageList(name: string, count: number, frame: Rect) {
  const list = Object.assign(new Element('AXGroup', {}, frame), { offset: 0 });
  const scrollTo = (offset: number) => {
    list.offset = Math.max(0, Math.min(offset, 20 * count - frame.height));
    for (const [index, line] of list.children.entries()) {
      const top = 20 * index - list.offset;
      const y = Math.max(0, Math.min(top, frame.height - 1));
      const height = Math.max(1, Math.min(top + 20, frame.height) - y);
      line.frame = rect(frame.x, frame.y + y, 60, height);
    }
    list.app?.notify('AXLayoutChanged', list);
  };
  for (let index = 0; index < count; index++) {
    const line = label(`${name} ${index + 1}`, frame);
    list.add(line.on('AXScrollToVisible', () => scrollTo(20 * index + 10 - frame.height / 2)));
  }
  scrollTo(0);
  return list;
}
