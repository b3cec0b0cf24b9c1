import { z } from 'zod';
import { arrange } from '../../act/apps/arrange.ts';
import { openApp } from '../../act/apps/launch.ts';
import { keyWindowOf } from '../../act/focus/key-window.ts';
import { act } from '../../act/pipeline/pipeline.ts';
import { requireRealInput } from '../../act/pipeline/real-input.ts';
import { isFailure } from '../../base/failure.ts';
import type { Scene } from '../../desktop/scene.ts';
import { pictureOrReason, withPicture } from '../../observe/images/picture.ts';
import { noteRead } from '../../observe/outline/views-at-rest.ts';
import { readSnapshot } from '../../observe/tree/snapshot.ts';
import { limitedToOpened } from '../../observe/windows/app-access.ts';
import { listedApps, type ListedApp } from '../../observe/windows/app-list.ts';
import { requireShown } from '../../observe/windows/availability.ts';
import { findPlace } from '../../observe/windows/find-place.ts';
import { sceneOf } from '../../observe/windows/place.ts';
import { observed, type Call, type Reply } from '../../session/call.ts';
import { word } from '../apps.ts';
import { defineTool, invalid } from '../tool.ts';
import { findApp, lastRead, type Running } from './address.ts';
import { keepPixels } from './images.ts';
import { appFields, appRef, Detail, nameOf, nested, unnamed, type AppRef } from './parameters.ts';
import { found } from './result.ts';
import { appFacts, stateFacts, windowFacts } from './state.ts';

const Opening = z
  .strictObject({ ...appFields, url: word.optional(), urls: z.array(word).max(64).optional() })
  .refine(nameOf, unnamed);

function listedFacts({ activeWindow }: Scene, { app, windows, standing }: ListedApp): object {
  const active = windows.some(({ id }) => id === activeWindow);
  return { ...appFacts(app), active, access: standing === 'allowed' ? undefined : standing };
}

/** Under `opened`, an app that this connection did not start is refused, and so is as good as not running. */
function runningApp(call: Call, reference: AppRef): Promise<Running | undefined> {
  const absent = limitedToOpened(call, call.host.desk) ? 'access_denied' : 'app_not_found';
  return findApp(call, reference).catch((error: unknown) => {
    if (reference.pid === undefined && isFailure(error, absent)) return undefined;
    throw error;
  });
}

async function open(call: Call, reference: z.infer<typeof Opening>, new_instance = false): Promise<Reply> {
  const documents = [reference.url ?? [], reference.urls ?? []].flat();
  const mustLaunch = new_instance || documents.length > 0;
  const running = mustLaunch && reference.pid === undefined ? undefined : await runningApp(call, reference);
  if (mustLaunch || !running?.main)
    return openApp(call, { app: running?.app.id ?? nameOf(reference), documents, new_instance });
  const window = running.windows.find(({ id }) => id === reference.window_id) ?? running.main;
  return observed('observed, applied: it is running already', { effect: 'applied', window_id: window.id });
}

async function activate(call: Call, opened: Reply): Promise<Reply> {
  const { window_id } = opened.receipt;
  if (window_id === undefined) return opened;
  const { receipt, text } = await act(
    call,
    { window_id },
    { method: 'global', run: (stage) => arrange(stage, { action: 'focus' }) },
  );
  if (receipt.outcome === 'observed') return opened;
  return { receipt: { ...receipt, window_id }, text: `${opened.text}\n${text}` };
}

async function withApp(call: Call, reply: Reply): Promise<Reply> {
  const scene = await sceneOf(call.host.desk);
  for (const listed of await listedApps(call, call.host.desk, scene)) {
    const window = listed.windows.find(({ id }) => id === reply.receipt.window_id);
    if (window) return { ...reply, fields: { ...listedFacts(scene, listed), window: windowFacts(window) } };
  }
  return reply;
}

export const appTools = [
  defineTool({
    name: 'list_apps',
    description: 'List the running apps. open_application also finds those that are only installed.',
    effect: 'read',
    input: {},
    async run(call) {
      const scene = await sceneOf(call.host.desk);
      const apps = await listedApps(call, call.host.desk, scene);
      return found({ apps: apps.map((listed) => listedFacts(scene, listed)) });
    },
  }),
  defineTool({
    name: 'open_application',
    description:
      'Find an app by pid, name or bundle_id, starting it in the background if need be, and hand it any URLs. activate takes the focus, and works only if the person allows that.',
    effect: 'act',
    input: {
      app: nested(Opening).optional(),
      activate: z.boolean().optional(),
      new_instance: z.boolean().optional(),
    },
    async run(call, { app, activate: toFront, new_instance }) {
      if (!app) throw invalid(`app ${unnamed}.`);
      if (new_instance && app.pid !== undefined)
        throw invalid('new_instance takes a name or a bundle_id, not a pid.');
      // Before the launch, so that a refusal leaves nothing started.
      if (toFront) requireRealInput(call, call.host.desk);
      const opened = await open(call, app, new_instance);
      return withApp(call, toFront ? await activate(call, opened) : opened);
    },
  }),
  defineTool({
    name: 'list_windows',
    description: "List an app's windows, front to back. A window_id in app_ref picks one of them.",
    effect: 'read',
    input: { app_ref: appRef },
    async run(call, { app_ref }) {
      const { scene, app, windows, main } = await findApp(call, app_ref);
      const keyed = main && keyWindowOf(call.session, { desk: call.host.desk, scene, app, window: main });
      return found({
        app: appFacts(app),
        windows: windows.map((window, index) => ({
          index,
          ...windowFacts(window),
          main: window === main,
          focused: window === keyed,
          visibility: window.visibility,
        })),
      });
    },
  }),
  defineTool({
    name: 'get_app_state',
    description:
      "Read what is in view of an app's front window, and get a state_id that is good for one action. detail full adds values, bounds and actions. include_screenshot adds an image to take coordinates from.",
    effect: 'read',
    input: { app_ref: appRef, detail: Detail.optional(), include_screenshot: z.boolean().optional() },
    async run(call, { app_ref, detail = 'compact', include_screenshot }) {
      const { session } = call;
      const { app, main } = await findApp(call, app_ref);
      const address = { app: String(app.pid), window_id: app_ref.window_id ?? main?.id };
      const place = await requireShown(call, await findPlace(call, address));
      const [snapshot, picture] = await Promise.all([
        readSnapshot(place),
        include_screenshot ? pictureOrReason(call, place) : undefined,
      ]);
      const state = session.states.add(snapshot);
      noteRead(session, snapshot);
      lastRead(session).set(app.pid, place.window.id);
      const reply = keepPixels(session, withPicture(observed('', { state_id: state.id }), picture));
      state.frameId = reply.receipt.frame_id;
      const text = typeof picture === 'string' ? picture : '';
      return { ...reply, text, fields: stateFacts(session, state, detail) };
    },
  }),
];
