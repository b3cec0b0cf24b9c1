import { encloses, inflate, union, type Rect } from '../base/geometry.ts';

/** Ink that belongs together. */
interface Group {
  box: Rect;
  /** The control that it lies in. Groups never reach from one into another. */
  home: Rect | undefined;
}

function gapBetween(a: Rect, b: Rect): number {
  return Math.max(a.x - b.x - b.width, b.x - a.x - a.width);
}

function sharedHeight(a: Rect, b: Rect): number {
  return Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
}

/** An icon, such as a radio button or a tool, is square and stands clear of its neighbour. */
function standsAlone(box: Rect, neighbour: Rect): boolean {
  const square = box.height >= 14 && Math.abs(box.width - box.height) <= box.height * 0.15;
  const gap = gapBetween(box, neighbour);
  const towers = box.y < neighbour.y && box.y + box.height > neighbour.y + neighbour.height;
  return square && (gap >= box.height * 0.55 || (gap >= box.height * 0.16 && towers));
}

/** Letters and words of about one height, no more than a wide space apart. */
function continues(line: Rect, next: Rect): boolean {
  const shorter = Math.min(line.height, next.height);
  const taller = Math.max(line.height, next.height);
  const alike = taller <= shorter * 2 && sharedHeight(line, next) >= shorter * 0.6;
  return (
    alike && gapBetween(line, next) <= taller * 0.9 && !standsAlone(line, next) && !standsAlone(next, line)
  );
}

/** A dot, an accent, a comma, a hyphen, or the hole in a letter. */
function decorates(line: Rect, speck: Rect): boolean {
  const small = speck.height <= line.height * 0.5 && speck.width <= line.height;
  const near = gapBetween(line, speck) <= line.height * 0.6 && sharedHeight(line, speck) >= 1;
  const above =
    speck.y < line.y && gapBetween(line, speck) < 0 && sharedHeight(line, speck) >= -line.height * 0.15;
  return encloses(line, speck) || (small && (near || above));
}

function merge(groups: Group[], belongs: (line: Rect, other: Rect) => boolean): Group[] {
  const merged: Group[] = [];
  for (const { box, home } of groups) {
    const line = merged.findLast((other) => other.home === home && belongs(other.box, box));
    if (line) line.box = union(line.box, box);
    else merged.push({ box, home });
  }
  return merged;
}

/** Gathers specks of ink into pieces of lines. `controls` come outermost first. */
export function joinPhrases(glyphs: Rect[], controls: Rect[]): Rect[] {
  const fromLeft = (a: Group, b: Group): number => a.box.x - b.box.x;
  const tallestFirst = (a: Group, b: Group): number => b.box.height - a.box.height;
  const groups = glyphs.map((box) => ({
    box,
    home: controls.findLast((control) => encloses(inflate(control, 1), box)),
  }));
  const words = merge(groups.sort(fromLeft), continues);
  const punctuated = merge(words.sort(tallestFirst), decorates);
  return merge(punctuated.sort(fromLeft), continues).map(({ box }) => box);
}
