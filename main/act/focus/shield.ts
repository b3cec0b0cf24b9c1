import type { Window } from '../../desktop/scene.ts';
import { sceneOf } from '../../observe/windows/place.ts';
import { pagesOf } from '../../observe/windows/tabs.ts';
import type { Call } from '../../session/call.ts';
import type { Desk } from '../../session/desk.ts';
import { guardFocus } from './focus-guard.ts';
import { endLoan, lendFocus } from './focus-loan.ts';

const lingerMs = 3_000;

/**
 * For a browser with windows on the person's desktop. A click in a page makes Chromium raise its window,
 * unless that window thinks it has the focus already. A dialog or a popup may still take the focus, and
 * then gives it back. The result ends both.
 */
export async function shieldPerson(call: Call, desk: Desk, tab?: Window): Promise<() => Promise<void>> {
  const { shownIn } = desk;
  if (!shownIn || shownIn.kind === 'sandbox') return () => Promise.resolve();
  const { pid } = pagesOf(desk).connection.app;
  const scene = await sceneOf(shownIn);
  const windows = scene.windows.filter(
    (one) => one.pid === pid && one.kind === 'normal' && one.visibility === 'shown',
  );
  const holder = tab && (windows.find(({ title }) => title.startsWith(tab.title)) ?? windows[0]);
  if (holder) await lendFocus(call, shownIn, holder);
  const endGuard = guardFocus(call.session, shownIn, scene, {
    key: pid,
    owns: (window) => window.pid === pid,
    lingerMs,
  });
  return async () => {
    await endLoan(shownIn, pid);
    await endGuard();
  };
}
