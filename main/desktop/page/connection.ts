import { tmpdir } from 'node:os';
import type { Browser, ConnectOverCDPTransport } from 'playwright-core';
import type { Size } from '../../base/geometry.ts';
import type { App } from '../scene.ts';

/** A browser that has been reached, by starting it or by attaching to it. */
export interface BrowserConnection {
  browser: Browser;
  app: App;
  attached: boolean;
  /** The size that tabs are given where no window decides it. */
  viewport?: Size;
  /** Ends a browser that was started, and only lets go of one that was attached to. */
  close(): Promise<void>;
}

/** Nothing is written to `artifactsDir`. Without one, Playwright makes a folder that a crash leaves behind. */
export async function connect(transport: ConnectOverCDPTransport, timeout: number): Promise<Browser> {
  // It takes half a second and 60 MB, which only those who use a browser should pay.
  const { chromium } = await import('playwright-core');
  // Playwright's defaults would redirect the person's downloads and change how their pages look.
  const options = { noDefaults: true, isLocal: true, timeout, artifactsDir: tmpdir() };
  return chromium.connectOverCDP(transport, options);
}
