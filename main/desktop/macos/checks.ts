import { messageOf } from '../../base/failure.ts';
import type { Check } from '../port.ts';
import { missingSymbol, permissionMissing, type Grant } from './faults.ts';
import type { Helper } from './helper.ts';
import type { Status } from './protocol.ts';
import type { Watches } from './watches.ts';

function grantCheck(name: string, grant: Grant, status: Status): Check {
  if (status[grant]) return { name, status: 'ok', detail: 'Granted.' };
  const { message } = permissionMissing(grant);
  return { name, status: grant === 'accessibility' ? 'failed' : 'warning', detail: message };
}

function symbolCheck({ missingSymbols }: Status): Check {
  const name = 'Background input';
  if (missingSymbols.length === 0)
    return { name, status: 'ok', detail: 'macOS has every call that it needs.' };
  return { name, status: 'warning', detail: missingSymbol(missingSymbols.join(', ')) };
}

async function escapeCheck({ secureInput }: Status, watches: Watches): Promise<Check> {
  const name = 'Stop by Escape';
  const instead = 'Stop Offhand from its menu, or with `offhand stop`.';
  if (!(await watches.canWatchPerson())) {
    return { name, status: 'warning', detail: `macOS does not let Offhand hear the Escape key. ${instead}` };
  }
  if (!secureInput) return { name, status: 'ok', detail: 'Three presses within a second stop every client.' };
  const cause = 'A password field or Secure Keyboard Entry is hiding all keys, Escape included.';
  return { name, status: 'warning', detail: `${cause} ${instead}` };
}

export async function checks(helper: Helper, watches: Watches): Promise<Check[]> {
  const name = 'macOS helper';
  try {
    const status = await helper.refreshStatus();
    return [
      { name, status: 'ok', detail: 'Running.' },
      grantCheck('Accessibility', 'accessibility', status),
      grantCheck('Screen Recording', 'screenRecording', status),
      symbolCheck(status),
      await escapeCheck(status, watches),
    ];
  } catch (error) {
    return [{ name, status: 'failed', detail: messageOf(error) }];
  }
}
