import { contains, type Point, type Rect } from '../../../main/base/geometry.ts';
import type { App, Window } from './app.ts';

let lastToken = 0;

/** An accessibility element, in Apple's terms. */
export class Element {
  readonly token = `element:${++lastToken}`;
  readonly attributes: Record<string, any>;
  readonly children: Element[] = [];
  /** An action that returns a promise leaves its caller waiting, as one that opens a modal dialog does. */
  readonly actions: Record<string, () => unknown> = {};
  readonly setters: Record<string, (value: any) => unknown> = {};
  frame?: Rect;
  parent?: Element;
  /** Set on an app's and a window's own element. */
  ownApp?: App;
  ownWindow?: Window;

  constructor(role: string, attributes: Record<string, any> = {}, frame?: Rect) {
    this.attributes = { AXRole: role, ...attributes };
    this.frame = frame;
  }

  get app(): App | undefined {
    return this.ownApp ?? this.parent?.app;
  }

  get window(): Window | undefined {
    return this.ownWindow ?? this.parent?.window;
  }

  add(...children: Element[]) {
    for (const child of children) child.parent = this;
    this.children.push(...children);
    return this;
  }

  remove() {
    const { app, parent } = this;
    parent?.children.splice(parent.children.indexOf(this), 1);
    this.parent = undefined;
    app?.notify('AXUIElementDestroyed', this);
  }

  on(action: string, run: () => unknown) {
    this.actions[action] = run;
    return this;
  }

  change(name: string, value: unknown) {
    this.attributes[name] = value;
    this.app?.notify('AXValueChanged', this);
  }

  get(name: string): unknown {
    const own = this.attributes[name];
    if (own !== undefined) return typeof own === 'function' ? own() : own;
    const { frame } = this;
    if (name === 'AXPosition') return frame && { x: frame.x, y: frame.y };
    if (name === 'AXSize') return frame && { width: frame.width, height: frame.height };
    return { AXChildren: this.children, AXParent: this.parent }[name];
  }

  all(): Element[] {
    return [this, ...this.children.flatMap((child) => child.all())];
  }

  at(point: Point): Element | undefined {
    if (!this.frame || !contains(this.frame, point)) return undefined;
    return this.children.map((child) => child.at(point)).findLast(Boolean) ?? this;
  }

  /** Moves it with all that it holds. */
  shift(dx: number, dy: number) {
    for (const one of this.all()) one.frame &&= { ...one.frame, x: one.frame.x + dx, y: one.frame.y + dy };
  }
}

export const rect = (x: number, y: number, width: number, height: number) => ({ x, y, width, height });

export function button(title: string, frame: Rect, press: () => unknown = () => {}) {
  return new Element('AXButton', { AXTitle: title, AXEnabled: true }, frame).on('AXPress', press);
}

export function label(text: string, frame: Rect) {
  return new Element('AXStaticText', { AXValue: text }, frame);
}

export function textField(attributes: Record<string, any>, frame: Rect) {
  const caret = { location: 0, length: 0 };
  const field = new Element('AXTextField', { AXValue: '', AXSelectedTextRange: caret, ...attributes }, frame);
  field.attributes.AXFocused = () => field.window?.firstResponder === field;
  field.setters.AXFocused = () => {
    field.window!.firstResponder = field;
    field.app!.notify('AXFocusedUIElementChanged', field);
  };
  field.setters.AXSelectedTextRange = (range) => field.change('AXSelectedTextRange', range);
  field.setters.AXValue = (text) => {
    field.attributes.AXSelectedTextRange = { location: text.length, length: 0 };
    field.change('AXValue', text);
  };
  field.setters.AXSelectedText = (text) => {
    const { AXValue: value, AXSelectedTextRange: range } = field.attributes;
    field.attributes.AXSelectedTextRange = { location: range.location + text.length, length: 0 };
    field.change(
      'AXValue',
      value.slice(0, range.location) + text + value.slice(range.location + range.length),
    );
  };
  return field;
}

/** An NSTableView of "Row 1" and so on, 20 points each, in its scroll view. */
export function table(count: number, frame: Rect) {
  const rows = Array.from({ length: count }, (_, index) => {
    const place = rect(frame.x, frame.y + 20 * index, frame.width, 20);
    const row = new Element('AXRow', { AXIndex: index, AXSelected: false }, place);
    row.setters.AXSelected = (on) => row.change('AXSelected', Boolean(on));
    return row.add(new Element('AXCell', {}, place).add(label(`Row ${index + 1}`, place)));
  });
  const isVisible = ({ frame: { y } }: any) => y >= frame.y && y < frame.y + frame.height;
  const attributes = { AXRows: rows, AXVisibleRows: () => rows.filter(isVisible) };
  const view = new Element('AXTable', attributes, { ...frame, height: 20 * count }).add(...rows);
  const span = 20 * count - frame.height;
  const bar = new Element(
    'AXScrollBar',
    { AXValue: 0 },
    { ...frame, x: frame.x + frame.width - 15, width: 15 },
  );
  bar.add(new Element('AXButton', { AXSubrole: 'AXIncrementPage' }, bar.frame));
  const scrollTo = (wanted: number) => {
    const offset = Math.round(Math.min(span, Math.max(0, wanted)));
    view.shift(0, frame.y - offset - view.frame!.y);
    bar.change('AXValue', offset / span);
  };
  const page = (direction: number) => () => scrollTo(frame.y - view.frame!.y + direction * frame.height);
  bar.setters.AXValue = (share) => scrollTo(share * span);
  return new Element('AXScrollArea', {}, frame)
    .add(view, bar)
    .on('AXScrollDownByPage', page(1))
    .on('AXScrollUpByPage', page(-1));
}

/** A menu bar's item or a submenu's, with its menu closed. */
export function menu(role: 'AXMenuBarItem' | 'AXMenuItem', title: string, ...items: Element[]) {
  const closed = new Element('AXMenu', {}, rect(0, 900, 0, 0)).add(...items);
  return new Element(role, { AXTitle: title, AXEnabled: true }).add(closed);
}

export function menuItem(
  title: string,
  attributes: Record<string, any> = {},
  press: () => unknown = () => {},
) {
  const item = new Element('AXMenuItem', { AXTitle: title, AXEnabled: true, ...attributes });
  // macOS reports success either way.
  return item.on('AXPress', () => item.attributes.AXEnabled && press());
}
