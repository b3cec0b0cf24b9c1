import type { Dom } from './dom.ts';

export interface Names {
  /** Nothing for an element that only wraps others. */
  roleOf(element: Element): string | undefined;
  nameOf(element: Element, role: string): string;
}

/** Roles and names as HTML-AAM and the accessible name computation define them. */
export function createNames(dom: Dom): Names {
  const table = (text: string): Map<string, string> =>
    new Map(
      text.split(/\s+/).flatMap((entry) => {
        const [keys = '', role = keys] = entry.split('=');
        return keys.split(',').map((key) => [key, role] as const);
      }),
    );
  const tagRoles = table(`article blockquote button dialog figure form main meter search table
    aside=complementary canvas,img=img details,fieldset=group h1,h2,h3,h4,h5,h6=heading hr=separator
    frame,iframe=generic li=listitem menu,ol,ul=list nav=navigation option output=status p=paragraph
    progress=progressbar summary=button td=cell textarea=textbox tr=row audio,video=group`);
  const inputRoles = table(`button,file,image,reset,submit=button checkbox radio number=spinbutton
    range=slider search=searchbox`);
  const namedByContent =
    /^(button|checkbox|columnheader|heading|link|menuitem\w*|option|radio|rowheader|switch|tab|tooltip|treeitem)$/;
  const longestName = 300;
  const labelsByRoot = new Map<Node, Map<Element | null, Element[]>>();

  function implicitRole(element: Element): string | undefined {
    const tag = element.localName;
    if (element instanceof HTMLInputElement)
      return element.list ? 'combobox' : (inputRoles.get(element.type) ?? 'textbox');
    if (element instanceof HTMLSelectElement)
      return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
    if (tag === 'a') return element.hasAttribute('href') ? 'link' : undefined;
    if (tag === 'img' && element.getAttribute('alt') === '') return undefined;
    if (tag === 'th')
      return element.matches('[scope=row], :not([scope=col]):has(~ td)') ? 'rowheader' : 'columnheader';
    if (tag === 'svg') return element.matches('[aria-label], :has(> title)') ? 'img' : undefined;
    if (tag === 'section') return element.matches('[aria-label], [aria-labelledby]') ? 'region' : undefined;
    if (tag === 'header' || tag === 'footer') {
      if (element.closest('article, aside, main, nav, section')) return undefined;
      return tag === 'header' ? 'banner' : 'contentinfo';
    }
    const isEditor = element instanceof HTMLElement && element.isContentEditable;
    return isEditor && !element.parentElement?.isContentEditable ? 'textbox' : tagRoles.get(tag);
  }

  /** A control's own `labels` searches the whole document, so all are gathered once for each read. */
  function labelsOf(element: Element): Element[] {
    if (!('labels' in element)) return [];
    const root = element.getRootNode();
    if (!labelsByRoot.has(root) && (root instanceof Document || root instanceof ShadowRoot)) {
      const labels = new Map<Element | null, Element[]>();
      for (const label of root.querySelectorAll('label'))
        labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
      labelsByRoot.set(root, labels);
      queueMicrotask(() => labelsByRoot.delete(root));
    }
    return labelsByRoot.get(root)?.get(element) ?? [];
  }

  /** The name that the author gave, by any means but the content. */
  function givenName(element: Element, skipped: Element[]): string {
    if (!element.hasAttributes() && /^(b|div|i|li|p|span|td|th|tr)$/.test(element.localName)) return '';
    const textOf = (labels: Iterable<Element>): string =>
      [...labels]
        .map((label) => label.ariaLabel ?? content(label, [...skipped, element]))
        .join(' ')
        .trim();
    const isOutermost = skipped.length === 0;
    const referenced = isOutermost ? textOf(element.ariaLabelledByElements ?? []) : '';
    const given = referenced || element.ariaLabel?.trim() || (isOutermost && textOf(labelsOf(element)));
    if (given) return given;
    if (element instanceof HTMLInputElement) {
      const standard = { submit: 'Submit', reset: 'Reset', button: '' };
      if (element.type === 'submit' || element.type === 'reset' || element.type === 'button')
        return element.value || standard[element.type];
      if (element.type === 'file') return 'Choose File';
    }
    if (element instanceof HTMLOptionElement) return element.label;
    if (!/^(fieldset|figure|svg|table)$/.test(element.localName)) return element.getAttribute('alt') ?? '';
    return textOf(element.querySelectorAll(':scope > :is(legend, figcaption, title, caption)'));
  }

  function generated(element: Element, side: string): string {
    // Icon fonts draw with private-use characters, which say nothing.
    return /^"([^"\\]*)"$/.exec(getComputedStyle(element, side).content)?.[1]?.replace(/\p{Co}/gu, '') ?? '';
  }

  function content(element: Element, skipped: Element[]): string {
    const parts = dom.childrenOf(element).map((child) => {
      if (child instanceof Text) return child.data;
      if (!(child instanceof Element) || skipped.includes(child)) return '';
      const style = getComputedStyle(child);
      if (style.display === 'none' || child.ariaHidden === 'true' || child.localName === 'style') return '';
      if (dom.isField(child) || child instanceof HTMLSelectElement) return ' ';
      const inner = [...skipped, element];
      const given = givenName(child, inner);
      const text = given || content(child, inner) || (child.getAttribute('title') ?? '');
      return !given && dom.isInline(style) && child.localName !== 'br' ? text : ` ${text} `;
    });
    return dom.isField(element) ? '' : parts.join('');
  }

  return {
    roleOf(element) {
      const [explicit] = element.getAttribute('role')?.trim().toLowerCase().split(/\s/) ?? [];
      if (explicit !== 'none' && explicit !== 'presentation') return explicit || implicitRole(element);
      return element.matches('a, button, input, select, textarea, iframe')
        ? implicitRole(element)
        : undefined;
    },
    nameOf(element, role) {
      const byContent = (): string =>
        namedByContent.test(role) || (role.endsWith('cell') && !element.firstElementChild)
          ? content(element, []).trim() || generated(element, '::before') + generated(element, '::after')
          : '';
      const name =
        givenName(element, []) ||
        byContent() ||
        element.getAttribute('title') ||
        element.getAttribute('placeholder');
      return (name ?? '').replace(/\s+/g, ' ').trim().slice(0, longestName);
    },
  };
}
