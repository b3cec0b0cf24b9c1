import { Failure } from '../../base/failure.ts';
import { center, wholePixel } from '../../base/geometry.ts';
import type { Window } from '../../desktop/scene.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import { spotAt, type Coordinates, type Spot } from '../../observe/images/points.ts';
import { sightByIndex } from '../../observe/images/sights.ts';
import {
  elementAt,
  elementByIndex,
  elementByLocator,
  inspect,
  labelOf,
  viewOf,
  type Element,
} from '../../observe/tree/element.ts';
import { is } from '../../observe/tree/roles.ts';
import { requireUnblocked, revisit, windowClosed } from '../../observe/windows/place.ts';
import { noteKeyWindow } from '../focus/key-window.ts';
import { cursorGuideOf } from './cursor-guide.ts';
import { reveal } from './reveal.ts';
import type { Stage } from './stage.ts';

export interface TargetArgs extends Coordinates {
  app?: string;
  element_index?: string;
  locator?: string;
}

/** What an action is aimed at. A point may hit no element, and an element may have no place on screen. */
export interface Target {
  element?: Element;
  spot?: Spot;
  window: Window;
  /** The client named a point, so exactly that pixel is meant. */
  byPoint: boolean;
  label: string;
}

export interface AimOptions {
  /** Reading and scrolling work on disabled elements too. */
  evenDisabled?: boolean;
  /** False where the cursor has no business there yet. */
  cursor?: boolean;
  /** False where scrolling would lose another target. */
  scroll?: boolean;
}

/** A cursor that took longer than this has travelled, and the window may have changed meanwhile. */
const travelledMs = 15;
const enablingMs = 500;

export function hasTarget({ element_index, locator, x, y }: TargetArgs): boolean {
  return [element_index, locator, x, y].some((part) => part !== undefined);
}

/** Resolves the target, brings it into view, and leads the cursor there. */
export async function aim(stage: Stage, args: TargetArgs, options: AimOptions = {}): Promise<Target> {
  const target = await resolve(stage, args, options);
  noteKeyWindow(stage.call.session, stage.place, target.window);
  if (!target.spot || options.cursor === false) return target;
  const began = performance.now();
  await cursorGuideOf(stage.call.host).approach(stage.call, stage.place, target.spot);
  if (performance.now() - began < travelledMs) return target;
  const place = await revisit(stage.place);
  if (place?.window.visibility !== 'shown') throw windowClosed(stage.place);
  stage.place = place;
  return resolve(stage, args, options);
}

export async function aimAtElement(
  stage: Stage,
  args: TargetArgs,
  options?: AimOptions,
): Promise<Target & { element: Element }> {
  const target = await aim(stage, args, options);
  const { element } = target;
  if (element) return { ...target, element };
  throw new Failure(
    'element_not_found',
    `No accessible element lies at ${target.label}. Use click and type_text there.`,
  );
}

async function resolve(
  stage: Stage,
  args: TargetArgs,
  { evenDisabled, scroll = true }: AimOptions,
): Promise<Target> {
  const { call, place } = stage;
  const requireUsable = (window: Window, element?: Element): void => {
    requireUnblocked(place, window);
    if (element && !evenDisabled && is(element.node, 'disabled')) {
      throw new Failure('element_disabled', `${labelOf(call, place, element)} is disabled.`);
    }
  };

  const sight =
    args.element_index === undefined
      ? undefined
      : await sightByIndex(call, place, Number(args.element_index));
  if (sight || (args.element_index === undefined && args.locator === undefined)) {
    const spot = sight?.spot ?? spotAt(call, place, args);
    const element = await elementAt(place, spot);
    requireUsable(spot.window, element);
    return {
      element,
      spot,
      window: spot.window,
      byPoint: true,
      label: sight?.label ?? `(${args.x}, ${args.y})`,
    };
  }
  const named =
    args.locator === undefined
      ? await elementByIndex(call, place, Number(args.element_index))
      : await elementByLocator(call, place, args.locator);
  const found = evenDisabled ? named : await onceEnabled(stage, named);
  requireUsable(found.window, found);
  const element = scroll ? await reveal(stage, found) : found;
  return {
    element,
    spot: spotOf(stage, element),
    window: element.window,
    byPoint: false,
    label: labelOf(call, place, element),
  };
}

/** Apps often enable a button a moment after the field that it depends on has changed. */
async function onceEnabled({ place, call }: Stage, element: Element): Promise<Element> {
  if (!is(element.node, 'disabled')) return element;
  const enabled = await trackerOf(place).until(enablingMs, call.signal, async () => {
    const now = await inspect(place, element.window, element.node.handle);
    return is(now.node, 'disabled') || now.node.name !== element.node.name ? undefined : now;
  });
  return enabled ? { ...enabled, node: { ...enabled.node, children: element.node.children } } : element;
}

/** The middle of what is in view of the element. */
export function spotOf({ place }: Stage, element: Element): Spot | undefined {
  const view = viewOf(place, element);
  return view && { window: view.window, point: wholePixel(center(view.area)) };
}

export function requireSpot({ spot, label }: Target): Spot {
  if (spot) return spot;
  throw new Failure('out_of_view', `${label} has no place on screen. Use a point from a screenshot.`);
}

/** Names the action for the log before it is sent, so that even an interrupted one is on record. */
export function announce({ call }: Stage, summary: string, logged = summary): string {
  call.trace.summary = logged;
  return summary;
}
