import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { arrange } from '../act/apps/arrange.ts';
import { openApp } from '../act/apps/launch.ts';
import { act } from '../act/pipeline/pipeline.ts';
import { limits } from '../base/limits.ts';
import { listApps } from '../observe/windows/app-list.ts';
import { observed } from '../session/call.ts';
import { actionParameters, app, coordinate, milliseconds, windowParameters } from './parameters.ts';
import { defineTool, invalid } from './tool.ts';

export const word = z
  .string()
  .max(8_000)
  .refine((text) => !text.includes('\0'), 'holds a NUL character');
const side = z.int().min(1).max(16_384).optional();

export const appTools = [
  defineTool({
    name: 'list_apps',
    description:
      'List running apps, their windows and the displays. query filters them, and finds installed apps too.',
    effect: 'read',
    input: { query: z.string().max(500).optional() },
    run: async (call, { query }) => observed(await listApps(call, query)),
  }),
  defineTool({
    name: 'open_app',
    description:
      'Start an app by name or by program path, or open a file or URL, in the background. Waits for its window.',
    effect: 'act',
    input: {
      app: app.optional(),
      path: word.refine(isAbsolute, 'must be an absolute path').optional(),
      file: word.optional(),
      url: word.refine((url) => URL.canParse(url), 'must be a whole URL').optional(),
      args: z.array(word).max(64).optional(),
      new_instance: z.boolean().optional(),
      timeout_ms: milliseconds(limits.waitMs),
    },
    check(args) {
      if (!args.app && !args.path && !args.file && !args.url) throw invalid('Give app, path, file or url.');
    },
    run: (call, args) =>
      openApp(call, { ...args, documents: [args.file, args.url].flatMap((document) => document ?? []) }),
  }),
  defineTool({
    name: 'window',
    description:
      'Arrange a window, in desktop units. restore needs Window Recovery, and focus the real pointer.',
    effect: 'act',
    input: {
      ...windowParameters,
      action: z.enum(['move', 'resize', 'maximize', 'minimize', 'close', 'restore', 'focus']),
      x: coordinate.optional(),
      y: coordinate.optional(),
      width: side,
      height: side,
      include_screenshot: actionParameters.include_screenshot,
    },
    check({ action, x, y, width, height }) {
      if (action === 'move' && (x === undefined || y === undefined)) throw invalid('move needs x and y.');
      if (action === 'resize' && (width === undefined || height === undefined))
        throw invalid('resize needs width and height.');
    },
    run: (call, args) =>
      act(call, args, {
        method: args.action === 'focus' ? 'global' : undefined,
        anyVisibility: args.action === 'restore' || args.action === 'minimize',
        run: (stage) => arrange(stage, args),
      }),
  }),
];
