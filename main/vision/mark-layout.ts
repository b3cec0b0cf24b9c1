import { areaOf, inflate, intersect, type Point, type Rect, type Size } from '../base/geometry.ts';

export interface Mark {
  label: number;
  box: Rect;
}

export interface PlacedMark extends Mark {
  /** Where the number is written. */
  badge: Rect;
}

/** How far a badge may stray from its box, in badge heights, before it is left out. */
const reach = 4;

function overlap(a: Rect, b: Rect): number {
  return areaOf(intersect(a, b));
}

/** Places that touch the box, best first, then rings ever further out. */
function placesAround(box: Rect, { width, height }: Size, ring: number): Point[] {
  const gap = ring * height;
  const right = box.x + box.width;
  const bottom = box.y + box.height;
  const middle = box.y + (box.height - height) / 2;
  return [
    { x: box.x + 2, y: box.y + 2 + gap },
    { x: box.x - 2, y: box.y - height / 3 - gap },
    { x: box.x - width / 2 - gap, y: box.y - height / 2 - gap },
    { x: box.x - width - gap, y: middle },
    { x: right - width - 2, y: box.y + 2 + gap },
    { x: right + gap, y: middle },
    { x: box.x, y: box.y - height - gap },
    { x: box.x, y: bottom + gap },
    { x: right - width, y: box.y - height - gap },
    { x: right - width, y: bottom + gap },
  ];
}

function keptInside(place: Point, size: Size, image: Size): Rect {
  return {
    x: Math.round(Math.max(0, Math.min(place.x, image.width - size.width))),
    y: Math.round(Math.max(0, Math.min(place.y, image.height - size.height))),
    ...size,
  };
}

export interface Canvas extends Size {
  badgeSize(label: number): Size;
  /** How many pixels of text or drawing a badge there would hide. */
  inkUnder(rect: Rect | undefined): number;
}

/** Gives each mark a badge that overlaps no other and hides as little as it can. Small boxes choose first. */
export function placeMarks(marks: Mark[], canvas: Canvas): PlacedMark[] {
  const placed: PlacedMark[] = [];
  const ordered = marks.toSorted((a, b) => areaOf(a.box) - areaOf(b.box));
  for (const mark of ordered) {
    const size = canvas.badgeSize(mark.label);
    // A badge on a neighbour would seem to be the neighbour's. One on a container misleads nobody.
    const neighbours = ordered.filter(
      (other) => other !== mark && overlap(other.box, mark.box) < areaOf(mark.box) / 2,
    );
    // A border can be hidden without loss, but not the label inside it.
    const content = inflate(mark.box, mark.box.height < 24 ? -1 : -4);
    const cost = (badge: Rect, rank: number): number =>
      rank * 3 +
      canvas.inkUnder(badge) * 2 +
      canvas.inkUnder(intersect(badge, content)) * 30 +
      neighbours.reduce((sum, { box }) => sum + overlap(box, badge), 0);
    for (let ring = 0; ring <= reach; ring++) {
      const [best] = placesAround(mark.box, size, ring)
        .map((place) => keptInside(place, size, canvas))
        .filter((badge) => !placed.some((other) => intersect(other.badge, badge)))
        .map((badge, rank) => ({ badge, cost: cost(badge, rank) }))
        .sort((a, b) => a.cost - b.cost);
      if (!best) continue;
      placed.push({ ...mark, badge: best.badge });
      break;
    }
  }
  return placed;
}
