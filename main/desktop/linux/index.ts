import { Emitter } from '../../base/emitter.ts';
import { Failure, isFailure } from '../../base/failure.ts';
import { isRelease } from '../input.ts';
import type { Desktop, DesktopEvent } from '../port.ts';
import { ancestry } from '../processes.ts';
import type { Window } from '../scene.ts';
import { Catalog } from './apps/catalog.ts';
import { launchApp } from './apps/launch.ts';
import { Accessibility } from './atspi/index.ts';
import { Camera } from './capture/camera.ts';
import { paintOutCursor } from './capture/without-cursor.ts';
import { displayChecks } from './checks.ts';
import { Selection } from './clipboard.ts';
import { Keyboard } from './input/keyboard.ts';
import { QuietInput } from './input/quiet-input.ts';
import { RealInput } from './input/real-input.ts';
import { recognizeText, tesseractCheck } from './tesseract.ts';
import { arrange } from './windows/arrange.ts';
import { Newcomers } from './windows/newcomers.ts';
import { SceneReader } from './windows/scene-reader.ts';
import { Connection, Refusal } from './x11/connection.ts';
import { pingApp } from './x11/ping.ts';
import { readText } from './x11/properties.ts';
import { pointerPosition } from './x11/queries.ts';

/** For how long an app's new windows count as the result of what we did. */
const aftermathMs = { launch: 20_000, action: 3_000 };

async function orWindowGone<T>({ id }: Window, work: Promise<T>): Promise<T> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Failure(
      'window_unavailable',
      `Window ${id} has closed or changed. Call list_apps for the open ones.`,
    );
  }
}

/** The X11 desktop that `env` names, with its accessibility bus. */
export async function openLinuxDesktop(env: NodeJS.ProcessEnv): Promise<Desktop> {
  const x = await Connection.open(env);
  // A connection has one event mask for each window, and these three want different events.
  const [forPixels, forClipboard] = [await Connection.open(env), await Connection.open(env)];
  const catalog = new Catalog(env);
  await Promise.all([catalog.refresh(), x.openWill(env)]);
  const scenes = await SceneReader.open(x, catalog);
  const newcomers = await Newcomers.open(x);
  const camera = new Camera(forPixels, (window) => pingApp(x, window));
  const clipboard = new Selection(forClipboard);
  const keyboard = new Keyboard(x);
  const quietInput = new QuietInput(x, keyboard, scenes, env);
  const realInput = new RealInput(x, keyboard);
  const accessibility = new Accessibility(env, {
    listWindows: async () => (await scenes.read()).windows,
    busAddress: () => readText(x, x.root, 'AT_SPI_BUS'),
    expose: (window) =>
      orWindowGone(
        window,
        camera.watch(window, () => {}),
      ),
  });

  const events = new Emitter<DesktopEvent>();
  scenes.changed.subscribe(() => events.emit({ type: 'scene' }));
  realInput.fromPerson.subscribe((event) => events.emit(event));
  // The first read also starts listening to the windows that are already open.
  await scenes.read();

  const prepare = (window: Window): Promise<void> => {
    newcomers.expect(window.pid, aftermathMs.action);
    return orWindowGone(window, camera.wake(window));
  };

  return {
    platform: 'linux',
    events,
    scene: () => scenes.read(),
    pointer: () => pointerPosition(x),
    traits: (window) => quietInput.traits(window),

    installedApps: () => catalog.list(),
    handlerFor: (document) => catalog.handlerFor(document),
    async launch(request) {
      const pid = await launchApp(request, catalog, env);
      newcomers.expect(pid, aftermathMs.launch);
      return { pid };
    },
    ancestry: async (pid) => ancestry(pid),
    arrange: (window, change) => orWindowGone(window, arrange(x, window.id, change)),

    async readTree(window, request) {
      await orWindowGone(window, camera.wake(window));
      return accessibility.readTree(window, request);
    },
    lineage: (window, handle) => accessibility.lineage(window, handle),
    hitTest: (window, point) => accessibility.hitTest(window, point),
    readText: (window, handle) => accessibility.readText(window, handle),
    async perform(window, handle, action, signal) {
      await prepare(window);
      const perform = (): Promise<void> => accessibility.perform(window, handle, action);
      return action.type === 'invoke'
        ? orWindowGone(window, quietInput.invoke(window, perform, signal))
        : perform();
    },

    async sendInput(window, route, batch, signal) {
      if (route === 'sky_click')
        throw new Failure('unsupported', 'sky_click exists only on macOS. Leave click_method out.');
      if (route === 'global') return orWindowGone(window, realInput.send(window, batch));
      if (!batch.every(isRelease)) await prepare(window);
      return orWindowGone(window, quietInput.send(window, batch, signal));
    },

    captureWindow: (window, area) => orWindowGone(window, camera.captureWindow(window, area)),
    async captureDisplay(_display, area) {
      const [screen, { windows }] = await Promise.all([camera.captureScreen(area), scenes.read()]);
      // A window that will not be captured leaves the cursor in the picture, which is still true.
      if (scenes.cursor) await paintOutCursor(screen, scenes.cursor, windows, camera).catch(() => {});
      return screen;
    },
    recognizeText,

    readClipboard: () => clipboard.read(),
    writeClipboard: (content) => clipboard.write(content),

    async watch(window) {
      const { id, pid } = window;
      const stopPixels = await orWindowGone(
        window,
        camera.watch(window, () => events.emit({ type: 'pixels', window: id })),
      );
      // An app without accessibility still has its pixels watched.
      const stopTree = await accessibility
        .watch(pid, () => events.emit({ type: 'tree', pid }))
        .catch((error: unknown) => {
          if (!isFailure(error, 'app_not_responding')) return undefined;
          stopPixels();
          throw error;
        });
      return () => {
        stopPixels();
        stopTree?.();
      };
    },
    watchPerson: (on) => realInput.watch(on),

    checks: async () =>
      (await Promise.all([displayChecks(x, env), accessibility.checks(), tesseractCheck()])).flat(),
    async close() {
      await quietInput.close();
      for (const connection of [x, forPixels, forClipboard]) connection.close();
      await accessibility.close();
    },
  };
}
