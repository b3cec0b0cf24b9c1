import type { Rect } from '../../../main/base/geometry.ts';
import { Element, button, rect } from './element.ts';
import type { Mac } from './mac.ts';

let lastId = 100;

export class Window {
  readonly id = ++lastId;
  readonly app: App;
  readonly element: Element;
  layer = 0;
  alpha = 1;
  spaces = [1];
  /** False for a window that its app has put away or never tells Accessibility about. */
  listed = true;
  orderedOut = false;
  /** What the window server says, where that differs from what the app believes. */
  serverFrame?: Rect;
  firstResponder?: Element;
  reportsOcclusion = true;
  /** How ScreenCaptureKit fails on it, and whether its backing store is black too. */
  captureFault?: 'error' | 'black' | 'protected';

  constructor(app: App, element: Element) {
    this.app = app;
    this.element = element;
    element.ownWindow = this;
    element.setters.AXPosition = ({ x, y }) => this.moveTo(x, y);
    element.setters.AXSize = (size) => (element.frame = { ...element.frame!, ...size });
    element.setters.AXMinimized = (on) => element.change('AXMinimized', Boolean(on));
    element.on('AXRaise', () => app.mac.raise(this));
  }

  get frame() {
    return this.serverFrame ?? this.element.frame!;
  }

  get onScreen() {
    const away = this.orderedOut || this.app.hidden || this.element.attributes.AXMinimized;
    return !away && this.spaces.includes(1);
  }

  moveTo(x: number, y: number) {
    this.element.shift(x - this.frame.x, y - this.frame.y);
    this.app.notify('AXWindowMoved', this.element);
  }

  close() {
    this.app.mac.windows.splice(this.app.mac.windows.indexOf(this), 1);
    this.element.remove();
  }
}

export class App {
  readonly pid: number;
  readonly mac: Mac;
  readonly name: string;
  readonly element: Element;
  id: string;
  bundlePath?: string;
  accessory = false;
  hidden = false;
  frozen = false;
  /** What the focus records have told it. */
  believesActive = false;
  keyWindow?: Window;
  /** The context that each notification was registered with. */
  readonly observed = new Map<string, number>();

  constructor(mac: Mac, name: string, pid = 70_000 + ++lastId) {
    this.mac = mac;
    this.name = name;
    this.pid = pid;
    this.id = `com.example.${name.toLowerCase()}`;
    const isListed = (window: Window) =>
      window.listed && window.spaces.includes(1) && window.element.attributes.AXRole === 'AXWindow';
    this.element = new Element('AXApplication', {
      AXWindows: () => this.windows.filter(isListed).map(({ element }) => element),
    });
    this.element.ownApp = this;
    this.element.setters.AXHidden = (on) => (this.hidden = Boolean(on));
  }

  get windows() {
    return this.mac.windows.filter(({ app }) => app === this);
  }

  /** Opens behind the person's window, and in front of all others. */
  open(title: string, frame: Rect, attributes: Record<string, any> = {}, parent = this.element) {
    const element = new Element('AXWindow', { AXTitle: title, ...attributes }, frame);
    const window = new Window(this, element);
    if (element.attributes.AXRole === 'AXWindow') {
      const close = button('', rect(frame.x + 8, frame.y + 6, 14, 14), () => window.close());
      close.attributes.AXSubrole = 'AXCloseButton';
      element.add(close).attributes.AXCloseButton = close;
    }
    parent.add(element);
    this.mac.windows.splice(this.mac.front === this ? 0 : 1, 0, window);
    this.notify('AXWindowCreated', element);
    return window;
  }

  setMenus(...items: Element[]) {
    const bar = new Element('AXMenuBar').add(...items);
    this.element.add(bar).attributes.AXMenuBar = bar;
  }

  notify(name: string, element: Element) {
    const context = this.observed.get(name);
    if (context) this.mac.announce(`observer ${this.pid}`, { name, context, element: element.token });
  }

  quit() {
    for (const window of this.windows) window.close();
    this.mac.apps.splice(this.mac.apps.indexOf(this), 1);
  }
}
