export interface Changes {
  /** Resolves once something has changed since it last resolved. Watching starts with the first call. */
  next(): Promise<void>;
  stop(): void;
  /** For a change that the page itself does not announce. */
  report(): void;
  /** Changes inside a shadow root are seen only by an observer of that root. */
  include(root: ShadowRoot): void;
}

export function createChanges(): Changes {
  const events = [
    'input',
    'change',
    'scroll',
    'focusin',
    'focusout',
    'toggle',
    'load',
    'resize',
    'transitionend',
    'animationend',
  ];
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  let watching: AbortController | undefined;
  let hasChanged = false;
  let wake: (() => void) | undefined;
  const report = (): void => {
    hasChanged = true;
    wake?.();
  };
  const observer = new MutationObserver(report);

  return {
    async next() {
      if (!watching) {
        watching = new AbortController();
        hasChanged = false;
        observer.observe(document, everything);
        for (const type of events)
          addEventListener(type, report, { capture: true, passive: true, signal: watching.signal });
      }
      if (!hasChanged) await new Promise<void>((resolve) => (wake = resolve));
      hasChanged = false;
    },
    stop() {
      watching?.abort();
      watching = undefined;
      observer.disconnect();
      report();
    },
    report,
    include(root) {
      if (watching) observer.observe(root, everything);
    },
  };
}
