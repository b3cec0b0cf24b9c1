import type { Point } from '../../../base/geometry.ts';
import type { ElementAction } from '../../tree.ts';
import type { Dom } from './dom.ts';
import type { Facts } from './facts.ts';
import type { TextAccess } from './text.ts';

/** What is left to do with real input, which pages trust, once the element has been made ready. */
export type Remainder = { click: Point } | { insert: string } | null;

export interface Actions {
  /** `run` is the range of a run of text, whose element is then the one around it. */
  begin(element: Element, action: ElementAction, run?: Range): Remainder;
  /** Many pages take a field's text only when it loses the focus, so it does for a moment. */
  commit(element: Element): void;
  /** Refuses unless a click at the point would reach the element. */
  requireReach(element: Element, point: Point): void;
}

export function createActions(dom: Dom, facts: Facts, text: TextAccess): Actions {
  const pickers = /^(color|date|datetime-local|month|range|time|week)$/;
  const formats: Record<string, string> = {
    color: '#1a2b3c',
    date: '2030-12-31',
    'datetime-local': '2030-12-31T23:59',
    month: '2030-12',
    time: '23:59',
    week: '2030-W52',
    number: '12.5',
    range: '12.5',
  };
  const unsupported = (what: string): never => dom.refuse('unsupported', `This element cannot ${what}.`);

  function reaches(element: Element, { x, y }: Point): boolean {
    const hit = dom.elementAt(x, y);
    if (!hit) return false;
    const line = [hit, ...dom.ancestorsOf(hit)];
    return line.some(
      (each) => each === element || (each instanceof HTMLLabelElement && each.control === element),
    );
  }

  function refuseCovered({ x, y }: Point): never {
    const cover = dom.elementAt(x, y);
    const cause = cover ? `A <${cover.localName}> covers the element` : 'The element is out of view';
    return dom.refuse('out_of_view', `${cause}. Close what is in the way or scroll, then try again.`);
  }

  function aim(element: Element, run?: Range): Remainder {
    const labels = element instanceof HTMLInputElement ? [...(element.labels ?? [])] : [];
    const pointsOf = (): Point[] =>
      [run ?? element, ...labels, ...element.children]
        .flatMap((target) => [...target.getClientRects()])
        .flatMap(({ x, y, width, height }) =>
          [0.5, 0.15, 0.85].map((share) => ({ x: x + width * share, y: y + height * share })),
        );
    const find = (): Point | undefined => pointsOf().find((point) => reaches(element, point));
    let click = find();
    if (!click) {
      // A sticky bar may be all that covers it.
      scrollIntoView(element);
      click = find();
    }
    return click ? { click } : refuseCovered(pointsOf()[0] ?? { x: -1, y: -1 });
  }

  function scrollIntoView(element: Element): void {
    element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  }

  function scrollPage(element: Element, direction: string): void {
    const scroller = element === document.documentElement ? (document.scrollingElement ?? element) : element;
    const share = /up|left/.test(direction) ? -0.875 : 0.875;
    const by = /up|down/.test(direction)
      ? { top: scroller.clientHeight * share }
      : { left: scroller.clientWidth * share };
    scroller.scrollBy({ ...by, behavior: 'instant' });
  }

  function announce(element: Element): void {
    for (const type of ['input', 'change'])
      element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }

  function focus(element: Element): void {
    if (element instanceof HTMLElement || element instanceof SVGElement)
      element.focus({ preventScroll: true });
    if (dom.focused() !== element) unsupported('take the focus');
  }

  function choose(option: HTMLOptionElement, list: HTMLSelectElement): void {
    if (option.matches(':disabled') || list.disabled)
      dom.refuse('element_disabled', 'That option is disabled.');
    list.selectedIndex = option.index;
    facts.openLists.delete(list);
    announce(list);
  }

  function press(element: Element, run?: Range): Remainder {
    const list = element.closest('select');
    if (!list) return aim(element, run);
    if (element instanceof HTMLOptionElement) choose(element, list);
    else if (!facts.openLists.delete(list)) facts.openLists.add(list);
    list.focus({ preventScroll: true });
    return null;
  }

  function requireEditable(element: Element): void {
    if (element.matches(':disabled')) dom.refuse('element_disabled', 'That field is disabled.');
    if (!element.matches(':read-write, [type=range], [type=color]')) unsupported('take text');
  }

  function setText(element: Element, value: string): Remainder {
    requireEditable(element);
    if (element instanceof HTMLInputElement && formats[element.type] && value !== '') {
      const type = element.type === 'range' ? 'number' : element.type;
      const trial = Object.assign(document.createElement('input'), { type, value });
      if (element.type === 'color' ? trial.value !== value.toLowerCase() : trial.value === '')
        dom.refuse(
          'invalid_arguments',
          `This ${element.type} field takes values such as ${formats[element.type]}.`,
        );
    }
    focus(element);
    if (element instanceof HTMLInputElement && pickers.test(element.type)) {
      element.value = value;
      announce(element);
      return null;
    }
    if (dom.isField(element)) element.select();
    else getSelection()?.selectAllChildren(element);
    return { insert: value };
  }

  function insertText(element: Element, value: string): Remainder {
    if (element instanceof HTMLInputElement && pickers.test(element.type)) return setText(element, value);
    requireEditable(element);
    if (dom.focused() !== element) {
      focus(element);
      // A field that never had the focus has its caret at the start, where a click would rarely put it.
      if (!dom.isField(element) || !element.selectionEnd)
        getSelection()?.modify('move', 'forward', 'documentboundary');
    }
    return value === '' ? null : { insert: value };
  }

  return {
    begin(element, action, run) {
      switch (action.type) {
        case 'invoke':
          if (action.action === 'press') return press(element, run);
          if (!action.action.startsWith('scroll_')) return unsupported(action.action);
          scrollPage(element, action.action);
          return null;
        case 'select':
          return press(element, run);
        case 'set_number':
          return setText(element, String(action.value));
        case 'set_text':
          return setText(element, action.text);
        case 'insert_text':
          return insertText(element, action.text);
        case 'focus':
          focus(element);
          return null;
        case 'scroll_into_view':
          scrollIntoView(element.closest('select:not([multiple], [size])') ?? element);
          return null;
        case 'select_text':
          if (dom.isField(element) || element.matches('[contenteditable]:read-write')) focus(element);
          text.select(element, action, run);
          return null;
      }
    },
    commit(element) {
      if (dom.focused() !== element || !dom.isField(element)) return;
      element.blur();
      if (document.activeElement === document.body) element.focus({ preventScroll: true });
    },
    requireReach(element, point) {
      if (!reaches(element, point)) refuseCovered(point);
    },
  };
}
