import { contains, type Point } from '../../base/geometry.ts';
import type { Display } from '../../desktop/scene.ts';
import { onlyOpened } from '../../safety/access.ts';
import type { Call } from '../../session/call.ts';
import { limitedToOpened } from './app-access.ts';
import { sceneOf } from './place.ts';

export async function displaysOf(call: Call): Promise<Display[]> {
  if (limitedToOpened(call, call.host.desk)) throw onlyOpened('whole displays');
  return (await sceneOf(call.host.desk)).displays;
}

/** Where the real pointer is, and on which display, counted from 1. */
export async function pointerOf(call: Call): Promise<{ point: Point; display?: number }> {
  const displays = await displaysOf(call);
  const point = await call.host.desk.desktop.pointer();
  return { point, display: displays.findIndex(({ frame }) => contains(frame, point)) + 1 || undefined };
}
