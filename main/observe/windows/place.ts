import { attached } from '../../base/attached.ts';
import { Failure } from '../../base/failure.ts';
import { plain, quoteCut } from '../../base/quote.ts';
import type { App, Scene, Window } from '../../desktop/scene.ts';
import { whyOffLimits } from '../../safety/sensitive-apps.ts';
import { isSameWindow, type Desk, type Place } from '../../session/desk.ts';

const lastAsked = attached<Desk, { scene: Promise<unknown> }>(() => ({ scene: Promise.resolve() }));

/** Answers in the order asked, so that actions join their app's queue in the order they arrived. */
export function sceneOf(desk: Desk): Promise<Scene> {
  const last = lastAsked(desk);
  const asked = desk.desktop.scene();
  const inOrder = Promise.allSettled([last.scene, asked]).then(() => asked);
  last.scene = inOrder.then(
    () => undefined,
    () => undefined,
  );
  return inOrder;
}

/** The same place as it is now, or nothing if its window has closed. */
export async function revisit(place: Place): Promise<Place | undefined> {
  const scene = await sceneOf(place.desk);
  const window = scene.windows.find((one) => isSameWindow(one, place.window));
  return window && { ...place, scene, window };
}

export function ownerOf(scene: Scene, window: Window): Window | undefined {
  const named = scene.windows.find(({ id }) => id === window.owner && id !== window.id);
  if (named || window.kind === 'normal') return named;
  // Some toolkits name no owner. With one main window there is no doubt.
  const mains = scene.windows.filter(({ pid, kind }) => pid === window.pid && kind === 'normal');
  return mains.length === 1 ? mains[0] : undefined;
}

/** The window, its owner, and so on. */
export function ownersOf(scene: Scene, window: Window): Window[] {
  const chain = new Set<Window>();
  for (let link: Window | undefined = window; link && !chain.has(link); link = ownerOf(scene, link)) {
    chain.add(link);
  }
  return [...chain];
}

function ownedBy({ scene, window }: Place): Window[] {
  return scene.windows.filter(
    (other) =>
      other !== window &&
      other.visibility === 'shown' &&
      (other.kind !== 'normal' || other.pid === window.pid) &&
      ownersOf(scene, other).includes(window),
  );
}

/** Another app's dialog, such as a file chooser, is part of its owner. A password prompt never is. */
function isOffLimits({ scene, window }: Place, part: Window): boolean {
  return ownersOf(scene, part).some(
    ({ pid }) => pid !== window.pid && scene.apps.some((app) => app.pid === pid && whyOffLimits(app)),
  );
}

/** The window's open popups and dialogs, front to back, and then the window itself. */
export function groupOf(place: Place): Window[] {
  return [...ownedBy(place).filter((part) => !isOffLimits(place, part)), place.window];
}

/** Input behind a modal prompt that only the person may answer could land in that prompt. */
export function refuseBehindPrompt(place: Place): void {
  if (!ownedBy(place).some((part) => part.modal && isOffLimits(place, part))) return;
  throw new Failure(
    'access_denied',
    'A dialog that is off limits to agents blocks this window. Ask the person to answer it.',
  );
}

/** The modal dialog that keeps input from this window, if any. */
export function blockerOf(place: Place, window: Window): Window | undefined {
  if (window.kind === 'popup') return undefined;
  const above = ownersOf(place.scene, window);
  const front = groupOf(place).find(({ modal, kind }) => modal && kind !== 'popup');
  return front && !above.some(({ id }) => id === front.id) ? front : undefined;
}

export function requireUnblocked(place: Place, window: Window): void {
  const blocker = blockerOf(place, window);
  if (!blocker) return;
  throw new Failure(
    'element_disabled',
    `The modal dialog ${quoteCut(blocker.title, 80)} is open. Answer it first.`,
  );
}

export function appLabel(desk: Desk, app: App): string {
  return plain(desk.name === undefined ? app.name : `${desk.name}/${app.name}`);
}

export function windowHeading({ desk, app, window }: Omit<Place, 'scene'>): string {
  return `${appLabel(desk, app)} (pid ${app.pid}) window ${window.id} ${quoteCut(window.title, 200)}`;
}

export function windowUnavailable(desk: Desk, message: string): Failure {
  // Clients written for Codex look for these words.
  const prefix = desk.desktop.platform === 'macos' ? 'Apple event error -10005: cgWindowNotFound. ' : '';
  return new Failure('window_unavailable', prefix + message);
}

export function windowClosed({ desk, window }: Place): Failure {
  return windowUnavailable(desk, `Window ${window.id} has closed. list_apps shows what is open.`);
}
