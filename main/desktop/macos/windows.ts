// Turns the window server's list, which is mostly scaffolding, into the windows that a person would name.
import { areaOf, intersect } from '../../base/geometry.ts';
import type { Window } from '../scene.ts';
import type { RunningApp, ServerScene, ServerWindow } from './protocol.ts';
import type { AppFacts, Fact } from './window-facts.ts';

/** Window levels, as Core Graphics numbers them. */
export const layers = { dock: 20, menuBar: 24, statusItem: 25, popupMenu: 101, screenSaver: 1000 };
const tooltipLayers = [103, 200];
/** Their windows are transparent sheets over a whole display, or fill in a part of another app's window. */
const systemChrome =
  /^com\.apple\.(dock|WindowManager|notificationcenterui|screencaptureui|(appkit|TextInputUI)\.xpc\..+)$/;

function isScaffolding({ layer, alpha, frame, pid }: ServerWindow): boolean {
  return (
    alpha === 0 ||
    Math.min(frame.width, frame.height) < 12 ||
    layer < 0 ||
    [layers.dock, layers.menuBar, ...tooltipLayers].includes(layer) ||
    (layer === layers.statusItem && frame.height < 50) ||
    // Offhand's cursor. Its approval prompt is wider, and must be known to be there.
    (layer >= layers.screenSaver && pid === process.pid && frame.width < 300)
  );
}

/** The windows worth asking an app about, front to back. */
export function candidates({ stack, offScreen, apps }: ServerScene): ServerWindow[] {
  const pids = new Set(apps.filter(({ id = '' }) => !systemChrome.test(id)).map(({ pid }) => pid));
  return [...stack.windows, ...offScreen].filter((window) => pids.has(window.pid) && !isScaffolding(window));
}

interface Context {
  app: RunningApp;
  facts: AppFacts | undefined;
  currentSpaces: number[];
  /** The same app's windows that lie behind this one. */
  behind: ServerWindow[];
}

/** Nothing for a window that its app has put away, which the window server keeps listing. */
function visibilityOf(
  window: ServerWindow,
  fact: Fact | undefined,
  context: Context,
): Window['visibility'] | undefined {
  const { app, facts, currentSpaces } = context;
  if (window.onScreen) {
    // Stage Manager shrinks a window off stage, while its app goes on believing in the full size.
    const believed = facts?.current && fact?.element.frame;
    return believed && areaOf(window.frame) < areaOf(believed) / 2 ? 'thumbnail' : 'shown';
  }
  const isListed = fact && !fact.remembered;
  if (isListed && fact.element.numbers.AXMinimized) return 'minimized';
  const { spaces = [] } = window;
  const isSubstantial =
    Boolean(fact ?? window.title) || Math.min(window.frame.width, window.frame.height) > 100;
  if (spaces.length > 0 && !spaces.some((space) => currentSpaces.includes(space))) {
    return isSubstantial ? 'other_space' : undefined;
  }
  if (facts?.current) return isListed ? 'hidden' : undefined;
  if (spaces.length === 0 || !isSubstantial) return undefined;
  return app.hidden ? 'hidden' : 'minimized';
}

function kindOf(window: ServerWindow, fact: Fact | undefined, { facts, behind }: Context): Window['kind'] {
  if (window.layer === layers.popupMenu) return 'popup';
  if (!window.onScreen) return fact?.owner === undefined ? 'normal' : 'dialog';
  if (!fact) {
    // A popover or a list of suggestions, whose content hangs in the tree of the window below it.
    const liesOnAnother = behind.some(
      ({ id, frame }) => facts?.windows.has(id) && intersect(frame, window.frame),
    );
    return facts?.current && !window.title && liesOnAnother ? 'popup' : 'normal';
  }
  const { texts, numbers } = fact.element;
  const isDialog = texts.AXRole === 'AXSheet' || texts.AXSubrole?.endsWith('Dialog') || numbers.AXModal;
  return isDialog ? 'dialog' : 'normal';
}

function describe(window: ServerWindow, context: Context): Window | undefined {
  const fact = context.facts?.windows.get(window.id);
  const visibility = visibilityOf(window, fact, context);
  if (!visibility) return undefined;
  const kind = kindOf(window, fact, context);
  const below = context.behind.filter(({ id }) => context.facts?.windows.has(id));
  const likelyOwner = below.find(({ frame }) => intersect(frame, window.frame)) ?? below[0];
  return {
    id: window.id,
    pid: window.pid,
    title: window.title || fact?.element.texts.AXTitle || '',
    frame: window.frame,
    kind,
    owner: kind === 'normal' ? undefined : (fact?.owner ?? likelyOwner?.id),
    modal: fact?.element.texts.AXRole === 'AXSheet' || fact?.element.numbers.AXModal === 1,
    visibility,
  };
}

export function describeWindows(
  scene: ServerScene,
  factsOf: (pid: number) => AppFacts | undefined,
): Window[] {
  const all = candidates(scene);
  return all.flatMap((window, index) => {
    const app = scene.apps.find(({ pid }) => pid === window.pid);
    const behind = all.slice(index + 1).filter(({ pid, onScreen }) => pid === window.pid && onScreen);
    const { currentSpaces } = scene;
    return (app && describe(window, { app, behind, currentSpaces, facts: factsOf(window.pid) })) ?? [];
  });
}

/** Floating palettes lie above the window that has the keyboard, so they count only when it has no other. */
export function activeAmong(windows: Window[], { stack }: ServerScene): number | undefined {
  const own = windows.filter(
    ({ pid, kind, visibility }) => pid === stack.frontPid && kind !== 'popup' && visibility === 'shown',
  );
  const isOrdinary = ({ id }: Window): boolean =>
    stack.windows.some((one) => one.id === id && one.layer === 0);
  return (own.find((window) => window.modal || isOrdinary(window)) ?? own[0])?.id;
}
