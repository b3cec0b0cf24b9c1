import type { CDPSession } from 'playwright-core';
import { Emitter } from '../../base/emitter.ts';

export interface Download {
  /** The name of its file in the folder that downloads go to. */
  id: string;
  /** The name that the site suggests, which nobody has checked. */
  name: string;
  state: 'inProgress' | 'completed' | 'canceled';
}

/** A browser's downloads, while they are diverted into a folder. */
export class Downloads {
  readonly ended = new Emitter<Download>();
  readonly #browser: CDPSession;
  readonly #running = new Map<string, Download>();

  constructor(browser: CDPSession) {
    this.#browser = browser;
    browser.on('Browser.downloadWillBegin', ({ guid, suggestedFilename }) => {
      const download: Download = { id: guid, name: suggestedFilename, state: 'inProgress' };
      this.#running.set(guid, download);
    });
    browser.on('Browser.downloadProgress', ({ guid, state }) => {
      const download = this.#running.get(guid);
      if (!download || state === 'inProgress') return;
      this.#running.delete(guid);
      this.ended.emit({ ...download, state });
    });
  }

  get running(): number {
    return this.#running.size;
  }

  /** Without a folder, downloads go back to where the browser's own settings put them. */
  async divertTo(downloadPath: string | undefined): Promise<void> {
    const behavior = downloadPath === undefined ? 'default' : 'allowAndName';
    await this.#browser.send('Browser.setDownloadBehavior', { behavior, downloadPath, eventsEnabled: true });
  }
}
