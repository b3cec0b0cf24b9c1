import type { Rect } from '../../../base/geometry.ts';
import type { Window } from '../../scene.ts';
import type { Connection } from '../x11/connection.ts';
import { readAtoms, readNumbers, readText } from '../x11/properties.ts';
import { attributesOf, inputShapeOf, isViewable, outlineOf, processOf } from '../x11/queries.ts';

export interface Described {
  /** `owner` is whatever the app named, which need not be a listed window. */
  window: Window;
  windowClass: string;
  /** False for panels, tooltips, notifications and overlays. */
  isListed: boolean;
  /** Offhand's cursor is its only window that lets the pointer through. */
  isCursor: boolean;
}

/** The properties that a description depends on. */
export const describingProperties = [
  'WM_NAME',
  'WM_CLASS',
  'WM_STATE',
  'WM_TRANSIENT_FOR',
  '_NET_WM_NAME',
  '_NET_WM_STATE',
  '_NET_WM_DESKTOP',
  '_NET_WM_WINDOW_TYPE',
  '_GTK_FRAME_EXTENTS',
];

const furniture = /_(DESKTOP|DOCK|TOOLTIP|NOTIFICATION|DND|SPLASH)$/;
export const everyWorkspace = 0xffffffff;

/** The window without the shadow that an app with its own title bar draws around it. */
export async function frameOf(x: Connection, id: number): Promise<Rect> {
  const [outline, [left = 0, right = 0, top = 0, bottom = 0]] = await Promise.all([
    outlineOf(x, id),
    readNumbers(x, id, '_GTK_FRAME_EXTENTS'),
  ]);
  return {
    x: outline.x + left,
    y: outline.y + top,
    width: outline.width - left - right,
    height: outline.height - top - bottom,
  };
}

export async function describe(x: Connection, id: number, currentWorkspace?: number): Promise<Described> {
  const [attributes, frame, pid, title, oldTitle, classes, types, states, [owner], [workspace], shape] =
    await Promise.all([
      attributesOf(x, id),
      frameOf(x, id),
      processOf(x, id),
      readText(x, id, '_NET_WM_NAME'),
      readText(x, id, 'WM_NAME'),
      readText(x, id, 'WM_CLASS'),
      readAtoms(x, id, '_NET_WM_WINDOW_TYPE'),
      readAtoms(x, id, '_NET_WM_STATE'),
      readNumbers(x, id, 'WM_TRANSIENT_FOR'),
      readNumbers(x, id, '_NET_WM_DESKTOP'),
      inputShapeOf(x, id),
    ]);
  // A desktop's own types may come before the first standard one.
  const type = types.find((name) => name.startsWith('_NET_WM_WINDOW_TYPE_')) ?? '';
  const isElsewhere = ![undefined, everyWorkspace, currentWorkspace].includes(workspace);
  const whereShown = isElsewhere ? 'other_space' : isViewable(attributes) ? 'shown' : 'hidden';
  // Electron's click-through windows keep one pixel.
  const takesPointer = shape.some(({ width, height }) => width * height > 1);
  const isDialog = type.endsWith('_DIALOG') || Boolean(owner);
  // Offhand's prompt is unmanaged, to take no focus, but no menu: it must be listed, to be refused and masked.
  const isPopup = attributes.overrideRedirect && pid !== process.pid;
  return {
    window: {
      id,
      pid,
      title: title || oldTitle,
      frame,
      kind: isPopup ? 'popup' : isDialog ? 'dialog' : 'normal',
      owner: owner || undefined,
      modal: states.includes('_NET_WM_STATE_MODAL'),
      visibility: states.includes('_NET_WM_STATE_HIDDEN') ? 'minimized' : whereShown,
    },
    windowClass: classes.split('\0')[1] ?? '',
    isListed: !furniture.test(type) && takesPointer,
    isCursor: pid === process.pid && !takesPointer && isViewable(attributes),
  };
}
