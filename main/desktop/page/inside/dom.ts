/// <reference lib="dom" />
import type { FailureCode } from '../../../base/failure.ts';

export type Field = HTMLInputElement | HTMLTextAreaElement;

export interface Dom {
  refuse(code: FailureCode, message: string): never;
  handleOf(node: Node): string;
  nodeOf(handle: string): Node;
  /** Parents and children as they are drawn, through shadow roots and slots. */
  parentOf(node: Node): Element | undefined;
  childrenOf(node: Node): Node[];
  ancestorsOf(node: Node): Element[];
  isDisplayed(element: Element, style: CSSStyleDeclaration): boolean;
  isFrame(element: Element): boolean;
  isInline(style: CSSStyleDeclaration): boolean;
  /** A field that holds typed text, as opposed to a checkbox or a button. */
  isField(node: Node): node is Field;
  isPassword(node: Node): boolean;
  holdsPassword(): boolean;
  focused(): Element | null;
  elementAt(x: number, y: number): Element | null;
}

export function createDom(prefix: string, onShadowRoot: (root: ShadowRoot) => void): Dom {
  const handles = new WeakMap<Node, string>();
  const nodes = new Map<string, WeakRef<Node>>();
  const forgotten = new FinalizationRegistry<string>((handle) => nodes.delete(handle));
  const untyped = /^(button|checkbox|file|hidden|image|radio|range|reset|submit)$/;
  let count = 0;

  // A field stays secret after its "show password" button has made it an ordinary one.
  const passwords = new WeakSet<Node>();
  new MutationObserver((changes) => {
    for (const { oldValue, target } of changes) if (oldValue === 'password') passwords.add(target);
  }).observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });

  const isFrame = (element: Element): element is HTMLIFrameElement => /^i?frame$/.test(element.localName);
  const holdsPassword = (root: Document | ShadowRoot): boolean =>
    [...root.querySelectorAll('*')].some((element) => {
      if (dom.isField(element))
        return dom.isPassword(element) && (element.value !== '' || element.matches(':autofill'));
      const inner = isFrame(element) ? element.contentDocument : element.shadowRoot;
      return inner !== null && holdsPassword(inner);
    });

  const deepest = (find: (root: DocumentOrShadowRoot) => Element | null): Element | null => {
    let element = find(document);
    while (element?.shadowRoot) {
      const inner = find(element.shadowRoot);
      if (!inner || inner.getRootNode() !== element.shadowRoot) break;
      element = inner;
    }
    return element;
  };

  const dom: Dom = {
    refuse(code, message) {
      throw Object.assign(new Error(message), { code });
    },
    handleOf(node) {
      const known = handles.get(node);
      if (known) return known;
      const handle = `${prefix}:${++count}`;
      handles.set(node, handle);
      nodes.set(handle, new WeakRef(node));
      forgotten.register(node, handle);
      return handle;
    },
    nodeOf(handle) {
      const node = nodes.get(handle)?.deref();
      return node?.isConnected
        ? node
        : dom.refuse('stale_element', 'That element is gone. Read the page again.');
    },
    parentOf(node) {
      const slot = node instanceof Element || node instanceof Text ? node.assignedSlot : null;
      const parent = node.parentNode;
      return slot ?? (parent instanceof ShadowRoot ? parent.host : (node.parentElement ?? undefined));
    },
    childrenOf(node) {
      const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
      if (assigned.length > 0) return assigned;
      if (node instanceof HTMLDetailsElement && !node.open)
        return [...node.querySelectorAll(':scope > summary')];
      const children: Node[] = [];
      const holder = (node instanceof Element && node.shadowRoot) || node;
      if (holder instanceof ShadowRoot) onShadowRoot(holder);
      for (let child = holder.firstChild; child; child = child.nextSibling) children.push(child);
      return children;
    },
    ancestorsOf(node) {
      const ancestors: Element[] = [];
      for (let at = dom.parentOf(node); at; at = dom.parentOf(at)) ancestors.push(at);
      return ancestors;
    },
    isDisplayed: (element, { display }) =>
      display !== 'none' &&
      element.getAttribute('aria-hidden') !== 'true' &&
      !element.hasAttribute('inert') &&
      (display === 'contents' || element.checkVisibility()),
    isFrame,
    isInline: ({ display }) => display === 'inline' || display === 'contents',
    // By name, since an iframe's elements are instances of its own classes.
    isField: (node): node is Field =>
      /^(input|textarea)$/i.test(node.nodeName) && 'type' in node && !untyped.test(String(node.type)),
    isPassword(node) {
      if (!dom.isField(node)) return false;
      const isMasked = /disc|circle|square/.test(
        getComputedStyle(node).getPropertyValue('-webkit-text-security'),
      );
      if (node.type === 'password' || isMasked) passwords.add(node);
      return passwords.has(node) || node.autocomplete.includes('current-password');
    },
    holdsPassword: () => holdsPassword(document),
    focused: () => deepest((root) => root.activeElement),
    elementAt: (x, y) => deepest((root) => root.elementFromPoint(x, y)),
  };
  return dom;
}
