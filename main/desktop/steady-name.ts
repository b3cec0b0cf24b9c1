/**
 * Chromium adds a tab's memory use to its name, and updates it unprompted. That would make the tab's index
 * stale and pass for the effect of an action. Only the English wording is known.
 */
export function steadyName(role: string, name: string): string {
  return role === 'tab' ? name.replace(/ - (High m|M)emory usage - [\d.,]+\s[KMG]B$/, '') : name;
}
