import { Failure } from '../../base/failure.ts';
import { intersect, type Rect } from '../../base/geometry.ts';
import type { Window, WindowChange } from '../../desktop/scene.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import { placeOf } from '../../observe/windows/app-list.ts';
import { revisit } from '../../observe/windows/place.ts';
import { takesRiskPath } from '../../safety/risk-paths.ts';
import { allowFocusChange } from '../focus/focus-guard.ts';
import type { Done } from '../pipeline/pipeline.ts';
import type { Stage } from '../pipeline/stage.ts';
import { announce } from '../pipeline/target.ts';

export interface ArrangeArgs extends Partial<Rect> {
  action: 'move' | 'resize' | 'maximize' | 'minimize' | 'close' | 'restore' | 'focus';
}

const withinMs = 2_000;

export async function arrange(stage: Stage, args: ArrangeArgs): Promise<Done> {
  const { call, place } = stage;
  const { desk, scene, window } = place;
  const {
    action,
    x = window.frame.x,
    y = window.frame.y,
    width = window.frame.width,
    height = window.frame.height,
  } = args;
  const frame = { x, y, width, height };
  const summary = announce(stage, `${action} window ${window.id}`);
  if (action === 'restore' && desk.kind !== 'sandbox')
    takesRiskPath(call.host.settings.current, 'windowRecovery', true);
  if (action === 'restore' || action === 'focus') allowFocusChange(desk);
  if (action === 'move' && !scene.displays.some((display) => intersect(display.frame, frame))) {
    throw new Failure(
      'out_of_view',
      'That would put the window off every display. list_apps shows where they are.',
    );
  }

  const differs = (now: Window, wanted: Rect): boolean => placeOf(now.frame) !== placeOf(wanted);
  const isDone = (now: Window, active?: number): boolean => {
    if (action === 'minimize' || action === 'restore')
      return (now.visibility === 'shown') === (action === 'restore');
    if (action === 'focus') return active === now.id;
    return action === 'maximize' ? differs(now, window.frame) : action !== 'close' && !differs(now, frame);
  };
  if (isDone(window, scene.activeWindow)) return { summary };

  const change: WindowChange =
    action === 'move' || action === 'resize'
      ? { type: 'frame', frame }
      : { type: action === 'focus' ? 'activate' : action };
  await stage.send('window', () => desk.desktop.arrange(window, change));
  // Closing may end in a dialog that asks about unsaved work.
  if (action === 'close')
    return { summary, opensWindow: true, verify: () => 'unknown', note: () => 'The window is still open.' };

  let now = place;
  await trackerOf(place).until(withinMs, call.signal, async () => {
    now = (await revisit(place)) ?? now;
    return isDone(now.window, now.scene.activeWindow) || undefined;
  });
  // An app may round a size, or keep to a minimum.
  const effect = isDone(now.window, now.scene.activeWindow)
    ? 'applied'
    : differs(now.window, window.frame)
      ? 'unknown'
      : 'not-applied';
  return {
    summary,
    verify: () => effect,
    note: () =>
      `~ window ${placeOf(now.window.frame)}${now.window.visibility === 'shown' ? '' : ` ${now.window.visibility}`}`,
  };
}
