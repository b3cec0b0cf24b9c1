import { attached } from '../../base/attached.ts';
import { Failure } from '../../base/failure.ts';
import { plain } from '../../base/quote.ts';
import { RecentMap } from '../../base/recent-map.ts';
import type { App, Scene, Window } from '../../desktop/scene.ts';
import { requireApp } from '../../observe/windows/app-access.ts';
import { candidates, type Address } from '../../observe/windows/find-place.ts';
import { ownerOf, sceneOf } from '../../observe/windows/place.ts';
import type { Call } from '../../session/call.ts';
import { staleFrame, type Frame } from '../../session/frames.ts';
import type { Session } from '../../session/session.ts';
import { invalid } from '../tool.ts';
import { nameOf, type AppRef, type Target } from './parameters.ts';

/** Per app, the window that the client last read. */
export const lastRead = attached<Session, Map<number, number>>(() => new RecentMap(64));

export interface Running {
  scene: Scene;
  app: App;
  /** Front to back. */
  windows: Window[];
  main?: Window;
}

/** The one running app that a reference means, once the call may use it. */
export async function findApp(call: Call, reference: AppRef): Promise<Running> {
  const running = await identify(call, reference);
  await requireApp(call, call.host.desk, running.app);
  return running;
}

async function identify(call: Call, reference: AppRef): Promise<Running> {
  const { desk } = call.host;
  const scene = await sceneOf(desk);
  const named = await candidates(call, desk, scene, nameOf(reference));
  const owner = scene.windows.find(({ id }) => id === reference.window_id)?.pid;
  const app = named.length === 1 ? named[0] : named.find(({ pid }) => pid === owner);
  if (!app) {
    const choices = named.map(({ name, pid }) => `${plain(name)} (pid ${pid})`).join(', ');
    throw new Failure('ambiguous_target', `Several apps match. Pass the pid of one: ${choices}.`);
  }
  call.trace.app = app.name;

  const windows = scene.windows.filter(({ pid, kind }) => pid === app.pid && kind !== 'popup');
  const mains = windows.filter((window) => ownerOf(scene, window)?.pid !== app.pid);
  return { scene, app, windows, main: mains.find(({ visibility }) => visibility === 'shown') ?? mains[0] };
}

/** Keys without a target go to the window that the client last read, which need not be the front one. */
async function keyAddress(call: Call, reference: AppRef): Promise<Address> {
  const { app, windows, main } = await identify(call, reference);
  const read = windows.find(({ id }) => id === lastRead(call.session).get(app.pid));
  return { app: String(app.pid), window_id: reference.window_id ?? (read ?? main)?.id };
}

export function frameOf({ frames }: Session, id = frames.latest?.id): Frame {
  if (id === undefined) throw staleFrame('Coordinates are pixels of an image, and there is none yet.');
  return frames.get(id);
}

/** A target in the pipeline's terms. It always names its state or frame, and so gets their strict rules. */
export function targetAddress(session: Session, target: Target): Address {
  if (target.type === 'coordinate')
    return { x: target.x, y: target.y, frame_id: frameOf(session, target.frame_id).id };
  return { state_id: session.states.actionable(target.state_id).id, element_index: String(target.index) };
}

type Aimed = { target?: Target; app_ref?: AppRef };

const lastAddress = attached<Session, { known: Promise<unknown> }>(() => ({ known: Promise.resolve() }));

/** Answers in the order asked: an `app_ref` takes a look at the desktop, and a later action must not overtake it. The pipeline checks access. */
export function addressOf(call: Call, args: Aimed): Promise<Address> {
  const last = lastAddress(call.session);
  const address = last.known.then(() => resolve(call, args));
  last.known = address.catch(() => undefined);
  return address;
}

/** A target says by itself which window is meant. Beside one, `app_ref` can only contradict it. */
function resolve(call: Call, { target, app_ref }: Aimed): Address | Promise<Address> {
  if (target)
    return {
      ...targetAddress(call.session, target),
      app: app_ref && nameOf(app_ref),
      window_id: app_ref?.window_id,
    };
  if (app_ref) return keyAddress(call, app_ref);
  throw invalid('Say where with app_ref. Offhand never sends keys to whatever has the focus.');
}
