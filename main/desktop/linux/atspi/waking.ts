import { uptime } from 'node:os';
import type { RawNode } from '../../tree.ts';
import { processFile, status } from '../processes.ts';

const startingSeconds = 20;
const ticksPerSecond = 100;

/** Whether the process is new enough that its tree may still be on its way. */
export function isStarting(pid: number): boolean {
  return uptime() - Number(status(pid).startTime) / ticksPerSecond < startingSeconds;
}

export function hasAccessibleToolkit(pid: number): boolean {
  return /libatk-bridge|libgtk-4|libQt\dGui/.test(processFile(pid, 'maps'));
}

/** A browser builds a page's tree after it is first asked for, and Firefox fills in the frames later still. */
export function isAsleep(node: RawNode): boolean {
  if (node.role === 'window' && node.children.length === 0) return true;
  if (node.role !== 'document') return node.children.some(isAsleep);
  return (
    !node.states.includes('hidden') &&
    (!node.frame || (node.states.includes('busy') && node.children.length === 0))
  );
}

export function whyNoTree(pid: number): string {
  const libraries = processFile(pid, 'maps');
  const advice = /\.pak$/m.test(libraries)
    ? 'Start it with --force-renderer-accessibility and ACCESSIBILITY_ENABLED=1'
    : /libQt\dGui/.test(libraries)
      ? 'Start it with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1'
      : /libxul/.test(libraries)
        ? 'Start it with GNOME_ACCESSIBILITY=1'
        : hasAccessibleToolkit(pid)
          ? 'Start it again without NO_AT_BRIDGE or GTK_A11Y=none'
          : undefined;
  const fallback = 'work from its screenshot with coordinates and keys.';
  return advice
    ? `The app publishes no accessibility tree. ${advice}, or ${fallback}`
    : `The app's toolkit has no accessibility tree, so ${fallback}`;
}
