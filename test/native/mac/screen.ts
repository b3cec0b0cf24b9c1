import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { boundsOf, center, contains, intersect, mapRect, type Rect } from '../../../main/base/geometry.ts';
import type { Window } from './app.ts';
import type { Element } from './element.ts';
import type { Mac } from './mac.ts';

const greys: Record<string, number> = { AXWindow: 0xececec, AXButton: 0x0a84ff, AXTextField: 0xffffff };

/** As 0xRRGGBB. */
export function colourOf({ attributes }: Element): number {
  return attributes.colour ?? greys[attributes.AXRole] ?? 0x808080;
}

export function scaleOf(mac: Mac, window: Window) {
  return mac.displays.find(({ frame }) => contains(frame, center(window.frame)))?.scale ?? 1;
}

/** Paints each element as a plain box, back to front, and leaves the BGRA pixels in a file. */
function paint(mac: Mac, windows: Window[], area: Rect, width: number, height: number) {
  const pixels = new Uint32Array(width * height);
  const whole = boundsOf({ width, height });
  for (const window of windows.toReversed()) {
    for (const element of window.element.all()) {
      const shown = element.frame && intersect(element.frame, window.frame);
      const box = shown && intersect(mapRect(shown, area, whole), whole);
      if (!box) continue;
      for (let y = box.y; y < box.y + box.height; y++) {
        pixels.fill(0xff000000 + colourOf(element), y * width + box.x, y * width + box.x + box.width);
      }
    }
  }
  const file = join(mac.folder, randomUUID());
  writeFileSync(file, pixels);
  return { file, width, height };
}

export function screenshot(mac: Mac, { window: id, display, excluded, width, height }: any) {
  if (display) {
    const shown = mac.windows.filter((window) => window.onScreen && !excluded.includes(window.id));
    return paint(mac, shown, mac.displays.find((one) => one.id === display)!.frame, width, height);
  }
  const window = mac.windows.find((one) => one.id === id)!;
  if (window.captureFault === 'error') return { failed: 'Failed to start stream (-3811)' };
  return paint(mac, window.captureFault ? [] : [window], window.frame, width, height);
}

export function backingStore(mac: Mac, id: number) {
  const window = mac.windows.find((one) => one.id === id)!;
  const { frame } = window;
  const scale = scaleOf(mac, window);
  const painted = window.captureFault === 'protected' ? [] : [window];
  return paint(mac, painted, frame, frame.width * scale, frame.height * scale);
}
