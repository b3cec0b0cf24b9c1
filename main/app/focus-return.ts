import type { Desktop } from '../desktop/port.ts';

/**
 * Gives the keyboard to the front window of another app. macOS leaves an app active after its last window has
 * closed, and with no Dock icon or menu bar to show that, the person would type into nothing.
 */
export async function returnFocus(
  desktop: Pick<Desktop, 'scene' | 'arrange'>,
  isStranded: () => boolean,
): Promise<void> {
  if (!isStranded()) return;
  const { windows } = await desktop.scene();
  const front = windows.find(
    ({ pid, kind, visibility }) => pid !== process.pid && kind !== 'popup' && visibility === 'shown',
  );
  if (front && isStranded()) await desktop.arrange(front, { type: 'activate' });
}
