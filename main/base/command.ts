/** A program and its first arguments, to be run without a shell. */
export interface Command {
  command: string;
  args: string[];
}

/** The words as a POSIX shell must be given them. */
export function shellLine(words: string[]): string {
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(' ');
}
