import { boundsOf, inflate, intersect, type Rect, type Size } from '../base/geometry.ts';
import { placeMarks, type Mark } from './mark-layout.ts';
import { contrast, fill, roundOut, type Raster } from './raster.ts';

/** Dark enough for white digits. Neighbours differ, which ties each badge to its outline. */
const palette = [0xd6204b, 0x0b6bcb, 0x15803d, 0x9333ea, 0xc2410c, 0x0f766e];

/** Our own digits are sharp at this size and need no installed font. */
const digits = [
  '.####.  ..##..  .####.  .####.  ...##.  ######  .####.  ######  .####.  .####.',
  '##..##  .###..  ##..##  ##..##  ..###.  ##....  ##..##  ....##  ##..##  ##..##',
  '##..##  ####..  ....##  ....##  .####.  ##....  ##....  ....##  ##..##  ##..##',
  '##..##  ..##..  ....##  ....##  ##.##.  #####.  #####.  ...##.  ##..##  ##..##',
  '##..##  ..##..  ...##.  ..###.  #..##.  ....##  ##..##  ...##.  .####.  ##..##',
  '##..##  ..##..  ..##..  ....##  #..##.  ....##  ##..##  ..##..  ##..##  .#####',
  '##..##  ..##..  .##...  ....##  ######  ....##  ##..##  ..##..  ##..##  ....##',
  '##..##  ..##..  ##....  ##..##  ...##.  ##..##  ##..##  .##...  ##..##  ##..##',
  '.####.  ######  ######  .####.  ...##.  .####.  .####.  .##...  .####.  .####.',
];
const pitch = 8;
const padding = 2;

function badgeSize(label: number): Size {
  return { width: String(label).length * pitch + padding, height: digits.length + 2 * padding };
}

function inkUnder({ width, height, pixels }: Raster, rect: Rect | undefined): number {
  const box = rect && intersect(rect, boundsOf({ width: width - 1, height }));
  let ink = 0;
  for (let y = box?.y ?? 0; box && y < box.y + box.height; y++) {
    for (let at = y * width + box.x, end = at + box.width; at < end; at++) {
      if (contrast(pixels[at] ?? 0, pixels[at + 1] ?? 0) > 28) ink++;
    }
  }
  return ink;
}

function outline(raster: Raster, rect: Rect, color: number): void {
  const box = roundOut(rect);
  fill(raster, { ...box, height: 1 }, color);
  fill(raster, { ...box, width: 1 }, color);
  fill(raster, { ...box, y: box.y + box.height - 1, height: 1 }, color);
  fill(raster, { ...box, x: box.x + box.width - 1, width: 1 }, color);
}

function writeNumber(raster: Raster, label: number, badge: Rect): void {
  for (const [place, digit] of Array.from(String(label), Number).entries()) {
    for (const [row, dots] of digits.entries()) {
      for (let column = 0; column < pitch; column++) {
        if (dots[digit * pitch + column] !== '#') continue;
        const x = badge.x + padding + place * pitch + column;
        fill(raster, { x, y: badge.y + padding + row, width: 1, height: 1 }, 0xffffff);
      }
    }
  }
}

/** Boxes are in the raster's pixels. */
export function drawMarks(raster: Raster, tight: Mark[]): void {
  // An outline on the very edge of a word would run through its letters.
  const marks = tight.map(({ label, box }) => ({ label, box: box.height < 20 ? inflate(box, 1) : box }));
  const { width, height } = raster;
  const placed = placeMarks(marks, { width, height, badgeSize, inkUnder: (rect) => inkUnder(raster, rect) });
  const colorOf = (label: number): number => palette[label % palette.length] ?? 0;
  for (const { label, box } of marks) outline(raster, box, colorOf(label));
  for (const { label, badge } of placed) {
    fill(raster, badge, colorOf(label));
    writeNumber(raster, label, badge);
  }
}
