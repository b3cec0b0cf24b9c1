import type { intersect as Intersect, Rect } from '../../../base/geometry.ts';
import type { Dom } from './dom.ts';

/** Where a document lies in its tab, and the part of the tab in which it can be seen. */
export interface View {
  x: number;
  y: number;
  clip?: Rect;
}

/** What an element's children can be seen through, by their CSS `position`. Nothing when all is cut off. */
export interface Clips {
  flow?: Rect;
  absolute?: Rect;
  fixed?: Rect;
}

export interface Placement {
  frame: Rect;
  isInView: boolean;
  inside: Clips;
}

export interface Layout {
  frameOf(target: Element | Range): Rect;
  shows(clip: Rect | undefined, frame: Rect): boolean;
  place(element: Element, style: CSSStyleDeclaration, around: Clips): Placement;
  /** The clips that hold where the node is. */
  around(node: Node): Clips;
  /** Whether anything in an element that is out of view may still be in view. */
  spillsIntoView(element: Element, placement: Placement): boolean;
  /** The quick test that rules out most of a long page without asking for styles. */
  isFarAway(element: Element): boolean;
  viewInside(frame: Element): View;
}

export function createLayout(dom: Dom, intersect: typeof Intersect, view: View): Layout {
  const viewport = { x: view.x, y: view.y, width: innerWidth, height: innerHeight };
  const cut = (clip: Rect | undefined, frame: Rect): Rect | undefined => clip && intersect(clip, frame);
  const page = cut(view.clip, viewport);
  const { documentElement, body } = document;
  // Cells and their like are most of a long page, and are never pinned to the viewport.
  const mayBePinned =
    'body :not(b, br, code, em, i, li, option, p, path, span, strong, td, th, tr, td > a, td > button)';
  let pinned: Set<Element> | undefined;

  /** Whether it is, or holds, something that stays in view while the page scrolls. */
  function holdsPinned(element: Element): boolean {
    pinned ??= new Set(
      [...document.querySelectorAll(mayBePinned)]
        .filter((each) => getComputedStyle(each).position === 'fixed')
        .flatMap((each) => [each, ...dom.ancestorsOf(each)]),
    );
    return pinned.has(element) || element.shadowRoot !== null;
  }

  function spills(element: Element, frame: Rect, clip: Rect | undefined): boolean {
    if (frame.width === 0 || frame.height === 0 || holdsPinned(element)) return true;
    return layout.shows(clip, { ...frame, width: element.scrollWidth, height: element.scrollHeight });
  }

  const layout: Layout = {
    frameOf(target) {
      const { x, y, width, height } = target.getBoundingClientRect();
      return { x: x + view.x, y: y + view.y, width, height };
    },
    shows: (clip, frame) =>
      cut(clip, { ...frame, width: frame.width || 1, height: frame.height || 1 }) !== undefined,
    place(element, { position, overflow, transform }, around) {
      if (element === documentElement)
        return { frame: viewport, isInView: page !== undefined, inside: around };
      const frame = layout.frameOf(element);
      const own = position === 'fixed' || position === 'absolute' ? around[position] : around.flow;
      // The body's overflow belongs to the viewport, unless the root has its own.
      const clips =
        overflow !== 'visible' &&
        (element !== body || getComputedStyle(documentElement).overflow !== 'visible');
      const flow = clips ? cut(own, frame) : own;
      const absolute = position === 'static' && transform === 'none' ? around.absolute : flow;
      return { frame, isInView: layout.shows(own, frame), inside: { flow, absolute, fixed: page } };
    },
    around: (node) =>
      dom
        .ancestorsOf(node)
        .reduceRight<Clips>(
          (clips, element) => layout.place(element, getComputedStyle(element), clips).inside,
          {
            flow: page,
            absolute: page,
            fixed: page,
          },
        ),
    spillsIntoView: (element, { frame, inside }) => spills(element, frame, inside.flow),
    isFarAway(element) {
      const frame = layout.frameOf(element);
      const isBelow = frame.y >= viewport.y + viewport.height && frame.height > 0;
      const isRowAbove = frame.y + frame.height < viewport.y && element.localName === 'tr';
      return (isBelow || isRowAbove) && !holdsPinned(element);
    },
    viewInside(element) {
      const style = getComputedStyle(element);
      const { frame, inside } = layout.place(element, style, layout.around(element));
      return {
        x: frame.x + element.clientLeft + Number.parseFloat(style.paddingLeft),
        y: frame.y + element.clientTop + Number.parseFloat(style.paddingTop),
        clip: cut(inside.flow, frame),
      };
    },
  };
  return layout;
}
