import { isFailure } from '../../base/failure.ts';
import { center, contains, intersect, type Rect } from '../../base/geometry.ts';
import { flatten } from '../../base/trees.ts';
import type { Bitmap } from '../../desktop/port.ts';
import type { RawNode } from '../../desktop/tree.ts';
import type { Call } from '../../session/call.ts';
import type { Place } from '../../session/desk.ts';
import type { Snapshot } from '../../session/states.ts';
import { fuse } from '../../vision/findings.ts';
import type { Mark } from '../../vision/mark-layout.ts';
import { outlineOf } from '../outline/outline.ts';
import { describe, indexFor, titleOf } from '../outline/render.ts';
import { viewOf } from '../tree/element.ts';
import { cellRoles, is, isTextField, pressRoles, rowRoles, valueRoles } from '../tree/roles.ts';
import { readSnapshot } from '../tree/snapshot.ts';
import { groupOf, ownerOf, windowHeading } from '../windows/place.ts';
import { allowedWindows, peeksOut } from './masks.ts';
import { capturePlace } from './picture.ts';
import { wholeFraming } from './points.ts';
import { indexForSight, survey } from './sights.ts';
import type { Capture } from './view.ts';

/** Something that can be marked. It gets its index only if it is. */
interface Candidate {
  box: Rect;
  text: string;
  index: () => number;
}

interface Section {
  heading?: string;
  candidates: Candidate[];
  note?: string;
}

/** The front window at a point of the image. */
type Showing = (box: Rect) => number | undefined;

/** More would hide the window behind its numbers. */
const mostMarks = 200;
/** What is larger than this and has neither a role nor a label is a canvas or a panel, not a control. */
const largestPlainControl = 20_000;
const controlRoles = new Set([...pressRoles, ...valueRoles, ...rowRoles, ...cellRoles]);
const wordRoles = new Set(['text', 'paragraph', 'heading', 'scrollbar', 'progressbar']);

function isControl(node: RawNode, { width, height }: Rect): boolean {
  if (controlRoles.has(node.role) || isTextField(node)) return true;
  return node.actions.includes('press') && node.role !== 'text' && width * height <= largestPlainControl;
}

/** The part of each element that the image shows, by its handle. */
function boxesInView(
  place: Place,
  snapshot: Snapshot,
  area: Rect,
  showing: Showing,
): Map<string, { node: RawNode; box: Rect }> {
  const boxes = new Map<string, { node: RawNode; box: Rect }>();
  for (const { root, window } of snapshot.parts) {
    const visit = (node: RawNode, ancestors: RawNode[]): void => {
      const view = viewOf(place, { window, node, ancestors });
      const box = view && intersect(view.area, area);
      if (box && Math.min(box.width, box.height) >= 4 && showing(box) === view.window.id)
        boxes.set(node.handle, { node, box });
      const lineage = [node, ...ancestors];
      if (!is(node, 'hidden')) for (const child of node.children) visit(child, lineage);
    };
    if (root) visit(root, []);
  }
  return boxes;
}

async function sectionFor(call: Call, place: Place, bitmap: Bitmap, showing: Showing): Promise<Section> {
  const { session } = call;
  const { area } = bitmap;
  const snapshot = await readSnapshot(place);
  const inView = boxesInView(place, snapshot, area, showing);
  const fromTree = flatten(outlineOf(snapshot).items).flatMap((item) => {
    const box = inView.get(item.node.handle)?.box;
    if (!box || !isControl(item.node, box)) return [];
    return { box, text: describe(item, { textLimit: 60 }), index: () => indexFor(session, place.desk, item) };
  });

  const spoken = [...inView.values()].filter(
    ({ node, box }) => isControl(node, box) || wordRoles.has(node.role),
  );
  const own = new Set(groupOf(place).map(({ id }) => id));
  const isSilent = (box: Rect): boolean =>
    own.has(showing(box) ?? NaN) &&
    !spoken.some((one) => contains(one.box, center(box)) || contains(box, center(one.box)));
  try {
    const { boxes, phrases } = await survey(call, place, bitmap, isSilent);
    const fromPixels = fuse(boxes.filter(isSilent), phrases)
      .filter(({ text, box }) => text !== '' || box.width * box.height <= largestPlainControl)
      .map((finding) => ({
        box: finding.box,
        text: `${titleOf({ role: finding.kind, name: finding.text }, 60)} (pixels)`,
        index: () => indexForSight(session, place, area, finding),
      }));
    return { candidates: [...fromTree, ...fromPixels] };
  } catch (error) {
    if (!isFailure(error, 'unsupported', 'capture_failed')) throw error;
    return { candidates: fromTree, note: `Only the tree is marked. ${error.message}` };
  }
}

/** Each window that shows on the displays, from its own pixels. One that cannot be read is left out. */
async function displaySections(
  call: Call,
  { scene, framing }: Capture,
  showing: Showing,
): Promise<Section[]> {
  const { desk } = framing;
  const mains = (await allowedWindows(call, desk, scene)).filter((window) => !ownerOf(scene, window));
  const sections = mains.map(async (window): Promise<Section[]> => {
    const app = scene.apps.find(({ pid }) => pid === window.pid);
    const place = app && { desk, scene, app, window };
    const area = place && intersect(wholeFraming(place).area, framing.area);
    if (!place || !area || !groupOf(place).some((one) => peeksOut(scene, one, area))) return [];
    const heading = windowHeading(place);
    try {
      return [{ ...(await sectionFor(call, place, await capturePlace(place, area), showing)), heading }];
    } catch (error) {
      if (!isFailure(error, 'window_unavailable', 'app_not_responding', 'capture_failed')) throw error;
      return [{ heading, candidates: [], note: `Not marked. ${error.message}` }];
    }
  });
  return (await Promise.all(sections)).flat();
}

/** Numbers what can be acted on: the tree's controls, then what the pixels show where the tree is silent. */
export async function annotate(call: Call, capture: Capture): Promise<{ marks: Mark[]; lines: string[] }> {
  const { place, framing } = capture;
  const [bitmap] = capture.bitmaps;
  const showing: Showing = (box) => framing.windows.find(({ frame }) => contains(frame, center(box)))?.id;
  const sections =
    place && bitmap
      ? [await sectionFor(call, place, bitmap, showing)]
      : await displaySections(call, capture, showing);

  const marks: Mark[] = [];
  const lines = sections.flatMap(({ heading, candidates, note }) => {
    const rows = candidates.slice(0, mostMarks - marks.length).map(({ box, text, index }) => {
      const label = index();
      marks.push({ label, box });
      return `[${label}] ${text}`;
    });
    return [heading ?? [], rows, note ?? []].flat();
  });
  const unmarked = sections.flatMap(({ candidates }) => candidates).length - marks.length;
  if (unmarked > 0) lines.push(`${unmarked} more are not marked: annotate a region.`);
  return { marks, lines: marks.length > 0 ? lines : [...lines, 'Nothing was found to mark.'] };
}
