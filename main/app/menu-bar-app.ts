import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { backgroundSwitch } from '../base/display.ts';
import { messageOf } from '../base/failure.ts';
import { type Bridge, startBridge } from '../bridge.ts';
import { Choreographer } from '../cursor/choreographer.ts';
import { prepareHome } from '../store/home.ts';
import { entryText } from './client-setup.ts';
import { Controls } from './controls.ts';
import { CursorWindow } from './cursor-window.ts';
import { setUpElectron } from './electron-setup.ts';
import { returnFocus } from './focus-return.ts';
import { startedInBackground } from './login-item.ts';
import { macPermissions } from './mac-permissions.ts';
import { notifyOfChanges } from './notifications.ts';
import { appCommand } from './own-command.ts';
import { PanelWindow } from './panel-window.ts';
import { Permissions } from './permissions.ts';
import { PromptWindow } from './prompt-window.ts';
import { Questions } from './questions.ts';
import type { Pane } from './shared/messages.ts';
import { moodOf } from './shared/wording.ts';
import { showTray } from './tray.ts';

function fitIntoMacOS({ desktop }: Bridge, isPanelOpen: () => boolean): void {
  // The menu is never seen, but its shortcuts work. It has no Hide, which would hide the prompt and the cursor too.
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      { role: 'appMenu', submenu: [{ role: 'quit' }] },
      { role: 'fileMenu' },
      { role: 'editMenu' },
    ]),
  );
  // A click on the prompt can activate the app as well. Without the Accessibility grant, the focus stays.
  const isStranded = (): boolean => app.isActive() && !isPanelOpen();
  app.on('browser-window-created', (_event, window) => {
    window.once('closed', () =>
      setImmediate(() => void returnFocus(desktop, isStranded).catch(() => undefined)),
    );
  });
}

function showInterface(
  bridge: Bridge,
  questions: Questions,
  env: NodeJS.ProcessEnv,
  isFirstRun: boolean,
): void {
  const permissions = new Permissions(process.platform === 'darwin' ? macPermissions() : undefined);
  const controls = new Controls(bridge, questions, permissions);
  let panel: PanelWindow | undefined;
  const openPanel = (pane?: Pane): void => {
    if (!panel?.isOpen) panel = new PanelWindow(bridge, controls, env);
    void panel.show(pane);
  };

  if (process.platform === 'darwin') fitIntoMacOS(bridge, () => panel?.isOpen === true);
  showTray(controls, openPanel);
  notifyOfChanges(controls);
  new PromptWindow(questions);
  // Opening the app again is the way in where the tray is hidden or missing.
  app.on('second-instance', (_event, argv) => argv.includes(backgroundSwitch) || openPanel());
  app.on('activate', () => openPanel());
  if (!startedInBackground() && (isFirstRun || moodOf(controls.state) === 'needs-permission'))
    openPanel('setup');
}

async function run(env: NodeJS.ProcessEnv): Promise<void> {
  const dataFolder = join(prepareHome(env).home, 'app');
  const isFirstRun = !existsSync(dataFolder);
  setUpElectron(dataFolder);
  if (!app.requestSingleInstanceLock()) {
    console.error('Offhand is already running.');
    return app.exit();
  }

  const questions = new Questions();
  const cursorWindow = new CursorWindow();
  const starting = startBridge({
    env,
    app: appCommand(),
    approver: questions.ask,
    cursor: (settings) => new Choreographer(cursorWindow, settings),
  });
  app.on('will-quit', (event) => {
    event.preventDefault();
    // A launcher starts a new app as soon as the socket goes, and that one must not defer to this one.
    app.releaseSingleInstanceLock();
    void starting.then((bridge) => bridge.close()).finally(() => app.exit());
  });
  const bridge = await starting;
  // A client's first action should not wait for the cursor's renderer to start.
  bridge.engine.statusChanged.subscribe(() => {
    if (bridge.engine.status().working && bridge.settings.current.cursor) void cursorWindow.wake();
  });
  console.log(`Offhand is serving ${bridge.paths.socket} (pid ${process.pid}).\n`);
  console.log(`Add it to an MCP client in the panel, or paste this:\n\n${entryText(env)}`);

  await app.whenReady();
  showInterface(bridge, questions, env, isFirstRun);
}

/** Must be called before Electron is ready. */
export function startMenuBarApp(): void {
  // Chromium changes the environment as it starts, and apps that we open should not inherit that.
  run({ ...process.env }).catch(async (error: unknown) => {
    console.error(`error: ${messageOf(error)}`);
    if (app.isPackaged && !process.argv.includes(backgroundSwitch) && !process.stderr.isTTY) {
      await app.whenReady();
      dialog.showErrorBox('Offhand could not start', messageOf(error));
    }
    app.exit(1);
  });
}
