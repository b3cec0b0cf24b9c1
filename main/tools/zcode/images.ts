import { z } from 'zod';
import { Failure } from '../../base/failure.ts';
import { relativeTo, type Rect } from '../../base/geometry.ts';
import { framed, withPicture } from '../../observe/images/picture.ts';
import { areaOfRegion } from '../../observe/images/region.ts';
import { screenshot } from '../../observe/images/screenshot.ts';
import { findView, windowView } from '../../observe/images/view.ts';
import { elementByIndex, labelOf, viewOf } from '../../observe/tree/element.ts';
import { requireShown } from '../../observe/windows/availability.ts';
import { displaysOf, pointerOf } from '../../observe/windows/displays.ts';
import { findPlace } from '../../observe/windows/find-place.ts';
import { observed, type Call, type Image, type Reply } from '../../session/call.ts';
import { staleFrame, type Frame } from '../../session/frames.ts';
import type { Session } from '../../session/session.ts';
import { defineTool, invalid } from '../tool.ts';
import { frameOf, targetAddress } from './address.ts';
import { frameId, nested, target, type Target } from './parameters.ts';
import { found } from './result.ts';
import { boundsTuple } from './state.ts';

/** `zoom` crops what the client was shown, so an image lives as long as its frame. */
const pixels = new WeakMap<Frame, Image>();
/** Counted from 1. */
const selectedDisplays = new WeakMap<Session, number>();
const aroundPoint = 120;

export function keepPixels({ frames }: Session, reply: Reply): Reply {
  const [frame, image] = [frames.kept(reply.receipt.frame_id), reply.images?.[0]];
  if (frame && image) pixels.set(frame, image);
  return reply;
}

function selectedDisplay({ session }: Call): number {
  return selectedDisplays.get(session) ?? 1;
}

async function crop(call: Call, frame: Frame, region: Rect): Promise<Reply> {
  const { vision } = call.host;
  const source = pixels.get(frame);
  if (!source) throw staleFrame(`Frame ${frame.id} can no longer be cropped.`);
  const area = areaOfRegion(region, 'view', frame, frame.area);
  const bitmap = await vision.decode(source.data, frame.area, area);
  const size = { width: bitmap.width, height: bitmap.height };
  const image = await vision.render(bitmap, { size });
  return withPicture(observed(`part of frame ${frame.id}`), () =>
    framed(call, { ...frame, area, size, partial: true }, image),
  );
}

/** A state may have come without an image, so an element is captured afresh, at the screen's full sharpness. */
async function zoomOn(call: Call, aimed: Target): Promise<Reply> {
  if (aimed.type === 'coordinate') {
    const corner = { x: aimed.x - aroundPoint, y: aimed.y - aroundPoint };
    return crop(call, frameOf(call.session, aimed.frame_id), {
      ...corner,
      width: 2 * aroundPoint,
      height: 2 * aroundPoint,
    });
  }
  const place = await requireShown(call, await findPlace(call, targetAddress(call.session, aimed)));
  const element = await elementByIndex(call, place, aimed.index);
  const area = viewOf(place, element)?.area;
  if (!area)
    throw new Failure('out_of_view', `${labelOf(call, place, element)} is not in view. Scroll to it first.`);
  return screenshot(call, windowView(call, place, { box: relativeTo(area, place.window.frame) }), {});
}

export const imageTools = [
  defineTool({
    name: 'screenshot',
    description:
      'Take an image of the selected display, as the person sees it. get_app_state also shows a covered window.',
    effect: 'read',
    input: {},
    async run(call) {
      const view = await findView(call, { display: selectedDisplay(call) });
      return keepPixels(call.session, await screenshot(call, view, {}));
    },
  }),
  defineTool({
    name: 'zoom',
    description:
      'Crop the latest image, or frame_id, to region [x0, y0, x1, y1], or show a target alone. The result is a new image to take coordinates from.',
    effect: 'read',
    input: {
      frame_id: frameId.optional(),
      region: nested(z.array(z.int()).length(4)).nullish(),
      target: target.optional(),
    },
    async run(call, { frame_id, region, target: aimed }) {
      const { session } = call;
      if (aimed && !region && frame_id === undefined) return keepPixels(session, await zoomOn(call, aimed));
      if (aimed || !region) throw invalid('Give either a region, with frame_id if need be, or a target.');
      const [x = 0, y = 0, right = 0, bottom = 0] = region;
      if (right <= x || bottom <= y)
        throw invalid('region is [x0, y0, x1, y1], with x1 above x0 and y1 above y0.');
      const rect = { x, y, width: right - x, height: bottom - y };
      return keepPixels(session, await crop(call, frameOf(session, frame_id), rect));
    },
  }),
  defineTool({
    name: 'list_displays',
    description: 'List the displays, counted from 1, with their bounds on the desktop.',
    effect: 'read',
    input: {},
    async run(call) {
      const displays = (await displaysOf(call)).map(({ name, frame, scale }, position) => ({
        index: position + 1,
        name,
        bounds: boundsTuple(frame),
        scale,
        main: position === 0,
      }));
      return found({ displays, selected_display: selectedDisplay(call) });
    },
  }),
  defineTool({
    name: 'switch_display',
    description: 'Choose the display that screenshot takes, by its index in list_displays.',
    effect: 'read',
    input: { index: z.int() },
    async run(call, { index }) {
      await findView(call, { display: index });
      selectedDisplays.set(call.session, index);
      return found({ selected_display: index });
    },
  }),
  defineTool({
    name: 'cursor_position',
    description: "Tell where the person's pointer is on the desktop. These are no pixels of an image.",
    effect: 'read',
    input: {},
    async run(call) {
      const { point, display } = await pointerOf(call);
      return found({ ...point, cursor_display: display, selected_display: selectedDisplay(call) });
    },
  }),
];
