import { center, contains, intersect, type Rect, relativeTo, subtract } from '../../../base/geometry.ts';
import type { Bitmap } from '../../port.ts';
import type { Window } from '../../scene.ts';
import type { Camera } from './camera.ts';

function paste(patch: Bitmap, onto: Bitmap): void {
  const { x, y } = relativeTo(patch.area, onto.area);
  const rowBytes = 4 * patch.width;
  for (let row = 0; row < patch.height; row++)
    onto.data.set(
      patch.data.subarray(row * rowBytes, (row + 1) * rowBytes),
      4 * ((y + row) * onto.width + x),
    );
}

/** X cannot leave a window out of a picture of the screen, so the window under the cursor is painted over it. */
export async function paintOutCursor(
  screen: Bitmap,
  cursor: Rect,
  windows: Window[],
  camera: Camera,
): Promise<void> {
  const shown = windows.filter(({ visibility }) => visibility === 'shown');
  const beneath = shown.find(({ frame }) => contains(frame, center(cursor)));
  const inPicture = intersect(cursor, screen.area);
  const hidden = beneath && inPicture && intersect(inPicture, beneath.frame);
  if (!beneath || !hidden) return;
  const inFront = shown.slice(0, shown.indexOf(beneath)).map(({ frame }) => frame);
  for (const part of inFront.reduce(subtract, [hidden]))
    paste(await camera.captureWindow(beneath, part), screen);
}
