import type { ReactNode } from 'react';
import { arrowPath } from '../../main/app/shared/cursor-shape.ts';
import type { Mood } from '../../main/app/shared/wording.ts';
import './logo.css';

export function Logo({ mood = 'idle' }: { mood?: Mood }): ReactNode {
  return (
    <svg className={`logo ${mood}`} viewBox="-19.5 -19.5 48 48" aria-hidden>
      <path d={arrowPath} />
      <path className="ripple" d="M-2.3 7.1A7.5 7.5 0 1 1 7.1 -2.3" />
    </svg>
  );
}
