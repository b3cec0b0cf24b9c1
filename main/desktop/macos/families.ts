import fs from 'node:fs/promises';
import path from 'node:path';
import type { Traits } from '../input.ts';
import type { Helper } from './helper.ts';
import type { RunningApp } from './protocol.ts';

/** No inactive Mac app fires a menu's shortcut, so `postedShortcuts` is false throughout. */
const appKit: Traits = {
  toolkit: 'AppKit',
  posted: ['click', 'other_click', 'move', 'wheel', 'drag', 'keys', 'text'],
  skyClick: true,
  textWrites: true,
  quietFocus: true,
  postedShortcuts: false,
};
/** For toolkits that echo a write to a field without telling the code behind it. */
const typedInto = { ...appKit, textWrites: false };

/** What each family of apps accepts in the background. */
export const families = {
  appKit,
  // A click needs the sky_click recipe, a right click can arrive as a left one, and wheels and drags are lost.
  chromium: { ...typedInto, toolkit: 'Chromium', posted: ['move', 'keys', 'text'] },
  // Safari can activate itself when its selected text is written.
  webKit: { ...typedInto, toolkit: 'WebKit' },
  gecko: { ...typedInto, toolkit: 'Gecko' },
  catalyst: {
    ...typedInto,
    toolkit: 'Mac Catalyst',
    posted: ['click', 'other_click', 'move', 'keys', 'text'],
  },
  terminal: { ...typedInto, toolkit: 'a terminal' },
  // Its widgets answer to accessibility, while its viewports take only the real pointer.
  qt: { ...appKit, toolkit: 'Qt', posted: ['keys', 'text'], skyClick: false },
  canvas: { ...typedInto, toolkit: 'a game engine', posted: [], skyClick: false },
  // It forwards key codes and drops Unicode text.
  remoteScreen: { ...typedInto, toolkit: 'Screen Sharing', posted: ['click', 'other_click', 'move', 'keys'] },
  // Another process draws it, and events posted to the app never get there.
  filePanel: { ...appKit, toolkit: 'an Open or Save panel', posted: [], skyClick: false },
} satisfies Record<string, Traits>;
export type Family = keyof typeof families;

const byBundleId: [RegExp, Family][] = [
  [/^com\.apple\.Safari/, 'webKit'],
  [/^org\.mozilla\./, 'gecko'],
  [/^com\.apple\.Terminal$|iterm2|ghostty|kitty|alacritty|wezterm|^dev\.warp\./i, 'terminal'],
  [/^org\.blenderfoundation\.|^com\.unity3d\.|^org\.godotengine\./, 'canvas'],
  [/^com\.apple\.ScreenSharing$/, 'remoteScreen'],
];

/** Chrome, Edge, Brave, Electron and CEF all ship a "<name> Framework.framework". */
const byFramework: [RegExp, Family][] = [
  [/ Framework\.framework$|^ArcCore\.framework$/, 'chromium'],
  [/^QtCore\.framework$/, 'qt'],
  [/^UnityPlayer\.dylib$/, 'canvas'],
];

export async function familyOf({ id = '', bundlePath }: RunningApp, helper: Helper): Promise<Family> {
  const known = byBundleId.find(([pattern]) => pattern.test(id));
  if (known || !bundlePath) return known?.[1] ?? 'appKit';
  // A site installed from a Chromium browser runs in a shim without frameworks.
  if (/\.app\.[a-p]{32}$/.test(id)) return 'chromium';
  const frameworks = await fs.readdir(path.join(bundlePath, 'Contents/Frameworks')).catch(() => []);
  const shipped = byFramework.find(([pattern]) => frameworks.some((name) => pattern.test(name)));
  if (shipped) return shipped[1];
  const [bundle] = await helper.call('bundles', { paths: [bundlePath] });
  return bundle?.isCatalyst ? 'catalyst' : 'appKit';
}
