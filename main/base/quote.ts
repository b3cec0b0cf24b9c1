/** Line separators and direction overrides that JSON leaves alone. */
const misleading = /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** JSON with those escaped too. */
export function defuse(json: string): string {
  return json.replace(
    misleading,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Screen text as one JSON string, so that it can never pass for a row or a receipt. */
export function quote(text: string): string {
  return defuse(JSON.stringify(text));
}

/** At most `length` UTF-16 units, and never half a character. */
export function startOf(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, '') : text;
}

/** The start of the text that is at most `room` long when quoted. */
export function fittingStart(text: string, room: number): string {
  let length = Math.min(text.length, room);
  // An escape makes a character up to six long.
  for (let over; (over = quote(text.slice(0, length)).length - room) > 0;) length -= Math.ceil(over / 6);
  return startOf(text, length);
}

/** Quotes at most `limit` characters and counts the rest. */
export function quoteCut(text: string, limit: number, fullLength = text.length): string {
  const shown = startOf(text, limit);
  return fullLength > shown.length ? `${quote(shown)}+${fullLength - shown.length} chars` : quote(shown);
}

/** A name that needs no quotes unless an app chose a strange one. */
export function plain(name: string): string {
  return /^[\p{L}\p{N}][\p{L}\p{N} ._+/-]{0,79}$/u.test(name) ? name : quoteCut(name, 80);
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
