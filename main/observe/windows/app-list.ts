import type { Rect } from '../../base/geometry.ts';
import { plain, quoteCut } from '../../base/quote.ts';
import type { App, InstalledApp, Scene, Window } from '../../desktop/scene.ts';
import type { Call } from '../../session/call.ts';
import type { Desk } from '../../session/desk.ts';
import { limitedToOpened, standingOf, type Standing } from './app-access.ts';
import { appLabel, sceneOf } from './place.ts';

const installedShown = 30;
const standingNotes: Partial<Record<Standing, string>> = {
  unapproved: 'needs approval',
  off_limits: 'off limits',
};

export interface ListedApp {
  app: App;
  standing: Standing;
  /** Without titles, unless the app may be used. */
  windows: Window[];
}

/** The running apps that this call may know of. */
export async function listedApps(call: Call, desk: Desk, scene: Scene): Promise<ListedApp[]> {
  const listed = scene.apps.map(async (app) => {
    const standing = await standingOf(call, desk, app);
    const own = scene.windows.filter(({ pid }) => pid === app.pid);
    const windows = standing === 'allowed' ? own : own.map((window) => ({ ...window, title: '' }));
    return standing === 'hidden' || app.pid === process.pid ? [] : { app, standing, windows };
  });
  return (await Promise.all(listed)).flat();
}

export async function listApps(call: Call, query: string | undefined): Promise<string> {
  const { host, session } = call;
  const desks = [host.desk, ...session.desks.values()];
  const lists = await Promise.all(desks.map((desk) => listDesk(call, desk, query?.toLowerCase())));
  return lists.flat().join('\n') || (query ? 'No app matches.' : 'No apps are running. open_app starts one.');
}

async function listDesk(call: Call, desk: Desk, query = ''): Promise<string[]> {
  const scene = await sceneOf(desk);
  const has = (...texts: string[]): boolean => texts.some((text) => text.toLowerCase().includes(query));
  const named = ({ id, name, aliases }: InstalledApp): boolean => has(id, name, ...aliases);
  const known = await listedApps(call, desk, scene);
  const running = known.filter(({ app, windows }) => named(app) || has(...windows.map(({ title }) => title)));

  const lines = running.flatMap(({ app, standing, windows }) => [
    [appLabel(desk, app), `(pid ${app.pid})`, idOf(app), standingNotes[standing]].filter(Boolean).join(' '),
    ...windows.map((window) => ` ${windowLine(scene, window)}`),
  ]);
  if (query && desk === call.host.desk) {
    const installed = (await desk.desktop.installedApps()).filter(
      (app) => named(app) && !known.some((one) => one.app.id === app.id),
    );
    lines.push(
      ...installed
        .slice(0, installedShown)
        .map((app) => [plain(app.name), idOf(app), 'installed'].filter(Boolean).join(' ')),
    );
    if (installed.length > installedShown)
      lines.push(`${installed.length - installedShown} more are installed: narrow the query.`);
  }
  if (query || desk.kind === 'pages' || limitedToOpened(call, desk)) return lines;
  const prefix = desk.name === undefined ? '' : `${plain(desk.name)} `;
  const displays = scene.displays.map(
    ({ frame, scale }, position) =>
      `${prefix}display ${position + 1} ${placeOf(frame)}${scale === 1 ? '' : ` scale ${scale}`}`,
  );
  return [...lines, ...displays];
}

function idOf({ id, name }: InstalledApp): string {
  return id.toLowerCase() === name.toLowerCase() ? '' : plain(id);
}

function windowLine({ activeWindow }: Scene, { id, title, frame, kind, owner, visibility }: Window): string {
  const words = [
    `window ${id}`,
    title && quoteCut(title, 120),
    placeOf(frame),
    kind !== 'normal' && (owner === undefined ? kind : `${kind} of ${owner}`),
    visibility !== 'shown' && visibility.replace('_', ' '),
    id === activeWindow && 'active',
  ];
  return words.filter(Boolean).join(' ');
}

export function placeOf({ x, y, width, height }: Rect): string {
  return `${Math.round(width)}x${Math.round(height)} at ${Math.round(x)},${Math.round(y)}`;
}
