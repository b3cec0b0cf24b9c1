import { distance, type Point } from '../../base/geometry.ts';
import { pause } from '../../base/waiting.ts';
import type { Modifier, MouseButton } from '../../desktop/input.ts';
import { spotAt, type Coordinates } from '../../observe/images/points.ts';
import { cursorGuideOf } from '../pipeline/cursor-guide.ts';
import type { Done } from '../pipeline/pipeline.ts';
import { requireRoute } from '../pipeline/routes.ts';
import type { Stage } from '../pipeline/stage.ts';
import { aim, announce, requireSpot, type Target, type TargetArgs } from '../pipeline/target.ts';

export interface DragArgs extends Omit<Coordinates, 'x' | 'y'> {
  app?: string;
  from: TargetArgs;
  to: TargetArgs;
  via?: Point[];
  duration_ms?: number;
  mouse_button?: MouseButton;
  modifiers?: Modifier[];
  input_method?: string;
}

/** Apps start a drag only after a few moves, and sample the pointer about once a frame. */
export const dragging = { leastSteps: 10, stepMs: 16, defaultMs: 120 };

export async function drag(stage: Stage, args: DragArgs): Promise<Done> {
  const {
    app,
    space,
    frame_id,
    via = [],
    duration_ms = dragging.defaultMs,
    mouse_button = 'left',
    modifiers = [],
  } = args;
  const { call } = stage;
  const route = requireRoute(stage, 'drag', args.input_method);
  const shared = { app, space, frame_id };
  const aimAtEnd = (scroll?: boolean): Promise<Target> =>
    aim(stage, { ...shared, ...args.to }, { evenDisabled: true, cursor: false, scroll });
  const end = await aimAtEnd();
  const start = await aim(stage, { ...shared, ...args.from });
  const summary = announce(stage, `drag ${start.label} to ${end.label}`);
  const from = requireSpot(start);
  // Reaching the start may have taken time, or scrolled.
  const to = requireSpot(await aimAtEnd(false));
  const corners = [
    from.point,
    ...via.map((point) => spotAt(call, stage.place, { ...shared, ...point }).point),
    to.point,
  ];
  const path = tracePath(corners, Math.max(dragging.leastSteps, Math.round(duration_ms / dragging.stepMs)));

  const channel = { window: from.window, route };
  await stage.post(channel, (hands) => [
    ...hands.press(modifiers),
    hands.move(from.point),
    hands.button(mouse_button, true),
  ]);
  const following = cursorGuideOf(call.host)
    .approach(call, stage.place, to)
    .catch(() => undefined);
  const began = performance.now();
  for (const [step, point] of path.entries()) {
    await pause(began + (duration_ms * (step + 1)) / path.length - performance.now(), call.signal);
    await stage.post(channel, (hands) => [hands.move(point)]);
  }
  await stage.post(channel, (hands) => hands.release());
  await following;
  return { summary, subject: start.element };
}

/** About `steps` points along the corners, each corner but the first among them. */
export function tracePath(corners: Point[], steps: number): Point[] {
  const legs = corners.slice(1).map((to, leg) => ({ from: corners[leg] ?? to, to }));
  const length = legs.reduce((sum, { from, to }) => sum + distance(from, to), 0);
  return legs.flatMap(({ from, to }) => {
    const parts = Math.max(1, Math.round((steps * distance(from, to)) / (length || 1)));
    return Array.from({ length: parts }, (_, part) => ({
      x: Math.round(from.x + ((to.x - from.x) * (part + 1)) / parts),
      y: Math.round(from.y + ((to.y - from.y) * (part + 1)) / parts),
    }));
  });
}

export async function hover(
  stage: Stage,
  args: TargetArgs & { dwell_ms?: number; input_method?: string },
): Promise<Done> {
  const route = requireRoute(stage, 'move', args.input_method);
  const target = await aim(stage, args, { evenDisabled: true });
  const summary = announce(stage, `hover ${target.label}`);
  const { window, point } = requireSpot(target);
  // Some toolkits take the first move for the pointer's arrival, and only the second for motion.
  await stage.post({ window, route }, (hands) => [
    hands.move({ ...point, x: point.x - 1 }),
    hands.move(point),
  ]);
  await pause(args.dwell_ms ?? 300, stage.call.signal);
  return { summary, keepsFocus: true };
}
