import { boundsOf, intersect, mapRect, type Size } from '../../base/geometry.ts';
import { observed, type Call, type Reply } from '../../session/call.ts';
import type { Framing } from '../../session/frames.ts';
import type { Mark } from '../../vision/mark-layout.ts';
import type { Rendering } from '../../vision/vision.ts';
import { appLabel, windowHeading } from '../windows/place.ts';
import { aftermath, awaitCalm } from './aftermath.ts';
import { annotate } from './annotation.ts';
import { allowedWindows, peeksOut } from './masks.ts';
import { regionText } from './measures.ts';
import { framed, withPicture } from './picture.ts';
import { fitImage } from './points.ts';
import type { Capture, View } from './view.ts';

const windowsNamed = 30;

/** The capture's size at the sharpest of its displays. */
export function fullSize({ framing: { area }, bitmaps }: Capture): Size {
  const scale = Math.max(...bitmaps.map((bitmap) => bitmap.width / bitmap.area.width));
  return { width: Math.round(area.width * scale), height: Math.round(area.height * scale) };
}

/** Uses the capture's pixels up. */
export async function develop(
  { host }: Call,
  capture: Capture,
  { maxEdge, marks }: { maxEdge?: number; marks?: Mark[] } = {},
): Promise<{ framing: Framing; image: Rendering }> {
  const size = fitImage(fullSize(capture), maxEdge);
  const image = await host.vision.render(capture.bitmaps, { size, masks: capture.masks, marks });
  return { framing: { ...capture.framing, size }, image };
}

/** Says which window lies where in an image of displays, and what was hidden. */
async function windowLines(
  call: Call,
  { scene, masks }: Capture,
  { desk, area, size, windows }: Framing,
): Promise<string[]> {
  const allowed = new Set(await allowedWindows(call, desk, scene));
  const lines = windows
    .filter(
      (window) => window.kind !== 'popup' && window.pid !== process.pid && peeksOut(scene, window, area),
    )
    .slice(0, windowsNamed)
    .flatMap((window) => {
      const app = scene.apps.find(({ pid }) => pid === window.pid);
      const part = intersect(window.frame, area);
      if (!app || !part) return [];
      const name = allowed.has(window)
        ? windowHeading({ desk, app, window })
        : `${appLabel(desk, app)}, masked,`;
      return `${name} at ${regionText(mapRect(part, area, boundsOf(size)))}`;
    });
  const hidesSomething = masks.some((mask) => intersect(mask, area));
  return hidesSomething ? [...lines, 'Grey hides what this connection has no access to.'] : lines;
}

export async function screenshot(
  call: Call,
  view: View,
  options: { annotate?: boolean; max_edge?: number },
): Promise<Reply> {
  const unseen = await awaitCalm(call, view);
  const capture = await view.capture();
  const annotation = options.annotate ? await annotate(call, capture) : undefined;
  const { framing, image } = await develop(call, capture, {
    maxEdge: options.max_edge,
    marks: annotation?.marks,
  });
  const lines = [
    view.heading,
    unseen ? await aftermath(call.session, unseen, framing, image.print) : [],
    capture.place ? [] : await windowLines(call, capture, framing),
    annotation?.lines ?? [],
  ];
  return withPicture(observed(lines.flat().join('\n')), () => framed(call, framing, image));
}
