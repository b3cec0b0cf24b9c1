import { once } from 'node:events';
import { mkdtemp, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { vi } from 'vitest';
import { fixture, type TestApp, type TestDesktop } from './desktop.ts';

export type ProbeToolkit = 'GTK 3' | 'GTK 4' | 'Qt 5' | 'Qt 6' | 'Chromium' | 'Firefox';

interface Report {
  /** In order: press, picked, chord (Ctrl+K), and on the canvas click, right, double, "wheel down", "drag 80,40". */
  events: string[];
  text: string;
  pageHeight?: number;
}

/** The middle of each part. "Choose" opens a menu with "Pick me" in it; "Ask", not on the web, opens a dialog. */
const parts = {
  press: { x: 100, y: 25 },
  choose: { x: 300, y: 25 },
  ask: { x: 500, y: 25 },
  field: { x: 300, y: 100 },
  canvas: { x: 300, y: 250 },
};

/** No welcome page and no bars, and everything but this machine goes to a proxy that is the page's own server. */
const firefoxSettings = (port: number) => ({
  'browser.aboutwelcome.enabled': false,
  'browser.preonboarding.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.policy.dataSubmissionEnabled': false,
  'termsofuse.bypassNotification': true,
  'security.sandbox.warn_unprivileged_namespaces': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.proxy.type': 1,
  'network.proxy.failover_direct': false,
  'network.proxy.allow_bypass': false,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.http_port': port,
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.ssl_port': port,
});

async function launchPage(desktop: TestDesktop, toolkit: ProbeToolkit, folder: string, extra: string) {
  let report: Report | undefined;
  const server = createServer(async (request, response) => {
    if (request.url === '/report') report = (await json(request)) as Report;
    response.end(request.url === '/' ? (await readFile(fixture('probe/page.html'), 'utf8')) + extra : '');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = server.address() as AddressInfo;
  const [url, title] = [`http://127.0.0.1:${port}/`, 'Web probe'];
  const read = async () => report;
  if (toolkit === 'Chromium') return { app: await desktop.launchChromium(url, { title }), read };
  const settings = Object.entries(firefoxSettings(port)).map((pair) => JSON.stringify(pair).slice(1, -1));
  await writeFile(join(folder, 'user.js'), settings.map((pair) => `user_pref(${pair});`).join('\n'));
  return {
    app: await desktop.launch('firefox-esr', ['--no-remote', '--profile', folder, url], { title }),
    read,
  };
}

async function launchNative(desktop: TestDesktop, toolkit: ProbeToolkit, folder: string) {
  const [name, version] = toolkit.toLowerCase().split(' ');
  const file = join(folder, 'report.json');
  const app: TestApp = await desktop.launchFixture(`probe/${name}.py`, [file, version!]);
  return {
    app,
    read: () =>
      readFile(file, 'utf8')
        .then<Report>(JSON.parse)
        .catch(() => undefined),
  };
}

/** The same small window in each toolkit: buttons, a text field and a canvas that report what reaches them. */
export async function launchProbe(desktop: TestDesktop, toolkit: ProbeToolkit, extraHtml = '') {
  const folder = await mkdtemp(join(desktop.home, 'probe-'));
  const { app, read } = await (/\d/.test(toolkit) ? launchNative : launchPage)(
    desktop,
    toolkit,
    folder,
    extraHtml,
  );
  const report = () => vi.waitUntil(read, { timeout: 60_000 });
  await report();
  let seen = 0;
  return {
    ...app,
    text: async () => (await report()).text,
    /** The events since `forget`. */
    events: async () => (await report()).events.slice(seen),
    async forget() {
      seen = (await report()).events.length;
    },
    /** Where a part is on the desktop. */
    async pointOf(part: keyof typeof parts) {
      const { x, y, height } = await desktop.frame(app);
      const shadow = await desktop.run('xprop', '-id', app.id, '_GTK_FRAME_EXTENTS');
      const [left = 0, , top = 0, bottom = 0] = shadow.match(/\d+/g)?.map(Number) ?? [];
      const { pageHeight } = await report();
      const above = pageHeight === undefined ? top : height - bottom - pageHeight;
      return { x: x + left + parts[part].x, y: y + above + parts[part].y };
    },
  };
}

export type Probe = Awaited<ReturnType<typeof launchProbe>>;
