import { Failure } from '../../base/failure.ts';
import { plain } from '../../base/quote.ts';
import type { Done } from '../pipeline/pipeline.ts';
import { requireRealInput } from '../pipeline/real-input.ts';
import type { Stage } from '../pipeline/stage.ts';
import { aimAtElement, announce, type TargetArgs } from '../pipeline/target.ts';

/** `AXShowMenu`, `Show Menu` and `show_menu` are one action. */
function bare(action: string): string {
  return action
    .replace(/^AX/, '')
    .replace(/[\s_-]/g, '')
    .toLowerCase();
}

export async function performSecondaryAction(
  stage: Stage,
  args: TargetArgs & { action: string },
): Promise<Done> {
  const { element, label } = await aimAtElement(stage, args);
  const { actions } = element.node;
  const action = actions.find((offered) => bare(offered) === bare(args.action));
  if (action === undefined) {
    throw new Failure(
      'unsupported',
      `${label} has no action ${plain(args.action)}. It has ${actions.map(plain).join(', ') || 'none'}.`,
    );
  }
  // These put the window in front of the person's.
  const raises = bare(action) === 'raise' || (bare(action) === 'setfocus' && !stage.traits.quietFocus);
  if (raises) requireRealInput(stage.call, stage.place.desk);
  const summary = announce(stage, `${plain(action)} ${label}`);
  await stage.lendFocus(element.window);
  await stage.perform(element, { type: 'invoke', action });
  return { summary, subject: element };
}
