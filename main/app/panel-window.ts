import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { app, clipboard, dialog, nativeTheme } from 'electron';
import type { Unsubscribe } from '../base/emitter.ts';
import { messageOf } from '../base/failure.ts';
import type { Bridge } from '../bridge.ts';
import type { ClientId } from '../clients/ids.ts';
import { installClient } from '../clients/index.ts';
import { formatLine } from '../store/log-entry.ts';
import { clientSetups, entryText } from './client-setup.ts';
import type { Controls } from './controls.ts';
import { assetFile } from './files.ts';
import { feedLog } from './log-feed.ts';
import { clientCommand } from './own-command.ts';
import { Page } from './page.ts';
import { filterLog } from './shared/log-filter.ts';
import { type LogFilter, type Pane, type PanelMessage, PanelRequest } from './shared/messages.ts';

function windowLook(): Electron.BrowserWindowConstructorOptions {
  if (process.platform === 'darwin') {
    return { titleBarStyle: 'hiddenInset', trafficLightPosition: { x: 18, y: 18 }, vibrancy: 'sidebar' };
  }
  return {
    icon: assetFile('icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1e1e20' : '#fff',
  };
}

/** The panel for as long as it is open. Its renderer ends with its window. */
export class PanelWindow {
  readonly #bridge: Bridge;
  readonly #controls: Controls;
  readonly #env: NodeJS.ProcessEnv;
  readonly #page = new Page<PanelMessage>('panel', {
    width: 960,
    height: 600,
    minWidth: 820,
    minHeight: 440,
    fullscreenable: false,
    ...windowLook(),
  });
  #endFeed?: Unsubscribe;

  constructor(bridge: Bridge, controls: Controls, env: NodeJS.ProcessEnv) {
    this.#bridge = bridge;
    this.#controls = controls;
    this.#env = env;
    this.#page.listen(PanelRequest, (request) => {
      this.#handle(request).catch((error: unknown) => this.#notify('That did not work', messageOf(error)));
    });
    void this.#page.loaded.then(() => this.isOpen && this.#start());
  }

  get isOpen(): boolean {
    return this.#page.isOpen;
  }

  async show(pane?: Pane): Promise<void> {
    await this.#page.loaded;
    if (!this.isOpen) return;
    if (pane) this.#page.send({ type: 'pane', pane });
    this.#page.window.show();
    // An app without a Dock icon is not brought forward by showing a window.
    if (process.platform === 'darwin') app.focus({ steal: true });
  }

  #start(): void {
    const sendState = (): void => this.#page.send({ type: 'state', state: this.#controls.state });
    const unsubscribe = this.#controls.changed.subscribe(sendState);
    this.#page.window.on('focus', () => this.#sendClients());
    this.#page.window.once('closed', () => {
      unsubscribe();
      this.#endFeed?.();
    });
    sendState();
    this.#sendClients();
    this.#feedLog();
    this.#bridge.desktop.checks().then(
      (checks) => this.#page.send({ type: 'checks', checks }),
      (error: unknown) => this.#notify('The desktop could not be checked', messageOf(error)),
    );
  }

  async #handle(request: PanelRequest): Promise<void> {
    switch (request.type) {
      case 'install':
        return this.#install(request.client);
      case 'copyEntry':
        return clipboard.writeText(entryText(this.#env));
      case 'exportLog':
        return this.#exportLog(request.filter);
      case 'clearLog':
        this.#bridge.log.clear();
        this.#page.send({ type: 'cleared' });
        return this.#feedLog();
      default:
        return this.#controls.run(request);
    }
  }

  #feedLog(): void {
    this.#endFeed?.();
    this.#endFeed = feedLog(this.#bridge.log, (message) => this.#page.send(message));
  }

  #sendClients(): void {
    this.#page.send({ type: 'clients', clients: clientSetups(this.#env) });
  }

  #install(client: ClientId): void {
    const { name, notes } = installClient(client, clientCommand(), this.#env);
    this.#sendClients();
    if (notes.length > 0) this.#notify(`Offhand was added to ${name}`, notes.join(' '));
  }

  async #exportLog(filter: LogFilter): Promise<void> {
    const { canceled, filePath } = await dialog.showSaveDialog(this.#page.window, {
      title: 'Export Action Log',
      defaultPath: join(app.getPath('downloads'), 'offhand-actions.jsonl'),
    });
    if (canceled) return;
    const entries = filterLog(await this.#bridge.log.read(), filter);
    await writeFile(filePath, entries.map(formatLine).join(''), { mode: 0o600 });
  }

  #notify(title: string, text: string): void {
    this.#page.send({ type: 'notice', title, text });
  }
}
