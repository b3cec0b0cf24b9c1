const formats = {
  minute: new Intl.DateTimeFormat(undefined, { timeStyle: 'short' }),
  second: new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' }),
  day: new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' }),
  full: new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' }),
};

function timeOrDay(time: string, today: Intl.DateTimeFormat): string {
  const date = new Date(time);
  return (date.toDateString() === new Date().toDateString() ? today : formats.day).format(date);
}

/** The minute if it is today, or else the day. */
export function shortTime(time: string): string {
  return timeOrDay(time, formats.minute);
}

/** The second if it is today, or else the day. */
export function exactTime(time: string): string {
  return timeOrDay(time, formats.second);
}

/** An approval's date comes from a file that people may edit. */
export function fullTime(time: string): string {
  return Number.isNaN(Date.parse(time)) ? time : formats.full.format(new Date(time));
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
