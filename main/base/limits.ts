export const limits = {
  messageBytes: 10 * 1024 * 1024,
  typedCharacters: 100_000,
  batchSteps: 2_000,
  timelineEvents: 5_000,
  /** Clients give up at 60 s. */
  waitMs: 50_000,
  watchSeconds: 60,
  resultCharacters: 40_000,
  /** A page of text, which leaves room in its result for a few notes. */
  pageCharacters: 39_000,
  imageLongEdge: 1280,
  imageShortEdge: 768,
  imageBytes: 700_000,
  /** How long an app may stay silent, so that a frozen one is reported within 3 s. */
  appSilenceMs: 2_500,
} as const;
