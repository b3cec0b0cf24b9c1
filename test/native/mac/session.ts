import { fileURLToPath } from 'node:url';
import { onTestFinished, test, vi } from 'vitest';
import { openMacDesktop } from '../../../main/desktop/macos/index.ts';
import type { Desktop } from '../../../main/desktop/port.ts';
import type { TreeRequest } from '../../../main/desktop/tree.ts';
import { flatten, only } from '../../support/nodes.ts';
import { patiently } from '../../support/wire.ts';
import type { Window } from './app.ts';
import { Mac } from './mac.ts';

export function program(name: 'offhand' | 'offhand-helper') {
  return fileURLToPath(new URL(`../../../native/.build/bin/${name}`, import.meta.url));
}

/** On a Mac the programs are built against Apple's own frameworks, and would act on the real desktop. */
export const hasStandIns = process.platform !== 'darwin';
export const standInTest = test.runIf(hasStandIns);

export function openDriver(mac: Mac) {
  return openMacDesktop({ helperPath: program('offhand-helper'), env: mac.env });
}

/** An in-memory Mac and the real driver on it, for the running test. The helper starts on first use. */
export async function startMac() {
  const mac = await new Mac().start();
  const desktop: Desktop = await openDriver(mac);
  onTestFinished(() => desktop.close().finally(() => mac.close()));

  /** The window as the driver lists it. */
  const listed = ({ id }: Window) =>
    vi.waitUntil(async () => (await desktop.scene()).windows.find((window) => window.id === id), patiently);
  const nodes = async (window: Window, scope: TreeRequest['scope'] = 'visible') =>
    flatten((await desktop.readTree(await listed(window), { scope, maxNodes: 5_000 })).root);
  const find = async (window: Window, role: string, name: string) => only(await nodes(window), role, name);
  return { mac, desktop, listed, nodes, find };
}
