import type { ReactNode } from 'react';

const circle = 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0Z';

const paths = {
  activity: 'M1.8 8.4h2.6l1.9-5.2 3.3 9.6 1.9-4.4h2.7',
  safety: 'M8 1.9 3 3.7v4c0 3 2 5.2 5 6.4 3-1.2 5-3.4 5-6.4v-4L8 1.9ZM5.9 8l1.5 1.5 2.8-3',
  settings:
    'M2.2 5h6M12 5h1.8M2.2 11H4M7.8 11h6M11.9 5a1.8 1.8 0 1 1-3.6 0 1.8 1.8 0 0 1 3.6 0ZM7.7 11a1.8 1.8 0 1 1-3.6 0 1.8 1.8 0 0 1 3.6 0Z',
  setup: 'M6 2v3M10 2v3M4 5h8v2.5a4 4 0 0 1-8 0V5ZM8 11.5V14',
  search: 'M11.2 7A4.2 4.2 0 1 1 2.8 7a4.2 4.2 0 0 1 8.4 0ZM10.2 10.2l3.1 3.1',
  export:
    'M8 9.8V1.8M5.5 4.1 8 1.6l2.5 2.5M5.3 6.3h-.8A1.5 1.5 0 0 0 3 7.8v5a1.5 1.5 0 0 0 1.5 1.5h7a1.5 1.5 0 0 0 1.5-1.5v-5a1.5 1.5 0 0 0-1.5-1.5h-.8',
  clear:
    'M2.5 4.2h11M6 4V2.8a.8.8 0 0 1 .8-.8h2.4a.8.8 0 0 1 .8.8V4M3.8 4.4l.5 8.4A1.3 1.3 0 0 0 5.6 14h4.8a1.3 1.3 0 0 0 1.3-1.2l.5-8.4M6.6 6.8v4.6M9.4 6.8v4.6',
  lock: 'M4.7 7.2h6.6a1 1 0 0 1 1 1v4.3a1 1 0 0 1-1 1H4.7a1 1 0 0 1-1-1V8.2a1 1 0 0 1 1-1ZM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  chevrons: 'M5.5 6.3 8 3.8l2.5 2.5M5.5 9.7 8 12.2l2.5-2.5',
  warning:
    'M7.1 2.8 1.9 12a1 1 0 0 0 .9 1.5h10.4a1 1 0 0 0 .9-1.5L8.9 2.8a1 1 0 0 0-1.8 0ZM8 6.3v3M8 11.3v.1',
  done: `${circle}M5.5 8.2l1.8 1.8 3.3-3.8`,
  refused: `${circle}M3.9 3.9l8.2 8.2`,
  unknown: `${circle}M6.4 6.5a1.65 1.65 0 1 1 2.4 1.5c-.5.3-.8.6-.8 1.1M8 11.1v.1`,
  closed: `${circle}M5.5 8h5`,
  observed:
    'M1.5 8S3.8 3.7 8 3.7 14.5 8 14.5 8 12.2 12.3 8 12.3 1.5 8 1.5 8ZM9.7 8a1.7 1.7 0 1 1-3.4 0 1.7 1.7 0 0 1 3.4 0Z',
};
export type IconName = keyof typeof paths;

export function Icon({ name, size = 16 }: { name: IconName; size?: number }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 16 16" width={size} height={size} aria-hidden>
      <path d={paths[name]} />
    </svg>
  );
}
