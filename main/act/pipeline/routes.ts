import { Failure, isFailure } from '../../base/failure.ts';
import type { Gesture, InputRoute } from '../../desktop/input.ts';
import type { Stage } from './stage.ts';

/** A way to do something, or a falsy value where that way does not apply. */
export type Route = (() => Promise<void>) | false | undefined;

const gestureNames: Record<Gesture, string> = {
  click: 'clicks',
  other_click: 'right, middle and modified clicks',
  move: 'pointer moves',
  wheel: 'the wheel',
  drag: 'drags',
  keys: 'keys',
  text: 'typed text',
};

/** Sends by the first route that can. The next is tried only when the last provably sent nothing. */
export async function firstRoute(routes: Route[], noRoute: () => Failure): Promise<void> {
  for (const route of routes) {
    if (!route) continue;
    try {
      return await route();
    } catch (error) {
      if (!isFailure(error, 'unsupported') || error.maybeSent) throw error;
    }
  }
  throw noRoute();
}

/** How events of this kind can reach the window. Only in a sandbox is real input ever chosen unasked. */
export function routeFor(
  { traits, place }: Stage,
  gesture: Gesture,
  method = 'auto',
): InputRoute | undefined {
  if (method === 'global') return 'global';
  if (method === 'accessibility') return undefined;
  if (traits.posted.includes(gesture)) return 'app_post';
  return method !== 'app_post' && place.desk.kind === 'sandbox' ? 'global' : undefined;
}

export function requireRoute(stage: Stage, gesture: Gesture, method?: string): InputRoute {
  const route = routeFor(stage, gesture, method);
  if (!route) throw noQuietRoute(stage, gesture);
  return route;
}

export function noQuietRoute({ traits }: Stage, gesture: Gesture): Failure {
  const sky = gesture === 'click' && traits.skyClick ? 'click_method "sky_click", ' : '';
  return new Failure(
    'background_unavailable',
    `This window (${traits.toolkit}) ignores ${gestureNames[gesture]} while it is in the background. Use ${sky}an element's own action, set_value or select_menu; or the "global" method, if the person has allowed the real pointer.`,
  );
}
