import { Failure } from '../../base/failure.ts';
import { contains, mapPoint, boundsOf, type Point } from '../../base/geometry.ts';
import { plain, quoteCut } from '../../base/quote.ts';
import type { App, InstalledApp, Scene, Window } from '../../desktop/scene.ts';
import { onlyOpened } from '../../safety/access.ts';
import type { Call } from '../../session/call.ts';
import type { Desk, Place } from '../../session/desk.ts';
import { pixelIn, type Space } from '../images/points.ts';
import { limitedToOpened, requireApp, standingOf } from './app-access.ts';
import { appLabel, ownerOf, ownersOf, sceneOf, windowUnavailable } from './place.ts';

/** Whatever in a call's arguments says which window is meant. */
export interface Address extends Partial<Point> {
  app?: string;
  window_id?: number;
  element_index?: string;
  state_id?: string;
  frame_id?: string;
  space?: Space;
}

/** Splits `<desk>/<app>`. A name with a prefix never falls back to the person's desktop. */
export function splitAddress({ host, session }: Call, address: string): { desk: Desk; name: string } {
  const [prefix = '', ...rest] = address.split('/');
  const desk = session.desks.get(prefix);
  if (desk) return { desk, name: rest.join('/') };
  if (rest.length === 0 || prefix === '') return { desk: host.desk, name: address };
  throw new Failure('app_not_found', `This connection has no sandbox or browser named ${plain(prefix)}.`);
}

/** Exact names win; failing those, a whole word of a name will do. */
export function appsNamed<T extends InstalledApp>(apps: T[], name: string): T[] {
  const wanted = name.trim().toLowerCase();
  const tests = [
    (app: T): boolean => [app.id, app.name].some((own) => own.toLowerCase() === wanted),
    (app: T): boolean => app.aliases.some((alias) => alias.toLowerCase() === wanted),
    (app: T): boolean => ` ${app.name.toLowerCase()} `.includes(` ${wanted} `),
  ];
  return tests.map((test) => apps.filter(test)).find((found) => found.length > 0) ?? [];
}

/** Finds the one window that a call means, and checks that it may use that app. */
export async function findPlace(call: Call, address: Address): Promise<Place> {
  const implied = impliedWindow(call, address);
  const named = address.app === undefined ? undefined : splitAddress(call, address.app);
  const desk = named?.desk ?? implied?.desk ?? call.host.desk;
  if (desk.name !== undefined && call.session.desks.get(desk.name) !== desk) {
    throw windowUnavailable(desk, `${plain(desk.name)} has been closed.`);
  }
  const scene = await sceneOf(desk);
  const apps = await candidates(call, desk, scene, named?.name);
  const ofApps = (window: Window): boolean => apps.some(({ pid }) => pid === window.pid);

  let window: Window | undefined;
  if (address.window_id !== undefined) {
    window = scene.windows.find((one) => one.id === address.window_id && ofApps(one));
    if (!window && limitedToOpened(call, desk)) throw onlyOpened(`window ${address.window_id}`);
    if (!window) throw windowUnavailable(desk, `That app has no window ${address.window_id}. See list_apps.`);
  } else if (implied?.desk === desk) {
    const part = scene.windows.find(({ id }) => id === implied.windowId);
    window = part && ownersOf(scene, part).findLast(ofApps);
    if (!window && !named) throw implied.gone;
  } else if (!named) {
    const point = address.space === 'desktop' ? pixelIn(address) : undefined;
    const hit =
      point && scene.windows.find((one) => one.visibility === 'shown' && contains(one.frame, point));
    if (point && limitedToOpened(call, desk) && !(hit && ofApps(hit)))
      throw onlyOpened('what lies at that point');
    if (!hit) throw new Failure('invalid_arguments', 'Say which app with `app`. list_apps shows them.');
    window = ownersOf(scene, hit).at(-1);
  }
  window ??= await onlyWindow(call, desk, scene, apps);

  const app = scene.apps.find(({ pid }) => pid === window.pid);
  if (!app) throw windowUnavailable(desk, `Window ${window.id} belongs to no running app.`);
  Object.assign(call.trace, { app: app.name, windowId: window.id });
  await requireApp(call, desk, app);
  call.trace.place = { desk, scene, app, window };
  return call.trace.place;
}

/** The one running app that a call means, however many windows it has. Access is not checked. */
export async function findApp(
  call: Call,
  address: Address & { app: string },
): Promise<{ desk: Desk; app: App }> {
  const { desk, name } = splitAddress(call, address.app);
  const [app, another] = await candidates(call, desk, await sceneOf(desk), name);
  if (!app || another || address.window_id !== undefined) return findPlace(call, address);
  call.trace.app = app.name;
  return { desk, app };
}

/** The window that an index, a state or a frame came from. */
function impliedWindow(
  { session }: Call,
  address: Address,
): { desk: Desk; windowId?: number; gone: Failure } | undefined {
  const closed = 'Its window has closed. list_apps shows what is open.';
  if (address.state_id !== undefined) {
    const { desk, window } = session.states.get(address.state_id).snapshot;
    return { desk, windowId: window.id, gone: new Failure('stale_state', closed) };
  }
  if (address.element_index !== undefined) {
    const { desk, windowId } = session.references.get(Number(address.element_index));
    return { desk, windowId, gone: new Failure('stale_element', closed) };
  }
  const unaddressed =
    address.app === undefined && address.window_id === undefined && address.space !== 'desktop';
  const frameId =
    address.frame_id ?? (unaddressed && address.x !== undefined ? session.frames.latest?.id : undefined);
  if (frameId === undefined) return undefined;
  const { desk, windowId, windows, size, area } = session.frames.get(frameId);
  if (windowId !== undefined) return { desk, windowId, gone: new Failure('stale_frame', closed) };
  const pixel = pixelIn(address, size);
  const hit = pixel && windows.find(({ frame }) => contains(frame, mapPoint(pixel, boundsOf(size), area)));
  if (!hit) throw new Failure('out_of_view', `No window lies at that point of frame ${frameId}.`);
  return { desk, windowId: hit.id, gone: new Failure('stale_frame', closed) };
}

/** A sandbox's or a browser's name alone means every app in it. */
function runningAs(desk: Desk, { apps }: Scene, name: string | undefined): App[] {
  if (name === undefined || (name === '' && desk.name !== undefined)) return apps;
  return /^\d+$/.test(name) ? apps.filter(({ pid }) => pid === Number(name)) : appsNamed(apps, name);
}

/** The running apps that a name may mean, of those that the call may know of. */
export async function candidates(
  call: Call,
  desk: Desk,
  scene: Scene,
  name: string | undefined,
): Promise<App[]> {
  const named = runningAs(desk, scene, name);
  if (limitedToOpened(call, desk)) {
    const standings = await Promise.all(named.map((app) => standingOf(call, desk, app)));
    const opened = named.filter((_, position) => standings[position] !== 'hidden');
    // The same answer whether or not such an app runs, so that nothing is learned from it.
    if (opened.length === 0) throw onlyOpened(plain(name ?? 'that one'));
    return opened;
  }
  if (named.length > 0 || name === undefined) return named;
  throw new Failure(
    'app_not_found',
    `No running app is called ${quoteCut(name, 80)}. list_apps shows what runs; open_app starts one.`,
  );
}

async function onlyWindow(call: Call, desk: Desk, scene: Scene, apps: App[]): Promise<Window> {
  const mains = apps.flatMap((app) =>
    scene.windows
      .filter((one) => one.pid === app.pid && one.kind !== 'popup' && ownerOf(scene, one)?.pid !== app.pid)
      .map((window) => ({ app, window })),
  );
  const present = mains.filter(({ window }) => window.visibility !== 'hidden');
  const [first, ...others] = present.length > 0 ? present : mains;
  if (!first) throw windowUnavailable(desk, 'That app has no window. open_app can open one.');
  if (others.length === 0) return first.window;

  const lines = [first, ...others].slice(0, 30).map(async ({ app, window }) => {
    const readable = (await standingOf(call, desk, app)) === 'allowed';
    const title = readable ? ` ${quoteCut(window.title, 120)}` : '';
    return `${appLabel(desk, app)} (pid ${app.pid}) window ${window.id}${title}`;
  });
  throw new Failure(
    'ambiguous_target',
    [`${others.length + 1} windows match. Pass the window_id of one:`, ...(await Promise.all(lines))].join(
      '\n',
    ),
  );
}
