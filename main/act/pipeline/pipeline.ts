import { Failure, isFailure } from '../../base/failure.ts';
import { sameSize } from '../../base/geometry.ts';
import { quoteCut } from '../../base/quote.ts';
import type { Traits } from '../../desktop/input.ts';
import { trackerOf } from '../../observe/changes/tracker.ts';
import { noteAction } from '../../observe/images/aftermath.ts';
import { pictureOrReason, withPicture } from '../../observe/images/picture.ts';
import { changesWithin, viewportInUse } from '../../observe/images/viewports.ts';
import { baselineOf, setBaseline } from '../../observe/outline/change-list.ts';
import { unlistedMenuNote } from '../../observe/tree/snapshot.ts';
import { requireApp } from '../../observe/windows/app-access.ts';
import { requireShown } from '../../observe/windows/availability.ts';
import { findPlace, type Address } from '../../observe/windows/find-place.ts';
import { groupOf, refuseBehindPrompt, revisit, windowClosed } from '../../observe/windows/place.ts';
import { takesRiskPath } from '../../safety/risk-paths.ts';
import { observed, type Call, type Reply } from '../../session/call.ts';
import { isSameWindow, keyOn, type Place } from '../../session/desk.ts';
import { guardFocus } from '../focus/focus-guard.ts';
import { endLoan } from '../focus/focus-loan.ts';
import { noteKeyWindow } from '../focus/key-window.ts';
import { watchMenus } from '../focus/open-menus.ts';
import { shieldPerson } from '../focus/shield.ts';
import { inTurn } from './queue.ts';
import { requireRealInput } from './real-input.ts';
import { settle, type Sent, type Settled } from './settle.ts';
import { Stage } from './stage.ts';

export interface ActionArgs extends Address {
  allow_window_recovery?: boolean;
  include_screenshot?: boolean;
  force?: boolean;
}

/** What an action tells the pipeline once it has sent its input. */
export interface Done extends Sent {
  /** For the receipt line: `click [2] button "Save"`. */
  summary: string;
  /** Read after the last look, so that `verify` can explain its verdict. */
  note?(): string | undefined;
  /** What it brought about lasts only while the window thinks that it has the focus and the pointer. */
  keepsFocus?: boolean;
}

export interface Action {
  /** The route that the call asked for, if any. Risk paths are checked before anything is touched. */
  method?: string;
  /** It is about the window itself, which need not be on screen. */
  anyVisibility?: boolean;
  /** Hides routes that the call has ruled out. */
  traits?: Partial<Traits>;
  run(stage: Stage): Promise<Done>;
}

const dialogLingerMs = 3_000;

/** Every change to an app passes through here: access, queue, geometry, sending, settling and the receipt. */
export async function act(call: Call, args: ActionArgs, action: Action): Promise<Reply> {
  const found = await findPlace(call, args);
  const { desk, app } = found;
  if (action.method === 'global') requireRealInput(call, desk);
  if (action.method === 'sky_click') takesRiskPath(call.host.settings.current, 'skyClick', true);
  const lane = action.method === 'global' || desk.kind === 'sandbox' ? 'desktop' : app.pid;

  return inTurn(desk.shownIn ?? desk, lane, call.signal, async () => {
    const stage = await openStage(call, args, found, action);
    const suspect = {
      key: app.pid,
      owns: ({ pid }: { pid: number }): boolean => pid === app.pid,
      lingerMs: dialogLingerMs,
    };
    const endGuard =
      desk.kind === 'pages'
        ? await shieldPerson(call, desk, stage.place.window)
        : guardFocus(call.session, desk, stage.place.scene, suspect);
    const endMenuWatch = watchMenus(stage);
    let place: Place | undefined;
    let keepsFocus = false;
    try {
      const done = await action.run(stage).finally(() => stage.release());
      if (!stage.before)
        return observed(`observed, applied: ${done.summary}: it already was so, and nothing was sent`, {
          effect: 'applied',
        });
      noteAction(call, stage.place, stage.before.snapshot);
      const settled = await settle(stage, stage.before, done).catch(unresponsive);
      place = settled instanceof Failure ? undefined : settled.now?.place;
      // An open popup would close with the focus.
      keepsFocus =
        place !== undefined && (done.keepsFocus ?? groupOf(place).some(({ kind }) => kind === 'popup'));
      return await report(stage, args, done, settled);
    } finally {
      if (call.trace.sent && !place) call.session.states.spend(desk, found.window.id);
      returnFocus(call, found, keepsFocus);
      endMenuWatch(place);
      await endGuard();
    }
  });
}

/** The wait in the queue may have been long, so the window and the right to use it are looked up again. */
async function openStage(call: Call, args: ActionArgs, found: Place, action: Action): Promise<Stage> {
  const now = await revisit(found);
  if (!now) throw windowClosed(found);
  await requireApp(call, now.desk, now.app);
  refuseBehindPrompt(now);
  const place = action.anyVisibility ? now : await requireShown(call, now, args.allow_window_recovery);
  if (args.state_id !== undefined) {
    const { desk, window } = call.session.states.actionable(args.state_id).snapshot;
    if (
      desk !== place.desk ||
      !isSameWindow(window, place.window) ||
      !sameSize(window.frame, place.window.frame)
    ) {
      throw new Failure(
        'stale_state',
        `State ${args.state_id} is of another window, or of another size. Call get_app_state.`,
      );
    }
  }
  const [traits] = await Promise.all([place.desk.desktop.traits(place.window), trackerOf(place).ready]);
  return new Stage(call, place, { ...traits, ...action.traits }, args.force);
}

/** The input was delivered, whatever the app has done since. */
function unresponsive(error: unknown): Failure {
  if (isFailure(error, 'app_not_responding', 'window_unavailable', 'stale_element')) return error;
  throw error;
}

/** A batch has more to do, so it returns the focus at its end. */
function returnFocus({ batch, signal }: Call, { desk, app }: Place, keepsFocus: boolean): void {
  const end = (): Promise<void> => endLoan(desk, app.pid);
  batch?.cleanups.delete(keyOn(desk, app.pid));
  if (keepsFocus) return;
  if (batch && !signal.aborted) batch.cleanups.set(keyOn(desk, app.pid), end);
  // The driver keeps the order, and a frozen app must not hold up the receipt.
  else void end();
}

async function report(
  stage: Stage,
  args: ActionArgs,
  done: Done,
  settled: Settled | Failure,
): Promise<Reply> {
  const { call, place, before } = stage;
  const { session, trace, batch } = call;
  const effect = settled instanceof Failure ? 'unknown' : settled.effect;
  const lines = [
    `delivered, ${effect === 'unknown' ? 'effect unknown' : effect}: ${done.summary} (${trace.route})`,
  ];
  const receipt = { outcome: 'delivered', effect, stage: 'target', route: trace.route } as const;
  const reply = (...more: (string | undefined)[]): Reply => ({
    receipt,
    text: [...lines, ...more].filter(Boolean).join('\n'),
  });
  if (settled instanceof Failure) return reply(`The window could not be read afterwards. ${settled.message}`);

  lines.push(...settled.opened.map(({ id, title }) => `+ window ${id} ${quoteCut(title, 200)}`));
  const key = keyOn(place.desk, place.window.id);
  if (!settled.now) {
    batch?.touched.delete(key);
    return reply(`- window ${place.window.id} closed`);
  }
  const { snapshot } = settled.now;
  const dialog = snapshot.parts.find(
    ({ window }) => window.kind === 'dialog' && !place.scene.windows.some(({ id }) => id === window.id),
  );
  if (dialog) noteKeyWindow(session, place, dialog.window);
  if (before && !baselineOf(session, place)) setBaseline(session, before.snapshot);
  session.states.spend(place.desk, place.window.id);

  const viewport = viewportInUse(session, place, args.frame_id);
  const picture = args.include_screenshot
    ? await pictureOrReason(call, settled.now.place, viewport)
    : undefined;
  if (batch) {
    batch.touched.set(key, settled.now.place);
    return withPicture(reply(done.note?.()), picture);
  }
  const { id } = session.states.add(snapshot);
  const changes = changesWithin(session, snapshot, viewport);
  const silence =
    effect === 'unknown' && changes.length === 0
      ? 'No change was seen. Look before you repeat it.'
      : undefined;
  const text = reply(
    done.note?.() ?? silence,
    ...changes,
    unlistedMenuNote(snapshot),
    args.state_id && `state ${id}`,
  ).text;
  return withPicture({ text, receipt: { ...receipt, state_id: id } }, picture);
}
