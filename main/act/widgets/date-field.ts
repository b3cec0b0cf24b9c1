import { Failure } from '../../base/failure.ts';
import type { DatePart, DateUnit } from '../../observe/tree/date-parts.ts';
import { inspect } from '../../observe/tree/element.ts';
import { endLoan } from '../focus/focus-loan.ts';
import { postText } from '../keyboard/typing.ts';
import type { Done } from '../pipeline/pipeline.ts';
import { requireRoute } from '../pipeline/routes.ts';
import type { Effect } from '../pipeline/settle.ts';
import type { Stage } from '../pipeline/stage.ts';
import { announce, spotOf, type Target } from '../pipeline/target.ts';
import { cannotFocus, giveFocus } from './field.ts';

const iso =
  /^(?:(?<year>\d{4})-(?<month>\d\d)(?:-(?<day>\d\d))?)?[T ]?(?:(?<hour>\d\d):(?<minute>\d\d)(?::(?<second>\d\d))?)?$/;

export async function setDate(
  stage: Stage,
  control: Target,
  parts: DatePart[],
  value: string,
): Promise<Done> {
  const { window, label } = control;
  const given = iso.exec(value.trim())?.groups ?? {};
  const hour = Number(given.hour);
  const numbers: Record<DateUnit, number> = {
    year: Number(given.year),
    month: Number(given.month),
    day: Number(given.day),
    hour,
    hour12: ((hour + 11) % 12) + 1,
    minute: Number(given.minute),
    second: Number(given.second ?? 0),
    half: Math.floor(hour / 12) + 1,
  };
  const realDay =
    !given.day ||
    new Date(Date.UTC(numbers.year, numbers.month - 1, numbers.day)).getUTCDate() === numbers.day;
  if (
    !realDay ||
    !parts.every(
      ({ node, unit }) => numbers[unit] >= (node.range?.min ?? 0) && numbers[unit] <= (node.range?.max ?? 0),
    )
  ) {
    throw new Failure(
      'invalid_arguments',
      `${label} takes a real date or time in ISO form: 2027-03-14, 09:30 or 2027-03-14T09:30.`,
    );
  }
  const summary = announce(stage, `set ${label} to ${value.trim()}`, `set ${label}`);
  const channel = { window, route: requireRoute(stage, 'text') };

  for (const { node, unit } of parts) {
    const element = await inspect(stage.place, window, node.handle);
    if (!(await giveFocus(stage, { ...control, element, spot: spotOf(stage, element), byPoint: false })))
      throw cannotFocus(stage, control);
    const digits = String(numbers[unit]).padStart(unit === 'year' ? 4 : 2, '0');
    await postText(stage, channel, unit === 'half' ? (numbers.half === 1 ? 'a' : 'p') : digits);
  }
  await endLoan(stage.place.desk, window.pid);
  const verify = async (): Promise<Effect> => {
    const held = parts.map(async ({ node, unit }) => {
      const shown = Number.parseInt((await inspect(stage.place, window, node.handle)).node.value ?? '');
      return shown === numbers[unit] || (unit === 'half' && Number.isNaN(shown));
    });
    return (await Promise.all(held)).every(Boolean) ? 'applied' : 'unknown';
  };
  return { summary, verify };
}
