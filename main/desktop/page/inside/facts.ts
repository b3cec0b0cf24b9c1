import type { RawNode, State } from '../../tree.ts';
import type { Dom } from './dom.ts';
import type { Names } from './names.ts';

export interface Facts {
  /** Drop-down lists that count as open. Chromium's own popup is never shown: it would grab the keyboard. */
  openLists: WeakSet<Element>;
  /** The element without its frame and children. Nothing for a mere wrapper, unless it is `wanted`. */
  describe(element: Element, style: CSSStyleDeclaration, wanted: boolean): RawNode | undefined;
}

export function createFacts(dom: Dom, names: Names, valueLimit: number): Facts {
  const openLists = new WeakSet<Element>();
  const pressable = /^(button|checkbox|combobox|link|menuitem\w*|option|radio|switch|tab|treeitem)$/;
  const structural = /^(h\d|li|ol|p|table|td|th|tr|ul)$/;
  const ariaStates: [State, string][] = [
    ['checked', 'input:checked:not(:indeterminate), [aria-checked=true]'],
    ['mixed', '[type=checkbox]:indeterminate, [aria-checked=mixed], [aria-pressed=mixed]'],
    ['checkable', '[aria-pressed]'],
    ['pressed', '[aria-pressed=true]'],
    ['selected', 'option:checked, [aria-selected=true]'],
    ['selectable', 'option, [aria-selected], [role=option], [role=tab]'],
    ['expanded', '[aria-expanded=true], details[open] > summary'],
    ['collapsed', '[aria-expanded=false], details:not([open]) > summary'],
    ['disabled', ':disabled, select:disabled option, [aria-disabled=true], [aria-disabled=true] *'],
    ['multiline', 'textarea, [aria-multiline=true], [contenteditable]:read-write'],
    ['readonly', '[readonly], [aria-readonly=true]'],
    ['required', ':required, [aria-required=true]'],
    ['invalid', ':user-invalid, [aria-invalid=true]'],
    ['modal', ':modal, [aria-modal=true]'],
    ['busy', '[aria-busy=true]'],
  ];
  const anyState = ariaStates.map(([, selector]) => selector).join();

  function scrollActions(element: Element, style: CSSStyleDeclaration): string[] {
    const isPage = element === document.documentElement;
    if (!isPage && style.overflow === 'visible') return [];
    const scroller = isPage ? (document.scrollingElement ?? element) : element;
    const scrolls = (overflow: string): boolean => isPage || overflow === 'auto' || overflow === 'scroll';
    if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible')
      return [];
    return [
      ...(scrolls(style.overflowY) && scroller.scrollHeight > scroller.clientHeight
        ? ['scroll_up', 'scroll_down']
        : []),
      ...(scrolls(style.overflowX) && scroller.scrollWidth > scroller.clientWidth
        ? ['scroll_left', 'scroll_right']
        : []),
    ];
  }

  /** A script's click listener cannot be seen from here, but the pointer that it is given can. */
  function looksClickable(element: Element, { cursor }: CSSStyleDeclaration): boolean {
    if (element.hasAttribute('onclick')) return true;
    if (cursor !== 'pointer' || element.localName === 'label') return false;
    const parent = dom.parentOf(element);
    return !parent || getComputedStyle(parent).cursor !== 'pointer';
  }

  function valueOf(element: Element, role: string): string | undefined {
    if (element instanceof HTMLSelectElement)
      return [...element.selectedOptions].map(({ label }) => label).join(', ');
    if (element instanceof HTMLInputElement && element.files)
      return [...element.files].map(({ name }) => name).join(', ');
    if (dom.isField(element) || (element instanceof HTMLInputElement && element.type === 'range'))
      return element.value;
    if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement)
      return String(element.value);
    const showsValue = /^(textbox|searchbox|combobox)$/.test(role) && element instanceof HTMLElement;
    return showsValue
      ? element.innerText.replace(/\n$/, '')
      : (element.ariaValueText ?? element.ariaValueNow ?? undefined);
  }

  function addDetails(node: RawNode, element: Element): void {
    const isPassword = dom.isPassword(element);
    const value = isPassword ? undefined : valueOf(element, node.role);
    node.value = value?.slice(0, valueLimit);
    if (value && value.length > valueLimit) node.valueLength = value.length;
    node.description = element.getAttribute('title') ?? element.ariaDescription ?? undefined;
    node.placeholder = element.getAttribute('placeholder') ?? element.ariaPlaceholder ?? undefined;
    if (element instanceof HTMLInputElement && element.type === 'range')
      node.range = { min: Number(element.min || 0), max: Number(element.max || 100) };

    const { states } = node;
    if (element.matches(anyState))
      for (const [state, selector] of ariaStates) if (element.matches(selector)) states.push(state);
    if (isPassword) states.push('password');
    if (element === dom.focused() && !element.matches('body:read-only, iframe')) states.push('focused');
    if (value !== undefined || isPassword) {
      if (dom.isField(element) ? !element.readOnly : element.matches(':read-write')) states.push('editable');
    }
    if (element instanceof HTMLSelectElement && node.role === 'combobox')
      states.push(openLists.has(element) ? 'expanded' : 'collapsed');
  }

  return {
    openLists,
    describe(element, style, wanted) {
      const isPage = element === document.documentElement;
      const known = isPage ? 'document' : names.roleOf(element);
      const actions = scrollActions(element, style);
      const states: State[] = actions.length > 0 ? ['scrollable'] : [];
      if (pressable.test(known ?? '') || looksClickable(element, style)) actions.unshift('press');
      const testId = element.getAttribute('data-testid') ?? undefined;
      const isMarked = (): boolean => element.matches('[aria-label], [title], [draggable=true]');
      if (!known && !wanted && !testId && actions.length === 0 && !isMarked()) return undefined;

      const role = known ?? 'generic';
      const name = isPage ? document.title : names.nameOf(element, role);
      const node: RawNode = {
        handle: dom.handleOf(element),
        role,
        name,
        testId,
        states,
        actions,
        children: [],
      };
      const isBare = !element.hasAttributes() && structural.test(element.localName);
      if (!isBare) addDetails(node, element);
      return node;
    },
  };
}
