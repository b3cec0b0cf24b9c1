import { z } from 'zod';
import { limits } from '../base/limits.ts';
import { quote } from '../base/quote.ts';
import { screenshot } from '../observe/images/screenshot.ts';
import { findShownPlace, findView, partOf, type ViewArgs } from '../observe/images/view.ts';
import { viewportNamed, viewportsOf } from '../observe/images/viewports.ts';
import { watch } from '../observe/motion/watch.ts';
import { observed } from '../session/call.ts';
import {
  actionParameters,
  app,
  maxEdge,
  rate,
  rectOf,
  region,
  spaceParameters,
  windowParameters,
} from './parameters.ts';
import { defineTool, invalid, overLimit } from './tool.ts';

const viewportName = z.string().regex(/^[\w -]{1,32}$/, 'must be 1 to 32 letters, digits, spaces or hyphens');
const regionParameters = { ...windowParameters, app: app.optional(), region, ...spaceParameters };
const viewParameters = {
  ...regionParameters,
  display: z.int().min(1).optional(),
  viewport: viewportName.optional(),
};

function checkView(args: Omit<ViewArgs, 'region'> & { region?: number[] }): void {
  if (args.viewport !== undefined && (args.region || args.display !== undefined))
    throw invalid('A viewport is a region already. Leave out region and display.');
}

export const seeingTools = [
  defineTool({
    name: 'screenshot',
    description:
      'Image of a window (even covered), a display, or with neither all displays. region [x,y,w,h] zooms into the latest whole image, or frame_id. annotate numbers controls, from pixels where the tree is silent, for element_index. After an action it says what changed.',
    effect: 'read',
    input: {
      ...viewParameters,
      annotate: z.boolean().optional(),
      max_edge: maxEdge,
      allow_window_recovery: actionParameters.allow_window_recovery,
    },
    check: checkView,
    run: async (call, args) =>
      screenshot(call, await findView(call, { ...args, region: rectOf(args.region) }), args),
  }),
  defineTool({
    name: 'watch',
    description:
      'Watch what screenshot would show for seconds (default 6). Gives a timeline at fps (default 1), the last frame and a verdict: settled, evolving (changed, then calm), jitter (keeps moving) or unstable.',
    effect: 'read',
    input: {
      ...viewParameters,
      fps: rate(10),
      seconds: z
        .number()
        .min(1, 'must be from 1 to 60')
        .max(limits.watchSeconds, overLimit(limits.watchSeconds, 's'))
        .optional(),
    },
    check: checkView,
    run: async (call, args) =>
      watch(call, await findView(call, { ...args, region: rectOf(args.region) }), args),
  }),
  defineTool({
    name: 'viewport',
    description:
      "Name a region that follows its window, or with name alone look through it. While it is the window's latest image, actions report only changes inside it.",
    effect: 'read',
    input: { name: viewportName, ...regionParameters, remove: z.boolean().optional() },
    check({ remove, region: given }) {
      if (remove && given) throw invalid('remove takes only a name.');
    },
    async run(call, { name, remove, ...args }) {
      const viewports = viewportsOf(call.session);
      const rect = rectOf(args.region);
      if (remove) {
        viewports.delete(viewportNamed(call.session, name).name);
        return observed(`closed: viewport ${quote(name)}`, { outcome: 'closed', effect: 'applied' });
      }
      if (rect) {
        const place = await findShownPlace(call, args);
        viewports.set(name, { ...partOf(call, place, rect, args), name, place });
      }
      return screenshot(call, await findView(call, { viewport: name }), {});
    },
  }),
];
