import { Failure } from '../../base/failure.ts';
import type { Scene, Window } from '../../desktop/scene.ts';
import { takesRiskPath } from '../../safety/risk-paths.ts';
import type { Call } from '../../session/call.ts';
import type { Place } from '../../session/desk.ts';
import { trackerOf } from '../changes/tracker.ts';
import { revisit, windowClosed, windowUnavailable } from './place.ts';

const obstacles: Record<Exclude<Window['visibility'], 'shown'>, string> = {
  minimized: 'is minimized. Ask the person to restore it',
  hidden: 'is hidden. Ask the person to show its app',
  other_space: 'is on another Space or workspace. Ask the person to move it to this one',
  thumbnail: 'is a Stage Manager thumbnail. Ask the person to add it to the current stage',
};

const restoreMs = 2_000;

export function requireUnlocked(scene: Scene): Scene {
  if (scene.locked)
    throw new Failure('screen_locked', 'The screen is locked. Wait until the person unlocks it.');
  return scene;
}

/** A window that is not on screen is refused and left as it is, unless window recovery applies. */
export async function requireShown(call: Call, place: Place, allowRecovery?: boolean): Promise<Place> {
  const { desk, scene, window } = place;
  const recover =
    desk.kind === 'sandbox' || takesRiskPath(call.host.settings.current, 'windowRecovery', allowRecovery);
  requireUnlocked(scene);
  if (window.visibility === 'shown') return place;
  if (!recover) {
    throw windowUnavailable(
      desk,
      `Window ${window.id} ${obstacles[window.visibility]}, or pass allow_window_recovery if they have turned Window Recovery on.`,
    );
  }

  const tracker = trackerOf(place);
  call.signal.throwIfAborted();
  await desk.desktop.arrange(window, { type: 'restore' });
  call.session.notices.push(`Window ${window.id} was restored, which may have brought it to the front.`);
  const restored = await tracker.until(restoreMs, call.signal, async () => {
    const now = await revisit(place);
    if (!now) throw windowClosed(place);
    return now.window.visibility === 'shown' ? now : undefined;
  });
  if (!restored)
    throw windowUnavailable(desk, `Window ${window.id} did not come back. Ask the person to show it.`);
  return restored;
}
