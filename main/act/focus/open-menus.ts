import { attached } from '../../base/attached.ts';
import { limits } from '../../base/limits.ts';
import type { Scene, Window } from '../../desktop/scene.ts';
import { untilScene } from '../../observe/changes/tracker.ts';
import { groupOf } from '../../observe/windows/place.ts';
import { keyOn, type Desk, type Place } from '../../session/desk.ts';
import { Hands } from '../pipeline/hands.ts';
import { inTurn } from '../pipeline/queue.ts';
import type { Stage } from '../pipeline/stage.ts';

const closingMs = 1_000;
/** A menu may still be on its way when the action that opens it has been answered. */
const openingMs = 3_000;
const deepestMenu = 8;
const closedAgain =
  "On this desktop an open menu holds the person's keyboard, so it was closed again. Open it and choose from it in one batch.";

/** Per app, the way to call off the closing of its menus. */
const pending = attached<Desk, Map<number, () => void>>(() => new Map());

/** The window's open menus, unless the person works in it: then they are theirs. */
function menusOf(place: Place, scene: Scene): Window[] {
  const window = scene.windows.find(({ id }) => id === place.window.id);
  const group = window ? groupOf({ ...place, scene, window }) : [];
  if (group.some(({ id }) => id === scene.activeWindow)) return [];
  return group.filter(({ kind }) => kind === 'popup');
}

/** One Escape for each menu, and none once they are gone, where it would cancel a dialog. */
async function closeMenus(place: Place, signal: AbortSignal): Promise<void> {
  const { desk } = place;
  for (let depth = 0; depth < deepestMenu; depth++) {
    const [menu] = menusOf(place, await desk.desktop.scene());
    if (!menu) return;
    await desk.desktop.sendInput(menu, 'app_post', new Hands().tap('escape'));
    const isGone = async ({ windows }: Scene): Promise<true | undefined> =>
      windows.every(({ id }) => id !== menu.id) || undefined;
    if (!(await untilScene(desk, closingMs, signal, isGone))) return;
  }
}

/**
 * Menus float over every window, so those that an agent leaves open are closed when its turn ends, it is
 * stopped or it leaves. Those that hold the person's keyboard go with the action, or with its batch.
 * Call it before acting, and the result afterwards with the place as it is then.
 */
export function watchMenus({ call, place, traits }: Stage): (now: Place | undefined) => void {
  const { session, batch, trace } = call;
  const { desk, app } = place;
  const isOurs = pending(desk).has(app.pid) || menusOf(place, place.scene).length === 0;
  if (!isOurs || desk.kind === 'pages') return () => undefined;
  pending(desk).get(app.pid)?.();

  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    const signal = AbortSignal.timeout(2 * limits.appSilenceMs);
    // An app that has frozen or quit has nothing to close.
    return (closing ??= inTurn(desk, app.pid, signal, () => closeMenus(place, signal))
      .catch(() => undefined)
      .finally(callOff));
  };
  const stops = [session.turnEnded.subscribe(() => void close()), session.onClose(close)];
  function callOff(): void {
    for (const stop of stops.splice(0)) stop();
    if (pending(desk).get(app.pid) === callOff) pending(desk).delete(app.pid);
  }
  pending(desk).set(app.pid, callOff);

  return (now) => {
    const holdsKeyboard = traits.menusGrab && desk.kind === 'person' && trace.route !== 'global';
    if (holdsKeyboard && batch && !call.signal.aborted)
      batch.cleanups.set(keyOn(desk, `menus ${app.pid}`), close);
    else if (holdsKeyboard && (!now || menusOf(now, now.scene).length > 0)) {
      if (now) session.notices.push(closedAgain);
      void close();
    }
    const forgetOnceClosed = async (): Promise<void> => {
      if (menusOf(place, await desk.desktop.scene()).length === 0) return callOff();
      if (stops.length > 0) timer.refresh();
    };
    const timer = setTimeout(() => void forgetOnceClosed().catch(callOff), openingMs).unref();
    stops.push(() => clearTimeout(timer));
  };
}
