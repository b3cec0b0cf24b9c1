import { Failure } from '../../base/failure.ts';
import { count } from '../../base/quote.ts';
import type { TextRange } from '../../desktop/tree.ts';
import { is, isTextField } from '../../observe/tree/roles.ts';
import type { Done } from '../pipeline/pipeline.ts';
import type { Effect } from '../pipeline/settle.ts';
import type { Stage } from '../pipeline/stage.ts';
import { aimAtElement, announce, type TargetArgs } from '../pipeline/target.ts';
import { giveFocus, innerField, textOf } from './field.ts';

export interface Passage {
  text: string;
  prefix?: string;
  suffix?: string;
  selection?: 'text' | 'cursor_before' | 'cursor_after';
}

/** `locate` is given the element's whole text. */
export async function selectText(
  stage: Stage,
  args: TargetArgs,
  locate: (whole: string) => TextRange,
): Promise<Done> {
  const target = await aimAtElement(stage, args);
  const element = await innerField(stage, target.element);
  if (is(element.node, 'password'))
    throw new Failure('access_denied', 'A password field is never read. Use set_value to replace its text.');
  const whole = (await textOf(stage, element))?.text;
  if (whole === undefined) throw new Failure('unsupported', `${target.label} has no text to select.`);
  const { start, end } = locate(whole);
  const what = start === end ? `place the caret at ${start}` : `select ${count(end - start, 'character')}`;
  const summary = announce(stage, `${what} in ${target.label}`);

  if (isTextField(element.node)) await giveFocus(stage, { ...target, element, byPoint: false });
  await stage.perform(element, { type: 'select_text', start, end });
  const verify = async (): Promise<Effect> => {
    const now = (await textOf(stage, element))?.selection;
    return !now ? 'unknown' : now.start === start && now.end === end ? 'applied' : 'not-applied';
  };
  return { summary, verify };
}

/** The one place where the passage stands. */
export function rangeOf(
  whole: string,
  { text, prefix = '', suffix = '', selection = 'text' }: Passage,
): TextRange {
  const wanted = prefix + text + suffix;
  const first = whole.indexOf(wanted);
  if (first < 0)
    throw new Failure(
      'element_not_found',
      'That text is not there. Case and spacing count; read_text gives it exactly.',
    );
  if (whole.includes(wanted, first + 1))
    throw new Failure('ambiguous_target', 'That text occurs more than once. Add a prefix or a suffix.');
  const [start, end] = [first + prefix.length, first + prefix.length + text.length];
  return {
    start: selection === 'cursor_after' ? end : start,
    end: selection === 'cursor_before' ? start : end,
  };
}
