import { encloses, inflate, intersect, type Rect } from '../base/geometry.ts';
import { findBlobs, type Blob, type Mask } from './blobs.ts';
import { joinPhrases } from './phrases.ts';
import { contrast, type Raster } from './raster.ts';

export interface Shapes {
  /** Outlined or filled boxes of a control's size: buttons, fields, cells, check boxes. */
  boxes: Rect[];
  /** Pieces of one line of text, or icons. Only recognition can tell which. */
  phrases: Rect[];
}

const faintEdge = 10;
const strongEdge = 36;
const tallestGlyph = 110;
/** A straight edge this long is a border, a rule or an underline. */
const ruleLength = 72;

/** Marks each pixel that differs from the one to its right or below, so light on dark is as plain as dark on light. */
function findEdges({ width, height, pixels }: Raster): { faint: Mask; strong: Mask } {
  const faint = new Uint8Array(pixels.length);
  const strong = new Uint8Array(pixels.length);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const pixel = pixels[at] ?? 0;
      const right = x + 1 < width ? (pixels[at + 1] ?? 0) : pixel;
      const below = y + 1 < height ? (pixels[at + width] ?? 0) : pixel;
      if (pixel === right && pixel === below) continue;
      const step = Math.max(contrast(pixel, right), contrast(pixel, below));
      if (step > faintEdge) faint[at] = 1;
      if (step > strongEdge) strong[at] = 1;
    }
  }
  return { faint: { width, height, bits: faint }, strong: { width, height, bits: strong } };
}

/** Frees text from the lines that it touches. A rule has one colour along its length; a row of letters has not. */
function eraseRules({ width, height, bits }: Mask, { pixels }: Raster): void {
  const rules: [start: number, length: number, stride: number][] = [];
  const follow = (start: number, limit: number, stride: number): void => {
    const continues = (at: number): boolean => bits[at] === 1 && pixels[at] === pixels[start];
    if (continues(start - stride)) return;
    let length = 1;
    while (length < limit && continues(start + length * stride)) length++;
    if (length >= ruleLength) rules.push([start, length, stride]);
  };
  for (let at = bits.indexOf(1); at >= 0; at = bits.indexOf(1, at + 1)) {
    follow(at, width - (at % width), 1);
    follow(at, height, width);
  }
  for (const [start, length, stride] of rules) {
    for (let step = 0; step < length; step++) bits[start + step * stride] = 0;
  }
}

/** A control's inside is a box, a pill or a disc. A large letter's strokes and holes are lopsided, oval or hollow. */
function isControl({ x, width, height, rows }: Blob): boolean {
  if (height < 10 || height > 140 || width < Math.max(10, height * 0.6) || width > 1000) return false;
  const even = rows.filter(({ left, right }) => Math.abs(left - x - (x + width - right)) <= 1 + height / 40);
  const unbroken = rows.map(({ left, right, pieces }) => (pieces === 1 ? right - left : 0));
  const flat = Math.min(Math.max(...unbroken.slice(0, 2)), Math.max(...unbroken.slice(-2))) >= width * 0.66;
  const inset = (row: number): number => (rows[row]?.left ?? 0) - x;
  const round =
    height >= 26 && Math.abs(width - height) <= 2 && inset(height >> 1) <= 1 && inset(0) > width / 5;
  const disc = round && unbroken.filter(Boolean).length > height / 2;
  return even.length >= height * 0.8 && (flat || disc);
}

function isBorder(blob: Rect, box: Rect): boolean {
  if (!intersect(blob, inflate(box, 2))) return false;
  const thin = Math.min(blob.width, blob.height) <= 3;
  return (
    encloses(blob, box) || (!encloses(inflate(box, -1), blob) && (thin || encloses(inflate(box, 5), blob)))
  );
}

/** What is left of a border once its long sides are gone: a bar, or a line round an empty middle. */
function isScrap({ x, y, width, height }: Rect, mask: Mask): boolean {
  if (height < 20) return width >= 30 && height <= 4;
  if (width < 20) return false;
  const [left, right] = [x + 6, x + width - 6];
  for (let row = y + 6; row < y + height - 6; row++) {
    const middle = mask.bits.subarray(row * mask.width + left, row * mask.width + right);
    const isEnd = row === y + 6 || row === y + height - 7;
    if (isEnd ? middle.includes(1) : middle[0] === 1 || middle.at(-1) === 1) return false;
  }
  return true;
}

function isLegible({ width, height }: Rect): boolean {
  return Math.max(width, height) >= 7 && height <= tallestGlyph && height <= Math.max(16, width * 3);
}

export function findShapes(raster: Raster): Shapes {
  const { faint, strong } = findEdges(raster);
  const boxes = findBlobs(faint, 0)
    .filter(isControl)
    .filter(({ width, height }) => width < raster.width && height < raster.height)
    .map(({ x, y, width, height }) => ({ x, y, width: width + 1, height: height + 1 }));
  eraseRules(strong, raster);
  const glyphs = findBlobs(strong, 1)
    .filter(
      (blob) =>
        blob.height <= tallestGlyph && !isScrap(blob, strong) && !boxes.some((box) => isBorder(blob, box)),
    )
    .map(({ x, y, width, height }) => ({ x, y, width, height }));
  return { boxes, phrases: joinPhrases(glyphs, boxes).filter(isLegible) };
}
