import { z } from 'zod';
import { readText } from '../act/scroll/read-text.ts';
import { limits } from '../base/limits.ts';
import { appState } from '../observe/app-state.ts';
import { parseLocator } from '../observe/locator/syntax.ts';
import { waitFor } from '../observe/wait.ts';
import {
  actionParameters,
  checkOptionalTarget,
  elementIndex,
  locator,
  milliseconds,
  targetParameters,
  windowParameters,
} from './parameters.ts';
import { defineTool, invalid } from './tool.ts';

const offset = z.int().min(0).optional();
const phrase = z.string().trim().min(1).max(2_000).optional();

export const readingTools = [
  defineTool({
    name: 'get_app_state',
    description:
      'Read what is in view of a window, with an image unless include_screenshot is false. query searches all of it, off screen too. element_index reads that subtree, with its actions. changes gives only what changed. state_id searches or pages (offset) an earlier read.',
    effect: 'read',
    input: {
      ...windowParameters,
      ...actionParameters,
      query: phrase,
      element_index: elementIndex.optional(),
      changes: z.boolean().optional(),
      offset,
      text_limit: z
        .preprocess((limit) => (limit === 'max' ? limits.resultCharacters : limit), z.int().min(1))
        .optional(),
      max_tree_nodes: z.int().min(1).optional(),
      max_tree_depth: z.int().min(1).optional(),
    },
    check({ state_id, element_index, changes }) {
      if (state_id !== undefined && (element_index !== undefined || changes))
        throw invalid('state_id goes with query and offset. Leave it out to read afresh.');
    },
    run: (call, args) =>
      appState(call, {
        address: args,
        query: args.query,
        offset: args.offset,
        changes: args.changes,
        textLimit: args.text_limit,
        maxLines: args.max_tree_nodes,
        maxDepth: args.max_tree_depth,
        screenshot: args.include_screenshot ?? true,
        allowRecovery: args.allow_window_recovery,
      }),
  }),
  defineTool({
    name: 'read_text',
    description:
      "Get the exact text of a target, of the selection, or with neither of the window's whole page or list. ocr reads the pixels instead.",
    effect: 'read',
    input: {
      ...windowParameters,
      ...targetParameters,
      selection: z.boolean().optional(),
      ocr: z.boolean().optional(),
      offset,
    },
    check(args) {
      checkOptionalTarget(args);
      if (args.ocr && args.selection) throw invalid('ocr cannot tell what is selected. Give one of them.');
    },
    run: readText,
  }),
  defineTool({
    name: 'wait_for',
    description:
      'Wait until all given conditions hold. state (default exists), value and count go with locator. timeout_ms defaults to 5000; 0 checks once.',
    effect: 'read',
    input: {
      ...windowParameters,
      text: phrase,
      text_gone: phrase,
      locator: locator.optional(),
      state: z
        .enum([
          'exists',
          'absent',
          'visible',
          'hidden',
          'enabled',
          'disabled',
          'checked',
          'unchecked',
          'selected',
          'focused',
        ])
        .optional(),
      value: z.string().optional(),
      count: z.int().min(0).optional(),
      title: phrase,
      stable: z.boolean().optional(),
      timeout_ms: milliseconds(limits.waitMs),
    },
    check({ text, text_gone, locator: source, state, value, count, title, stable }) {
      if (!text && !text_gone && !source && !title && !stable)
        throw invalid('Give a condition: text, text_gone, locator, title or stable.');
      if (source) parseLocator(source);
      else if ([state, value, count].some((part) => part !== undefined))
        throw invalid('state, value and count need a locator.');
    },
    run: waitFor,
  }),
];
