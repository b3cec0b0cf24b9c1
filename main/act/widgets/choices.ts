import { Failure } from '../../base/failure.ts';
import { quoteCut } from '../../base/quote.ts';
import type { RawNode } from '../../desktop/tree.ts';
import { identityOf, is } from '../../observe/tree/roles.ts';

/** A label as people would cite it: without case, an ellipsis, or a shortcut after a tab. */
function bare(label: string): string {
  return label
    .replace(/\t.*/, '')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\s*(…|\.\.\.)$/, '')
    .toLowerCase();
}

/** The choices with this label. An exact one wins over one that differs in case or ellipsis. */
export function labelled(choices: RawNode[], label: string): RawNode[] {
  const exact = choices.filter((choice) => identityOf(choice).trim() === label);
  return exact.length > 0 ? exact : choices.filter((choice) => bare(identityOf(choice)) === bare(label));
}

export function chooseEnabled(choices: RawNode[], label: string, where: string): RawNode {
  const choice = choose(choices, label, where);
  if (!is(choice, 'disabled')) return choice;
  throw new Failure('element_disabled', `${quoteCut(identityOf(choice).trim(), 80)} is disabled.`);
}

export function choose(choices: RawNode[], label: string, where: string): RawNode {
  const [choice, ...others] = labelled(choices, label);
  if (choice && others.length === 0) return choice;
  if (choice)
    throw new Failure(
      'ambiguous_target',
      `${where} has ${others.length + 1} entries with that label. Find them with query and click one.`,
    );
  const names = choices.map((one) => identityOf(one).trim()).filter(Boolean);
  const listed = names
    .slice(0, 40)
    .map((name) => quoteCut(name, 60))
    .join(', ');
  const rest = names.length > 40 ? ` and ${names.length - 40} more` : '';
  // Only the first line is logged, and the label may be text that was meant for a field.
  throw new Failure(
    'element_not_found',
    `${where} has no such entry.\nYou asked for ${quoteCut(label, 80)}. It has ${listed || 'none'}${rest}.`,
  );
}
