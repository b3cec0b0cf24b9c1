import { setTimeout as sleep } from 'node:timers/promises';
import { app, screen } from 'electron';
import { center, type Rect, translate } from '../base/geometry.ts';
import type { DebugCursorOptions } from '../cli/context.ts';
import { Choreographer } from '../cursor/choreographer.ts';
import { defaultSettings } from '../store/settings-schema.ts';
import { CursorWindow } from './cursor-window.ts';
import { setUpPassingElectron } from './electron-setup.ts';
import { count } from './shared/wording.ts';

const stops = [
  { x: 0, y: 0 },
  { x: -130, y: -60 },
  { x: 120, y: -80 },
];
const restMs = 1200;

/** In desktop units, with the primary display first. */
function displayFrames(): Rect[] {
  const primary = screen.getPrimaryDisplay();
  const displays = [primary, ...screen.getAllDisplays().filter(({ id }) => id !== primary.id)];
  return displays.map(({ bounds, scaleFactor }) => {
    if (process.platform === 'darwin') return bounds;
    const size = { width: bounds.width * scaleFactor, height: bounds.height * scaleFactor };
    return { ...screen.dipToScreenPoint({ x: bounds.x, y: bounds.y }), ...size };
  });
}

async function tour(frame: Rect, seconds: number): Promise<void> {
  const surface = new CursorWindow();
  const cursor = new Choreographer(surface, { current: defaultSettings });
  await surface.wake();
  const { x, y } = center(frame);
  console.log(`Screen: ${frame.x},${frame.y},${frame.width},${frame.height}`);
  console.log(
    `Capture (x,y,width,height, as screencapture -R takes it): ${Math.round(x) - 200},${Math.round(y) - 160},400,320`,
  );

  const signal = AbortSignal.timeout(Math.ceil(seconds * 1000));
  while (!signal.aborted) {
    for (const stop of stops) {
      await cursor.approach(translate({ x, y }, stop), { frame, covered: false }, signal);
      cursor.pulse();
      await sleep(restMs, undefined, { signal }).catch(() => {});
    }
  }
  cursor.dismiss();
}

/** Shows the cursor travelling and clicking, with no bridge. Must be called before Electron is ready. */
export async function debugCursor({ seconds, display = 1 }: DebugCursorOptions): Promise<number> {
  setUpPassingElectron();
  await app.whenReady();
  const frames = displayFrames();
  const frame = frames[display - 1];
  if (!frame)
    throw new Error(`There is no display ${display}: this desktop has ${count(frames.length, 'display')}.`);
  await tour(frame, seconds);
  return 0;
}
