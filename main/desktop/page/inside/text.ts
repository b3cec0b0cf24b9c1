import type { ElementText, TextRange } from '../../tree.ts';
import type { Dom } from './dom.ts';

export interface TextAccess {
  read(element: Element, within?: Range): ElementText;
  select(element: Element, range: TextRange, within?: Range): void;
}

/** An element's text as it is drawn, with offsets that lead back to the nodes that hold it. */
export function createTextAccess(dom: Dom): TextAccess {
  interface Piece extends TextRange {
    node: Text;
    offset: number;
  }

  function flatten(root: Element, within?: Range): { text: string; pieces: Piece[] } {
    const pieces: Piece[] = [];
    let text = '';
    /** Space that counts only if more text follows. */
    let gap = '';

    function addText(node: Text, keepsSpace: boolean): void {
      for (const { 0: word, index: offset } of node.data.matchAll(
        keepsSpace ? /.+/gs : /[^ \t\r\n]+|[ \t\r\n]+/g,
      )) {
        if (!keepsSpace && /^[ \t\r\n]/.test(word)) gap ||= ' ';
        else {
          if (text) text += gap;
          gap = '';
          pieces.push({ node, offset, start: text.length, end: text.length + word.length });
          text += word;
        }
      }
    }

    function visit(element: Element): void {
      const style = getComputedStyle(element);
      if (style.display === 'none' || dom.isField(element) || (within && !within.intersectsNode(element)))
        return;
      const lines = gap.replace(/[ \t]/, '');
      if (element.localName === 'br') gap = `${lines}\n`;
      else if (style.display === 'table-cell') gap = lines || '\t';
      const isBlock = !/^(inline|contents|table-cell)/.test(style.display);
      if (isBlock) gap = lines || '\n';
      for (const child of dom.childrenOf(element)) {
        if (child instanceof Element) visit(child);
        else if (
          child instanceof Text &&
          style.visibility === 'visible' &&
          (within?.intersectsNode(child) ?? true)
        )
          addText(child, style.whiteSpaceCollapse !== 'collapse');
      }
      if (isBlock && !gap.includes('\n')) gap = '\n';
    }

    visit(root);
    return { text, pieces };
  }

  function offsetOf(pieces: Piece[], node: Node, offset: number): number {
    const boundary = new Range();
    boundary.setStart(node, offset);
    const root = node.getRootNode();
    const before = pieces.findLast(
      (piece) => piece.node.getRootNode() === root && boundary.comparePoint(piece.node, piece.offset) <= 0,
    );
    if (!before) return 0;
    return before.node === node
      ? Math.min(before.start + offset - before.offset, before.end + 1)
      : before.end;
  }

  function positionOf(element: Element, pieces: Piece[], offset: number): [Node, number] {
    const piece = pieces.find(({ end }) => end >= offset) ?? pieces.at(-1);
    if (!piece) return [element, 0];
    return [piece.node, piece.offset + Math.max(0, Math.min(offset, piece.end) - piece.start)];
  }

  return {
    read(element, within) {
      if (dom.isPassword(element)) return dom.refuse('access_denied', 'Password fields are never read.');
      if (dom.isField(element)) {
        const { value: text, selectionStart: start, selectionEnd: end } = element;
        return start === null || end === null ? { text } : { text, selection: { start, end } };
      }
      const { text, pieces } = flatten(element, within);
      const selection = getSelection();
      const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
      if (!range?.intersectsNode(element)) return { text };
      const start = offsetOf(pieces, range.startContainer, range.startOffset);
      const end = offsetOf(pieces, range.endContainer, range.endOffset);
      return { text, selection: { start: Math.min(start, text.length), end: Math.min(end, text.length) } };
    },
    select(element, { start, end }, within) {
      if (!dom.isField(element)) {
        const { pieces } = flatten(element, within);
        getSelection()?.setBaseAndExtent(
          ...positionOf(element, pieces, start),
          ...positionOf(element, pieces, end),
        );
      } else if (element.selectionStart !== null) element.setSelectionRange(start, end);
      else if (start === 0 && end >= element.value.length) element.select();
      else {
        // Email and number fields have no selection range, but their caret moves like any other.
        element.select();
        getSelection()?.modify('move', 'backward', 'documentboundary');
        for (let at = 0; at < end; at++)
          getSelection()?.modify(at < start ? 'move' : 'extend', 'forward', 'character');
      }
    },
  };
}
