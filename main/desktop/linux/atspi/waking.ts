import { uptime } from 'node:os';
import { processFile, status } from '../../processes.ts';
import type { RawNode } from '../../tree.ts';

const startingSeconds = 20;
const ticksPerSecond = 100;

/** Whether the process is new enough that its tree may still be on its way. */
export function isStarting(pid: number): boolean {
  return uptime() - Number(status(pid).startTime) / ticksPerSecond < startingSeconds;
}

export function hasAccessibleToolkit(pid: number): boolean {
  return /libatk-bridge|libgtk-4|libQt\dGui/.test(processFile(pid, 'maps'));
}

/**
 * The handle of a browser's window or page that has no tree yet. It builds one after it is first asked, and
 * Firefox fills in the frames later still.
 */
export function sleeperIn(node: RawNode | undefined): string | undefined {
  if (!node || node.states.includes('hidden')) return undefined;
  const isBlank = node.children.length === 0 && node.omitted === undefined;
  if (node.role === 'window' && isBlank) return node.handle;
  if (node.role !== 'document') return node.children.map(sleeperIn).find(Boolean);
  return !node.frame || (isBlank && node.states.includes('busy')) ? node.handle : undefined;
}

/** Browsers and most versions of Qt ask only as they start whether accessibility is on, which it is by now. */
const restart = 'Restart it, if need be with';

/** By a file that the process has mapped. Browsers and Qt load GTK too, so it comes last. */
const remedies: [RegExp, string][] = [
  [/\.pak$/m, `${restart} --force-renderer-accessibility and ACCESSIBILITY_ENABLED=1`],
  [/libxul/, `${restart} GNOME_ACCESSIBILITY=1`],
  [/libQt\dGui/, `${restart} QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1`],
  [
    /libgtk-x11-2/,
    'Install libgail-common and libatk-adaptor, and start it with GTK_MODULES=gail:atk-bridge',
  ],
  [/libgtk-[34]/, 'Start it again, without NO_AT_BRIDGE or GTK_A11Y=none'],
];

export const byPixels = 'work from its screenshot with coordinates and keys.';

export function whyNoTree(pid: number): string {
  const files = processFile(pid, 'maps');
  const remedy = remedies.find(([file]) => file.test(files))?.[1];
  return `The app publishes no accessibility tree${remedy ? `. ${remedy}, or` : ', so'} ${byPixels}`;
}
