import type { RawNode, TreeRequest } from '../../tree.ts';
import type { Dom } from './dom.ts';
import type { Facts } from './facts.ts';
import type { Clips, Layout } from './layout.ts';

export interface Reading {
  root: RawNode;
  truncated: boolean;
  /** The handles of the iframes, whose documents are read on their own. */
  frames: string[];
}

export interface Reader {
  read(layout: Layout, request: TreeRequest): Reading;
  lineage(layout: Layout, node: Node): RawNode[];
  /** The run of text, among those read before, that the element shows at a point of its document. */
  textAt(element: Element, x: number, y: number): Text | undefined;
  /** The run of text that starts with this node. */
  rangeOf(first: Text): Range;
}

/** Text keeps the space between itself and a link beside it, so that the sentence can be put together again. */
interface Run {
  parts: [Text, ...Text[]];
  before: string;
  after: string;
}

export function createReader(dom: Dom, facts: Facts): Reader {
  /** Text that only inline markup divides is one node, known by its first part. */
  const runs = new WeakMap<Text, Run>();
  const firsts = new WeakMap<Node, Text>();
  /** A walk that takes longer is cut short, so that the page is not taken for frozen. */
  const walkMs = { visible: 1_500, all: 8_000, menus: 0 };
  const partsOf = (first: Text): Text[] =>
    runs.get(first)?.parts.filter((part) => part.isConnected) ?? [first];

  function rangeOf(first: Text): Range {
    const range = new Range();
    const last = partsOf(first).findLast((part) => part.getRootNode() === first.getRootNode()) ?? first;
    range.setStart(first, 0);
    range.setEnd(last, last.length);
    return range;
  }

  /** As in a block of code. The style is asked for only where it makes a difference. */
  function keepsSpaces({ parentElement }: Text, source: string): boolean {
    if (!parentElement || !/\n|\t| {2}/.test(source)) return false;
    return getComputedStyle(parentElement).whiteSpaceCollapse !== 'collapse';
  }

  function textNode(layout: Layout, first: Text, { flow }: Clips): RawNode {
    const { before = '', after = '' } = runs.get(first) ?? {};
    const source = partsOf(first)
      .map(({ data }) => data)
      .join('')
      .trim();
    const words = keepsSpaces(first, source) ? source : source.replace(/\s+/g, ' ');
    const name = words === '' ? after : before + words + after;
    const frame = layout.frameOf(rangeOf(first));
    const states: RawNode['states'] = layout.shows(flow, frame) ? [] : ['offscreen'];
    return { handle: dom.handleOf(first), role: 'text', name, frame, states, actions: [], children: [] };
  }

  /** The element on its own, wherever it is. An option of a drop-down list has no box, so it lies on the list. */
  function describe(layout: Layout, element: Element, wanted: boolean): RawNode | undefined {
    const style = getComputedStyle(element);
    const node = facts.describe(element, style, wanted);
    if (!node) return undefined;
    const list =
      element instanceof HTMLOptionElement ? element.closest('select:not([multiple], [size])') : null;
    const box = list ?? element;
    const { frame, isInView } = layout.place(box, list ? getComputedStyle(list) : style, layout.around(box));
    const isShown = list
      ? facts.openLists.has(list)
      : dom.isDisplayed(element, style) && style.visibility === 'visible';
    if (!isShown) node.states.push('hidden');
    else if (!isInView) node.states.push('offscreen');
    return { ...node, frame };
  }

  function read(layout: Layout, { scope, root: handle, maxNodes }: TreeRequest): Reading {
    const frames: string[] = [];
    let room = maxNodes - 1;
    let truncated = false;
    const deadline = performance.now() + walkMs[scope];
    let run: (Run & { parent: RawNode; clips: Clips }) | undefined;
    let followsInline = false;

    const omit = (parent: RawNode): void => void (parent.omitted = (parent.omitted ?? 0) + 1);

    function add(parent: RawNode, node: RawNode): void {
      if (room > 0) {
        room--;
        parent.children.push(node);
      } else {
        truncated = true;
        omit(parent);
      }
    }

    function endRun(next: 'block' | 'break' | 'inline' = 'block'): void {
      followsInline = false;
      if (!run) return;
      const { parts, before, parent, clips } = run;
      const isSpaced = next === 'break' || (next === 'inline' && /\s$/.test(parts.at(-1)?.data ?? ''));
      run = undefined;
      runs.set(parts[0], { parts, before, after: isSpaced ? ' ' : '' });
      const node = textNode(layout, parts[0], clips);
      if (
        node.name === '' ||
        node.name === parent.name ||
        (node.frame?.width === 0 && node.frame.height === 0)
      )
        return;
      for (const part of parts) firsts.set(part, parts[0]);
      if (scope === 'all' || node.states.length === 0) add(parent, node);
      else omit(parent);
    }

    function visitChildren(
      element: Element,
      style: CSSStyleDeclaration,
      parent: RawNode,
      clips: Clips,
    ): void {
      if (dom.isFrame(element)) return void frames.push(dom.handleOf(element));
      if (element instanceof HTMLSelectElement) {
        if (scope === 'visible' && parent.states.includes('collapsed')) return;
        for (const option of element.options) {
          const node = describe(layout, option, true);
          if (node) add(parent, node);
        }
        return;
      }
      if (dom.isField(element) || (parent.states.includes('editable') && parent.role === 'textbox')) return;
      const showsText = style.visibility === 'visible';
      for (const child of dom.childrenOf(element)) {
        if (child instanceof Element) visit(child, parent, clips);
        else if (!(child instanceof Text) || !showsText) continue;
        else if (run) run.parts.push(child);
        else if (/\S/.test(child.data) || (followsInline && parent.role === 'paragraph'))
          run = {
            parts: [child],
            before: followsInline && /^\s/.test(child.data) ? ' ' : '',
            after: '',
            parent,
            clips,
          };
      }
    }

    function visit(element: Element, parent: RawNode, clips: Clips): void {
      if (scope === 'visible' && !run && layout.isFarAway(element)) return omit(parent);
      const style = getComputedStyle(element);
      if (!dom.isDisplayed(element, style)) return;
      const isInline = dom.isInline(style) && element.localName !== 'br';
      if (!isInline) endRun(parent.role === 'paragraph' ? 'break' : 'block');
      truncated ||= performance.now() > deadline;
      if (truncated) return omit(parent);

      const placement = layout.place(element, style, clips);
      const isWanted = scope === 'all' || placement.isInView;
      if (!isWanted && !isInline && !layout.spillsIntoView(element, placement)) return omit(parent);

      const node = style.visibility === 'visible' ? facts.describe(element, style, false) : undefined;
      if (!node) {
        if (style.visibility === 'visible' || !dom.isFrame(element))
          visitChildren(element, style, parent, placement.inside);
        if (!isInline) endRun();
        return;
      }
      endRun('inline');
      node.frame = placement.frame;
      // Its own place is kept while its children use up theirs.
      room--;
      visitChildren(element, style, node, placement.inside);
      endRun();
      room++;
      followsInline = isInline;
      // It stands for what it holds: a wrapper without height around a pinned dialog is in view.
      const isInView =
        placement.isInView || node.children.some(({ states }) => !/offscreen|hidden/.test(states.join()));
      if (!isInView) node.states.push('offscreen');
      if (isInView || scope === 'all') add(parent, node);
      else omit(parent);
    }

    const start = handle === undefined ? document.documentElement : dom.nodeOf(handle);
    const [root] = lineage(layout, start);
    if (!root) return dom.refuse('stale_element', 'That element is gone. Read the page again.');
    if (start instanceof Element && !root.states.includes('hidden')) {
      const style = getComputedStyle(start);
      visitChildren(start, style, root, layout.place(start, style, layout.around(start)).inside);
      endRun();
    }
    return { root, truncated, frames };
  }

  function lineage(layout: Layout, node: Node): RawNode[] {
    const ancestors = dom.ancestorsOf(node).flatMap((element) => describe(layout, element, false) ?? []);
    if (node instanceof Text) return [textNode(layout, node, layout.around(node)), ...ancestors];
    const own = node instanceof Element ? describe(layout, node, true) : undefined;
    return own ? [own, ...ancestors] : [];
  }

  function textAt(element: Element, x: number, y: number): Text | undefined {
    const isThere = (first: Text): boolean =>
      [...rangeOf(first).getClientRects()].some(
        (box) => x >= box.left && x < box.right && y >= box.top && y < box.bottom,
      );
    return dom
      .childrenOf(element)
      .flatMap((child) => firsts.get(child) ?? [])
      .find((first) => first.isConnected && isThere(first));
  }

  return { read, lineage, textAt, rangeOf };
}
