import type { Rect } from '../../base/geometry.ts';
import { limits } from '../../base/limits.ts';
import { defuse, startOf } from '../../base/quote.ts';
import type { App, Window } from '../../desktop/scene.ts';
import { outlineOf } from '../../observe/outline/outline.ts';
import type { Item } from '../../observe/outline/prune.ts';
import { defaultTextLimit, indexFor, rowsOf, shownStates } from '../../observe/outline/render.ts';
import { is, isTextField, pressRoles } from '../../observe/tree/roles.ts';
import type { Session } from '../../session/session.ts';
import type { StoredState } from '../../session/states.ts';
import type { Detail } from './parameters.ts';

const mostElements = 1_500;
/** Room for the app, the window, a receipt and an `image_ref`. */
const characters = limits.resultCharacters - 6_000;
const indexCharacters = 20;

function cut(text: string): string {
  return text.length > defaultTextLimit ? `${startOf(text, defaultTextLimit)}…` : text;
}

export function boundsTuple({ x, y, width, height }: Rect): number[] {
  return [x, y, width, height].map(Math.round);
}

export function appFacts({ pid, name, id }: App): object {
  return { pid, name: cut(name), bundle_id: cut(id) };
}

export function windowFacts({ id, title, frame }: Window): object {
  return { window_id: id, title: cut(title), bounds: boundsTuple(frame) };
}

/** Flags that are false are left out, which lets twice as many elements fit. */
function elementFacts(item: Item, detail: Detail): object {
  const { node, role, name, value } = item;
  const states = shownStates.filter((state) => state !== 'disabled' && is(item, state));
  const compact = {
    kind: role,
    name: cut(name),
    enabled: !is(item, 'disabled'),
    focused: is(item, 'focused') || undefined,
    editable: (isTextField(node) && !is(item, 'readonly')) || undefined,
    pressable: node.actions.includes('press') || pressRoles.has(role) || undefined,
    has_menu: node.actions.includes('show_menu') || undefined,
    states: states.length > 0 ? states : undefined,
  };
  if (detail === 'compact') return compact;
  const bounds = node.frame && boundsTuple(node.frame);
  return { ...compact, role, value: value && cut(value), bounds, actions: node.actions };
}

/** The contract's state: the same elements that `get_app_state` lists, as many as fit a result. */
export function stateFacts(session: Session, state: StoredState, detail: Detail): Record<string, unknown> {
  const { desk, app, window, parts } = state.snapshot;
  const rows = rowsOf(outlineOf(state.snapshot).items);
  let room = characters;
  const elements = rows
    .slice(0, mostElements)
    .map(({ item }) => ({ item, facts: elementFacts(item, detail) }))
    .filter(({ facts }) => (room -= defuse(JSON.stringify(facts)).length + indexCharacters) >= 0)
    .map(({ item, facts }) => ({ index: indexFor(session, desk, item), ...facts }));
  return {
    state_id: state.id,
    app: appFacts(app),
    window: windowFacts(window),
    truncated: elements.length < rows.length || parts.some(({ truncated }) => truncated),
    problem: parts.at(-1)?.problem,
    elements,
  };
}
