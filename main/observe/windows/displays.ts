import { contains, type Point } from '../../base/geometry.ts';
import type { Display, Scene } from '../../desktop/scene.ts';
import { onlyOpened } from '../../safety/access.ts';
import type { Call } from '../../session/call.ts';
import type { Desk } from '../../session/desk.ts';
import { limitedToOpened } from './app-access.ts';
import { sceneOf } from './place.ts';

/** The scene, for a call that is about whole displays and not one app. */
export async function wholeScene(call: Call, desk: Desk): Promise<Scene> {
  if (limitedToOpened(call, desk)) throw onlyOpened('whole displays');
  return sceneOf(desk);
}

export async function displaysOf(call: Call): Promise<Display[]> {
  return (await wholeScene(call, call.host.desk)).displays;
}

/** Where the real pointer is, and on which display, counted from 1. */
export async function pointerOf(call: Call): Promise<{ point: Point; display?: number }> {
  const displays = await displaysOf(call);
  const point = await call.host.desk.desktop.pointer();
  return { point, display: displays.findIndex(({ frame }) => contains(frame, point)) + 1 || undefined };
}
