import { z } from 'zod';
import { attachBrowser, closeBrowser, closeTab, newTab, openBrowser } from '../act/browser/browser.ts';
import { answerDialog, evaluateInTab, navigateTab } from '../act/browser/tab-actions.ts';
import { download, upload } from '../act/browser/transfers.ts';
import { limits } from '../base/limits.ts';
import { webAddress } from '../desktop/page/addresses.ts';
import { listTabs } from '../observe/windows/tabs.ts';
import { deskName, required } from './apart.ts';
import {
  actionParameters,
  app,
  checkOptionalTarget,
  elementParameters,
  milliseconds,
  typedText,
} from './parameters.ts';
import { defineTool } from './tool.ts';

// prettier-ignore
const actions = [
  'open', 'attach', 'navigate', 'back', 'forward', 'reload', 'tabs', 'new_tab', 'close_tab',
  'dialog', 'upload', 'download', 'evaluate', 'close',
] as const;

export const browserTool = defineTool({
  name: 'browser',
  description:
    'Drive Chromium directly. open starts a throwaway one, headless or in a sandbox; attach joins an app that runs with --remote-debugging-port=0. ' +
    'Its name (default "browser") is then an app, and each tab a window_id, for every tool. ' +
    'dialog takes accept and text. upload gives files from the files folder to the chooser that the target opens; download clicks the target or gets url, and saves there.',
  effect: 'act',
  group: 'browser',
  input: {
    action: z.enum(actions),
    app: app.optional(),
    window_id: z.int().optional(),
    url: z.string().max(1_000_000).optional(),
    name: deskName.optional(),
    sandbox: deskName.optional(),
    accept: z.boolean().optional(),
    text: typedText.optional(),
    files: z.array(z.string()).min(1).max(32).optional(),
    expression: z.string().min(1).max(limits.typedCharacters).optional(),
    ...elementParameters,
    timeout_ms: milliseconds(limits.waitMs).refine((ms) => ms !== 0, 'must be more than 0'),
    include_screenshot: actionParameters.include_screenshot,
  },
  check(args) {
    const needs = {
      attach: 'app',
      navigate: 'url',
      dialog: 'accept',
      upload: 'files',
      evaluate: 'expression',
    } as const;
    for (const [action, parameter] of Object.entries(needs))
      if (action === args.action) required(args, parameter);
    if (args.url !== undefined) webAddress(args.url);
    checkOptionalTarget(args);
  },
  run(call, given) {
    const args = { ...given, url: given.url === undefined ? undefined : webAddress(given.url) };
    switch (args.action) {
      case 'open':
        return openBrowser(call, args);
      case 'attach':
        return attachBrowser(call, { ...args, app: required(args, 'app') });
      case 'navigate':
        return navigateTab(call, args, { url: required(args, 'url') });
      case 'back':
      case 'forward':
      case 'reload':
        return navigateTab(call, args, args.action);
      case 'tabs':
        return listTabs(call, args);
      case 'new_tab':
        return newTab(call, args);
      case 'close_tab':
        return closeTab(call, args);
      case 'dialog':
        return answerDialog(call, { ...args, accept: required(args, 'accept') });
      case 'upload':
        return upload(call, { ...args, files: required(args, 'files') });
      case 'download':
        return download(call, args);
      case 'evaluate':
        return evaluateInTab(call, { ...args, expression: required(args, 'expression') });
      case 'close':
        return closeBrowser(call, args.name ?? args.app);
    }
  },
});
