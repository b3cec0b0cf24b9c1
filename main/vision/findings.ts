import { center, contains, encloses, inflate, type Rect } from '../base/geometry.ts';

export interface Phrase {
  /** Empty for an icon. */
  text: string;
  box: Rect;
}

/** Something that pixels alone suggest. A `control` is a box, named by the text inside it. */
export interface Finding extends Phrase {
  kind: 'control' | 'text' | 'icon';
}

/** Lines from the top down, each from left to right. */
export function inLines<T extends { box: Rect }>(items: T[]): T[][] {
  const lines: T[][] = [];
  for (const item of items.toSorted((a, b) => center(a.box).y - center(b.box).y)) {
    const line = lines.at(-1);
    const first = line?.[0]?.box;
    const level = first && center(item.box).y - center(first).y < Math.min(first.height, item.box.height) / 2;
    if (line && level) line.push(item);
    else lines.push([item]);
  }
  return lines.map((line) => line.sort((a, b) => a.box.x - b.box.x));
}

function isIcon({ width, height }: Rect): boolean {
  return Math.min(width, height) >= 8 && Math.max(width, height) <= 2 * Math.min(width, height);
}

/** A box with one label is a control. One that holds other boxes or several lines is a panel, and its content counts. */
export function fuse(boxes: Rect[], phrases: Phrase[]): Finding[] {
  const findings: Finding[] = [];
  const free = new Set(phrases);
  for (const box of boxes) {
    if (boxes.some((other) => other !== box && encloses(box, other))) continue;
    if (phrases.some((phrase) => phrase.text && encloses(phrase.box, inflate(box, -1)))) continue;
    const inside = [...free].filter((phrase) => contains(box, center(phrase.box)));
    const [label = [], more] = inLines(inside.filter(({ text }) => text));
    if (more || label.length > 2 || inside.length > 3) continue;
    for (const phrase of inside) free.delete(phrase);
    findings.push({ kind: 'control', text: label.map(({ text }) => text).join(' '), box });
  }
  for (const { text, box } of free) {
    if (text || isIcon(box)) findings.push({ kind: text ? 'text' : 'icon', text, box });
  }
  return inLines(findings).flat();
}
