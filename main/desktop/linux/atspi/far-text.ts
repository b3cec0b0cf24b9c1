import type { RawNode } from '../../tree.ts';
import { statesOf } from './describe.ts';
import type { Element } from './element.ts';
import { tidy } from './names.ts';
import type { Surroundings } from './position.ts';
import { plain } from './text.ts';
import type { Kind } from './vocabulary.ts';

const roles: Partial<Record<Kind, string>> = {
  static: 'text',
  'table cell': 'cell',
  'table row': 'row',
  paragraph: 'paragraph',
  heading: 'heading',
  section: 'generic',
};
/** Longer runs of children are read in batches, so that other work gets its turn. */
const mostChildren = 50;

/**
 * Most of a long page is text out of view, and its wrappers. What Chromium's snapshot says of those is all that
 * there is to know, so they are described without the cost of a promise.
 */
export function describeFarText(
  element: Element,
  around: Surroundings,
): { node: RawNode; children: Element[] } | undefined {
  const { kind, flags, about } = element.facts;
  const role = kind && roles[kind];
  if (!role || !flags || !about || about.ChildCount > mostChildren) return undefined;
  if (role === 'text' && about.ChildCount > 0) return undefined;
  const isInPage = element.app.family === 'chromium' && around.inDocument && !around.inCombo;
  const isOffscreen =
    around.presence === 'offscreen' || (around.presence === 'shown' && !flags.has('showing'));
  if (!isInPage || !isOffscreen || !flags.has('visible') || flags.has('editable') || flags.has('defunct'))
    return undefined;
  const children = role === 'text' ? [] : element.knownChildren();
  if (!children) return undefined;
  const node: RawNode = {
    handle: element.handle,
    role,
    name: role === 'text' ? plain(about.Name) : tidy(about.Name),
    states: statesOf(element, kind, flags, { role, presence: 'offscreen' }),
    actions: [],
    children: [],
  };
  if (about.Description) node.description = tidy(about.Description);
  return { node, children };
}
