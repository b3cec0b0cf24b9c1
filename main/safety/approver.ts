/** Something that the person can let a client use. */
export interface Subject {
  /** What an approval is remembered by: `app:<id>`, `program:<path>`, `clipboard` or `browser`. */
  key: string;
  /** For people: "Mousepad", "the clipboard". It may come from the screen, so it is only ever text. */
  label: string;
  /** Why this one deserves a second thought. */
  warning?: string;
}

export type Answer = 'always' | 'connection' | 'deny';

/** Asks the person. The prompt goes away, and the promise rejects, when `signal` aborts. */
export type Approver = (client: string, subject: Subject, signal: AbortSignal) => Promise<Answer>;
