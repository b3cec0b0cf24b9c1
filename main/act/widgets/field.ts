import { Failure, isFailure } from '../../base/failure.ts';
import { flatten, nodesIn } from '../../base/trees.ts';
import type { InputRoute } from '../../desktop/input.ts';
import type { Window } from '../../desktop/scene.ts';
import type { ElementText } from '../../desktop/tree.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import { inspect, type Element } from '../../observe/tree/element.ts';
import { is, isTextField } from '../../observe/tree/roles.ts';
import { recentSnapshot, rootsOf } from '../../observe/tree/snapshot.ts';
import { sending } from '../../session/call.ts';
import { routeFor } from '../pipeline/routes.ts';
import type { Stage } from '../pipeline/stage.ts';
import type { Target } from '../pipeline/target.ts';
import { focusByAction, postClick } from '../pointer/click.ts';

const focusMs = 1_000;

/** A field's text as the app has it. A password's is never asked for. */
export function textOf({ place }: Stage, { window, node }: Element): Promise<ElementText | undefined> {
  if (is(node, 'password')) return Promise.resolve(undefined);
  return place.desk.desktop.readText(window, node.handle).catch((error: unknown) => {
    if (isFailure(error, 'unsupported')) return undefined;
    throw error;
  });
}

/** An editable choice list or a spin button may keep its text in a field inside it. */
export async function innerField({ place }: Stage, element: Element): Promise<Element> {
  if (isTextField(element.node)) return element;
  const shown = flatten(rootsOf(await recentSnapshot(place))).find(
    ({ handle }) => handle === element.node.handle,
  );
  const inner = shown?.children.flatMap((child) => [child, ...child.children]).filter(isTextField) ?? [];
  return inner[0] && inner.length === 1 ? inspect(place, element.window, inner[0].handle) : element;
}

/** The element that would get this window's keys. Toolkits tell only while the window thinks that it has the focus. */
export async function focusedElement(stage: Stage, window: Window): Promise<Element | undefined> {
  await stage.lendFocus(window);
  const { parts } = await recentSnapshot(stage.place, 0);
  const root = parts.find((part) => part.window.id === window.id)?.root;
  const focused = nodesIn(root).findLast((node) => is(node, 'focused'));
  return focused && inspect(stage.place, window, focused.handle);
}

/**
 * Moves the window's own focus to the target, and says whether keys will now reach it.
 * A point is clicked. An element keeps its caret and selection, and is never pressed by accident.
 */
export function giveFocus(stage: Stage, target: Target, method?: string): Promise<boolean> {
  const { element, spot } = target;
  const clickRoute = routeFor(stage, 'click', method);
  return stage.prepare(async () => {
    if (target.byPoint && spot && clickRoute) {
      // It may press something, so whatever fails from here on is no refusal.
      await sending(stage.call.trace, () => postClick(stage, spot, clickRoute));
      if (element && isTextField(element.node)) await getsFocus(stage, element);
      return true;
    }
    if (!element) return false;
    await stage.lendFocus(element.window);
    if (await hasFocus(stage, element)) return true;
    const { node } = element;
    const caret = isTextField(node) && !node.cell ? await textOf(stage, element) : undefined;
    if (stage.traits.quietFocus) await focusByAction(stage, element).catch(ignoreUnsupported);
    else if (spot && clickRoute && (isTextField(node) || !node.actions.includes('press')))
      await clickInto(stage, target, clickRoute);
    else return false;
    if (!(await getsFocus(stage, element))) return false;
    if (caret) await restoreCaret(stage, element, caret);
    return true;
  });
}

async function clickInto(stage: Stage, { element, spot }: Target, route: InputRoute): Promise<void> {
  const frame = element?.node.frame;
  // The middle of a narrow spin button can be one of its arrows.
  const x = element?.node.role === 'spinbutton' && frame ? Math.floor(frame.x + 8) : undefined;
  if (spot) await postClick(stage, { ...spot, point: { ...spot.point, x: x ?? spot.point.x } }, route);
}

async function hasFocus({ place }: Stage, { window, node }: Element): Promise<boolean> {
  const now = await inspect(place, window, node.handle);
  // A table keeps the focus for its selected cell or row.
  return (
    is(now.node, 'focused') ||
    (is(now.node, 'selected') && now.ancestors.slice(0, 2).some((one) => is(one, 'focused')))
  );
}

async function getsFocus(stage: Stage, element: Element): Promise<boolean> {
  const look = async (): Promise<true | undefined> => {
    if (await hasFocus(stage, element)) return true;
    if (isTextField(element.node) && !element.node.cell) return undefined;
    const focused = await focusedElement(stage, element.window);
    return focused?.ancestors.some(({ handle }) => handle === element.node.handle) || undefined;
  };
  return (await trackerOf(stage.place).until(focusMs, stage.call.signal, look)) ?? false;
}

/** Focusing moves the caret, or selects everything. A one-line field with no selection is typed into at its end. */
async function restoreCaret(stage: Stage, element: Element, { text, selection }: ElementText): Promise<void> {
  const kept = selection && (selection.start !== selection.end || is(element.node, 'multiline'));
  const range = kept ? selection : { start: text.length, end: text.length };
  if (text) await stage.perform(element, { type: 'select_text', ...range }).catch(ignoreUnsupported);
}

function ignoreUnsupported(error: unknown): void {
  if (!isFailure(error, 'unsupported')) throw error;
}

export function cannotFocus({ traits }: Stage, { label }: Target): Failure {
  return new Failure(
    'background_unavailable',
    `${label} did not take the focus in the background (${traits.toolkit}), so keys would go elsewhere. Use click or set_value on it.`,
  );
}
