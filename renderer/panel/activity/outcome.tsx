import type { ReactNode } from 'react';
import type { LogEntry } from '../../../main/store/log-entry.ts';
import { Icon, type IconName } from '../../shared/icon.tsx';

const looks: Record<LogEntry['outcome'], [IconName, string]> = {
  observed: ['observed', 'Observed'],
  closed: ['closed', 'Closed'],
  delivered: ['done', 'Delivered'],
  refused: ['refused', 'Refused'],
  unknown: ['unknown', 'Unknown'],
};

/** Green is kept for an action whose effect was seen. */
export function Outcome({ entry: { outcome, effect } }: { entry: LogEntry }): ReactNode {
  const applied = outcome === 'delivered' && effect === 'applied';
  const [icon, name] = looks[outcome];
  return (
    <span className={`outcome ${applied ? 'applied' : outcome}`}>
      <Icon name={icon} size={14} />
      {applied ? 'Applied' : name}
    </span>
  );
}
