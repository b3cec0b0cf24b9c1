import { Failure } from '../../base/failure.ts';
import type { InputRoute, Modifier, MouseButton } from '../../desktop/input.ts';
import type { RawNode } from '../../desktop/tree.ts';
import type { Spot } from '../../observe/images/points.ts';
import type { Element } from '../../observe/tree/element.ts';
import { identityOf, is, isTextField, pressRoles } from '../../observe/tree/roles.ts';
import { takesRiskPath } from '../../safety/risk-paths.ts';
import { cursorGuideOf } from '../pipeline/cursor-guide.ts';
import type { Done } from '../pipeline/pipeline.ts';
import { firstRoute, noQuietRoute, routeFor, type Route } from '../pipeline/routes.ts';
import type { Stage } from '../pipeline/stage.ts';
import { aim, announce, requireSpot, type Target, type TargetArgs } from '../pipeline/target.ts';

export interface ClickOptions {
  click_count?: number;
  mouse_button?: MouseButton;
  click_method?: string;
  modifiers?: Modifier[];
}

export async function click(stage: Stage, args: TargetArgs & ClickOptions): Promise<Done> {
  const { click_count: times = 1, mouse_button: button = 'left', modifiers = [] } = args;
  const target = await aim(stage, args);
  const kind = [
    ...modifiers,
    button !== 'left' && button,
    ['', 'double', 'triple'][times - 1],
    'click',
  ].filter(Boolean);
  const summary = announce(stage, `${kind.join(' ')} ${target.label}`);
  await sendClick(stage, target, args);
  cursorGuideOf(stage.call.host).pulse(stage.place);
  const subject = target.element;
  return { summary, subject, opensWindow: subject && promisesDialog(subject.node) };
}

export function promisesDialog(node: RawNode): boolean {
  return pressRoles.has(node.role) && /(…|\.\.\.)\s*$/.test(identityOf(node));
}

export async function sendClick(stage: Stage, target: Target, options: ClickOptions = {}): Promise<void> {
  const {
    click_count: times = 1,
    mouse_button: button = 'left',
    click_method: method = 'auto',
    modifiers = [],
  } = options;
  const gesture = button === 'left' && modifiers.length === 0 ? 'click' : 'other_click';
  const posted = (route: InputRoute) => (): Promise<void> =>
    postClick(stage, requireSpot(target), route, options);
  const skyProblem = whyNoSkyClick(stage, target, gesture === 'click' && times <= 2);
  if (method === 'sky_click') {
    if (skyProblem) throw new Failure('unsupported', `sky_click ${skyProblem}. Leave click_method out.`);
    return posted('sky_click')();
  }

  const route = routeFor(stage, gesture, method);
  const byPointer = route && (target.spot || method !== 'auto') && posted(route);
  const semantic =
    (method === 'auto' || method === 'accessibility') && modifiers.length === 0 && target.element;
  const isPointerOnly = target.byPoint || (byPointer && needsPointer(stage, target.spot));
  const exact =
    semantic && !isPointerOnly && button === 'left' && times === 1 ? exactRoutes(stage, semantic) : [];
  const near = semantic ? nearRoutes(stage, semantic, button, times) : [];
  const bySky =
    method === 'auto' &&
    !skyProblem &&
    takesRiskPath(stage.call.host.settings.current, 'skyClick', undefined);
  await firstRoute([...exact, byPointer || undefined, ...near, bySky && posted('sky_click')], () =>
    method === 'accessibility'
      ? new Failure(
          'unsupported',
          `${target.label} has no accessibility action for that. Leave click_method out.`,
        )
      : noQuietRoute(stage, gesture),
  );
}

export function needsPointer({ traits }: Stage, spot: Spot | undefined): boolean {
  return traits.clicksMenus === true && spot?.window.kind === 'popup';
}

export function postClick(
  stage: Stage,
  { window, point }: Spot,
  route: InputRoute,
  options: ClickOptions = {},
): Promise<void> {
  const { click_count: times = 1, mouse_button: button = 'left', modifiers = [] } = options;
  return stage.post({ window, route }, (hands) => [
    ...hands.press(modifiers),
    hands.move(point),
    ...hands.click(button, times),
    ...hands.release(),
  ]);
}

function invoke(stage: Stage, { window }: Element, node: RawNode | undefined, action: string): Route {
  return (
    node?.actions.includes(action) && (() => stage.perform({ window, node }, { type: 'invoke', action }))
  );
}

/** Accessibility actions that are the same as a click on this very element. */
function exactRoutes(stage: Stage, element: Element): Route[] {
  const { node } = element;
  if (isTextField(node) && !node.cell)
    return [stage.traits.quietFocus && (() => focusByAction(stage, element))];
  const press = invoke(stage, element, node, 'press');
  // Firefox opens no list in a window that lacks the focus.
  if (press && node.role === 'combobox') return [() => stage.lendFocus(element.window).then(press)];
  return [press, (node.role === 'tab' || node.role === 'option') && selecting(stage, element, node)];
}

/** Where the pointer cannot be had: what a click there would have done. A canvas has no such thing. */
function nearRoutes(stage: Stage, element: Element, button: MouseButton, times: number): Route[] {
  const lineage = [element.node, ...element.ancestors.slice(0, 3)];
  const offering = (action: string): Route => {
    const holder = lineage.find(({ actions }) => actions.includes(action));
    return invoke(stage, element, holder, action);
  };
  if (button === 'right' && times === 1) return [offering('show_menu')];
  if (button === 'left' && times === 2) return [offering('open')];
  if (button !== 'left' || times !== 1) return [];
  if (isTextField(element.node) && !element.node.cell) return exactRoutes(stage, element);
  const control = lineage.find(({ role }) => pressRoles.has(role) || role === 'combobox');
  const choice = lineage.find((node) => is(node, 'selectable'));
  return [invoke(stage, element, control, 'press'), selecting(stage, element, choice)];
}

function selecting(stage: Stage, { window }: Element, node: RawNode | undefined): Route {
  return node && (() => stage.perform({ window, node }, { type: 'select' }));
}

export async function focusByAction(stage: Stage, element: Element): Promise<void> {
  await stage.lendFocus(element.window);
  await stage.perform(element, { type: 'focus' });
}

function whyNoSkyClick(
  { traits }: Stage,
  { element, spot }: Target,
  plainClick: boolean,
): string | undefined {
  if (element && [element.node, ...element.ancestors].some(({ role }) => role === 'link'))
    return 'is refused on links, where it crashes Chromium';
  if (!traits.skyClick) return 'exists only on macOS, where SkyLight offers it';
  return plainClick && spot ? undefined : 'makes only single and double left clicks, on something in view';
}
