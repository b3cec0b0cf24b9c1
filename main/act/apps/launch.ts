import { access } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Failure } from '../../base/failure.ts';
import { plain, quoteCut } from '../../base/quote.ts';
import type { InstalledApp, Scene, Window } from '../../desktop/scene.ts';
import { untilScene } from '../../observe/changes/tracker.ts';
import {
  limitedToOpened,
  refuseOffLimits,
  requireAbility,
  standingOf,
} from '../../observe/windows/app-access.ts';
import { appsNamed, splitAddress } from '../../observe/windows/find-place.ts';
import { sceneOf, windowHeading } from '../../observe/windows/place.ts';
import { appSubject, requireApproval } from '../../safety/access.ts';
import { warningFor } from '../../safety/sensitive-apps.ts';
import { observed, sending, type Call, type Reply } from '../../session/call.ts';
import type { Desk, Place } from '../../session/desk.ts';
import { guardFocus } from '../focus/focus-guard.ts';

export interface OpenArgs {
  app?: string;
  path?: string;
  documents: string[];
  args?: string[];
  new_instance?: boolean;
  timeout_ms?: number;
}

/** Slow apps open further windows, and take the focus for them, well after their first. */
const lingerMs = 10_000;
/** An app that is running already may open the document in a window that it has, and show no sign of it. */
const handOffMs = 5_000;

/** Starts an app, or hands it documents, and waits for its window. The focus stays where it is. */
export async function openApp(call: Call, request: OpenArgs): Promise<Reply> {
  const { session, signal, trace } = call;
  const { documents, args = [], timeout_ms = 30_000 } = request;
  const { desk, name } = splitAddress(call, request.app ?? '');
  if (desk.kind === 'pages') throw new Failure('unsupported', 'A browser opens pages with the browser tool.');
  await Promise.all(documents.map(requireDocument));
  const program = request.path ?? (isAbsolute(name) ? name : undefined);
  const app =
    program === undefined
      ? await installedApp(desk, name, documents[0])
      : { id: program, name: basename(program), aliases: [] };
  Object.assign(trace, { app: app.name, summary: `open ${plain(app.name)}` });
  await requireLaunch(call, desk, app, program);

  const before = await sceneOf(desk);
  const running = new Set(sameApps(before, app).map(({ pid }) => pid));
  const isolated = limitedToOpened(call, desk);
  const existing = before.windows.filter(({ pid, kind }) => running.has(pid) && kind === 'normal');
  if (existing.length > 0 && !isolated && !request.new_instance && documents.length + args.length === 0) {
    return observed(
      ['observed, applied: it is running already', ...(await headings(call, desk, before, existing))].join(
        '\n',
      ),
      { effect: 'applied', window_id: existing[0]?.id },
    );
  }

  let started: number | undefined;
  const owns = async ({ pid }: Window, scene: Scene): Promise<boolean> =>
    pid === started ||
    sameApps(scene, app).some((one) => one.pid === pid) ||
    (await desk.desktop.ancestry(pid)).some((one) => one === started);
  const endGuard = guardFocus(session, desk, before, { key: app.id, owns, lingerMs });
  try {
    signal.throwIfAborted();
    const launch = { app: app.id, args, documents, newInstance: isolated || request.new_instance === true };
    ({ pid: started } = await sending(trace, () => desk.desktop.launch(launch), 'launch'));
    // The system may answer with an instance that was there before, which this connection did not start.
    if (desk === call.host.desk && !before.apps.some(({ pid }) => pid === started))
      session.grants.launched.add(started);

    const titles = new Map(before.windows.map(({ id, title }) => [id, title]));
    const found = await untilScene(
      desk,
      existing.length > 0 && !request.new_instance ? Math.min(handOffMs, timeout_ms) : timeout_ms,
      signal,
      async (scene) => {
        call.progress(`Waiting for ${plain(app.name)} to open a window`);
        const fresh = scene.windows.filter(
          ({ id, title, kind, visibility }) =>
            kind !== 'popup' && visibility === 'shown' && title !== '' && titles.get(id) !== title,
        );
        const owned = await Promise.all(fresh.map((window) => owns(window, scene)));
        const windows = fresh.filter((_, position) => owned[position]);
        return windows.length > 0 ? { scene, windows } : undefined;
      },
    );
    const lines = found
      ? await headings(call, desk, found.scene, found.windows)
      : ['No window has appeared yet. list_apps shows it once it does.'];
    const effect = found ? 'applied' : 'unknown';
    return {
      receipt: {
        outcome: 'delivered',
        effect,
        stage: 'target',
        route: 'launch',
        window_id: found?.windows[0]?.id,
      },
      text: [`delivered, ${found ? effect : 'effect unknown'}: ${trace.summary} (launch)`, ...lines].join(
        '\n',
      ),
    };
  } finally {
    await endGuard();
  }
}

function sameApps(scene: Scene, app: InstalledApp): Scene['apps'] {
  const names = new Set([app.id, app.name].map((name) => name.toLowerCase()));
  return scene.apps.filter(({ id, name }) => names.has(id.toLowerCase()) || names.has(name.toLowerCase()));
}

async function requireDocument(document: string): Promise<void> {
  const path = document.startsWith('file:') && URL.canParse(document) ? fileURLToPath(document) : document;
  if (!isAbsolute(path) && URL.canParse(path)) return;
  if (!isAbsolute(path))
    throw new Failure(
      'invalid_arguments',
      `${quoteCut(document, 200)} is neither an absolute path nor a URL.`,
    );
  await access(path).catch(() => {
    throw new Failure('invalid_arguments', `There is no file ${quoteCut(path, 200)}.`);
  });
}

async function installedApp({ desktop }: Desk, name: string, document = ''): Promise<InstalledApp> {
  const handler = name === '' ? await desktop.handlerFor(document) : undefined;
  const [app, ...others] = handler
    ? [handler]
    : name === ''
      ? []
      : appsNamed(await desktop.installedApps(), name);
  if (app && others.length === 0) return app;
  if (app)
    throw new Failure(
      'ambiguous_target',
      `Several apps match. Pass one as app: ${[app, ...others].map(({ id }) => plain(id)).join(', ')}.`,
    );
  const problem =
    name === ''
      ? `No app opens ${quoteCut(document, 200)}. Name one with app`
      : `No installed app is called ${quoteCut(name, 80)}. list_apps with query finds them; path starts any program`;
  throw new Failure('app_not_found', `${problem}.`);
}

async function requireLaunch(
  call: Call,
  desk: Desk,
  app: InstalledApp,
  program: string | undefined,
): Promise<void> {
  refuseOffLimits(app);
  if (program !== undefined) {
    const warning = warningFor(app) ?? 'A program started by path can do anything that you can.';
    return requireAbility(call, desk, {
      key: `program:${program}`,
      label: `the program ${program}`,
      warning,
    });
  }
  if (desk.kind === 'person' && !limitedToOpened(call, desk)) await requireApproval(call, appSubject(app));
}

function headings(call: Call, desk: Desk, scene: Scene, windows: Window[]): Promise<string[]> {
  const places = windows.flatMap((window): Place[] =>
    scene.apps.flatMap((app) => (app.pid === window.pid ? { desk, scene, app, window } : [])),
  );
  return Promise.all(
    places.map(async (place) => {
      const standing = await standingOf(call, desk, place.app);
      if (standing === 'hidden')
        return 'It opened in an instance that this connection did not start, and so may not use.';
      return windowHeading(
        standing === 'allowed' ? place : { ...place, window: { ...place.window, title: '' } },
      );
    }),
  );
}
